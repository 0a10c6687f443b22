package vm

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer/vm/keeper"
	"github.com/dogged/dogged/internal/computer/vm/monitor"
)

// Status describes the machine of a State folder.
type Status struct {
	State string // "awake", "asleep", or "off" if it will boot
	Bytes int64  // that it takes on disk
	Used  time.Time
}

// Inspect reports false if a State folder has no machine.
func Inspect(state string) (Status, bool) {
	dir := filepath.Join(state, folder)
	disk, err := os.Stat(filepath.Join(dir, monitor.DiskFile))
	if err != nil {
		return Status{}, false
	}
	status := Status{State: string(keeper.StateOf(dir)), Used: disk.ModTime()}
	entries, _ := os.ReadDir(dir) // what cannot be read is not counted
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			status.Bytes += allocated(info)
		}
	}
	return status, true
}

func allocated(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Blocks * 512 }

// Remove deletes the machine of a State folder, unless it is awake. The workspace stays.
func Remove(state string) error { return keeper.Remove(filepath.Join(state, folder)) }
