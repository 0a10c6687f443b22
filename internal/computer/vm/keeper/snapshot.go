package keeper

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/monitor"
)

// A snapshot vouches that the memory, the devices and the disk belong together.
type snapshot struct {
	Fit string
	KVM bool
}

// fit stands for all that must be the same for a snapshot to be restored. That includes
// the resident, which after an upgrade might not understand its keeper.
func (c Config) fit() (string, error) {
	fit := []any{c.Firecracker, c.Emulate, c.MemoryMiB, c.CPUs}
	for _, program := range []string{c.Resident, c.Monitor} {
		info, err := os.Stat(program)
		if err != nil {
			return "", err
		}
		fit = append(fit, info.Size(), info.ModTime().UnixNano())
	}
	return fmt.Sprint(fit), nil
}

// takeSnapshot withdraws the snapshot, durably, before anything can change the disk.
// If there is none, it returns the zero snapshot.
func takeSnapshot() (s snapshot, err error) {
	data, err := os.ReadFile(snapshotFile)
	if errors.Is(err, fs.ErrNotExist) {
		return snapshot{}, nil
	}
	if err != nil || json.Unmarshal(data, &s) != nil {
		s = snapshot{}
	}
	for _, name := range []string{monitor.DiskFile, monitor.MemoryFile} {
		if _, err := os.Stat(name); err != nil {
			s = snapshot{}
		}
	}
	return s, errors.Join(os.Remove(snapshotFile), flush("."))
}

// save comes after all that it vouches for is durable. If it is itself lost, the machine boots.
func (s snapshot) save() error {
	if err := flush(monitor.DiskFile, monitor.MemoryFile, monitor.DevicesFile, mirrorsFile, "."); err != nil {
		return err
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(snapshotFile, data, 0o600)
}

func flush(names ...string) error {
	for _, name := range names {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// loadMirrors may return old ones, or none. That costs only copying, since the host then wins.
func loadMirrors() map[string]*mirror.Mirror {
	mirrors := map[string]*mirror.Mirror{}
	data, err := os.ReadFile(mirrorsFile)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&mirrors) != nil {
		clear(mirrors)
	}
	return mirrors
}

func saveMirrors(mirrors map[string]*mirror.Mirror) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(mirrors); err != nil {
		return err
	}
	return os.WriteFile(mirrorsFile, data.Bytes(), 0o600)
}
