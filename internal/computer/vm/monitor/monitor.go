// Package monitor runs a virtual machine with QEMU or Firecracker. The machine has a
// disk, a console and one link to its resident, and no network device.
package monitor

import (
	"context"
	"io"
	"os"
)

// The files in a machine's folder. The caller provides the first two.
const (
	DiskFile      = "disk"
	InitramfsFile = "initramfs"
	MemoryFile    = "memory"
	DevicesFile   = "devices"
)

// VsockPort is where the resident listens when it has no serial port.
const VsockPort = 52

// Config describes a machine. A snapshot can be restored only with the Config that made it.
type Config struct {
	Dir       string // the machine's folder, which the monitor's process works in
	Program   string // the monitor's
	Kernel    string
	Arg       string // for the initramfs
	MemoryMiB int
	CPUs      int
	KVM       bool
	// Lock, if set, is kept open by the monitor's process for as long as that lives.
	Lock *os.File
}

// Monitor is one run of a machine. Call Boot or Restore once, and Stop in any case.
type Monitor interface {
	// Boot starts the kernel, and returns the link to the resident.
	Boot(ctx context.Context) (io.ReadWriteCloser, error)
	// Restore continues from MemoryFile and DevicesFile, which that may spoil.
	Restore(ctx context.Context) (io.ReadWriteCloser, error)
	// Snapshot writes those files and stops the machine. The link must have been closed.
	Snapshot(ctx context.Context) error
	// Stop kills the machine, and returns when its process is gone. It may be called at any time.
	Stop()
	// LastWords is the end of what the monitor and the console have printed.
	LastWords() string
}

// commandLine makes a kernel's panic, and a reboot, end the monitor's process.
func (c Config) commandLine(extra string) string {
	return "console=ttyS0 quiet pci=off panic=-1 cryptomgr.notests " + extra + " -- " + c.Arg
}
