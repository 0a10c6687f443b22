// Package vm is the computer that is a Linux machine of the agent's own.
//
// The machine belongs to a Spec's State, and all who open it share it. It has no network
// device and sees no folder of the host: the workspace is copied in and out around each
// command. Unlike other computers, it keeps a session's processes when that is closed.
// Once all have closed it, it is a snapshot on disk, and the next use restores it.
package vm

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/image"
	"github.com/dogged/dogged/internal/computer/vm/keeper"
	"github.com/dogged/dogged/internal/computer/vm/monitor"
)

// The back ends.
const (
	QEMU        = "qemu"     // with KVM if that works, and otherwise by emulation
	Emulated    = "emulated" // QEMU, without trying KVM
	Firecracker = "firecracker"
)

// Options configure a machine. Changing any but Image makes one that is asleep boot afresh.
type Options struct {
	// Image is the folder that `dogged computer build` made.
	Image string
	// Backend is QEMU by default.
	Backend string
	// MemoryMiB is 2048 by default, and CPUs that of this machine, up to 4.
	MemoryMiB, CPUs int
	// Program is a build of this Dogged for Linux on x86-64. By default it is the running one.
	Program string
}

// resolve checks the options and fills in the defaults.
func (o Options) resolve() (c keeper.Config, system image.Image, err error) {
	c = keeper.Config{
		Firecracker: o.Backend == Firecracker, Emulate: o.Backend == Emulated,
		MemoryMiB: cmp.Or(o.MemoryMiB, 2048), CPUs: cmp.Or(o.CPUs, min(runtime.NumCPU(), 4)),
	}
	switch {
	case o.Backend != "" && o.Backend != QEMU && !c.Emulate && !c.Firecracker:
		return c, system, fmt.Errorf("%q is no back end for virtual machines; choose %s, %s or %s", o.Backend, QEMU, Emulated, Firecracker)
	case c.MemoryMiB < 512 || c.MemoryMiB > 256<<10:
		return c, system, fmt.Errorf("a virtual machine cannot have %d MiB of memory; give it from 512 MiB to 256 GiB", c.MemoryMiB)
	case c.CPUs < 1 || c.CPUs > 32:
		return c, system, fmt.Errorf("a virtual machine cannot have %d processors; give it from 1 to 32", c.CPUs)
	}
	if system, err = image.Open(o.Image); err != nil {
		return c, system, err
	}
	if !system.Bootable {
		return c, system, fmt.Errorf("the image in %s has no kernel; build it on an x86-64 machine", system.Dir)
	}
	c.Image = system.Dir
	if c.Resident, err = findResident(o.Program); err != nil {
		return c, system, err
	}
	c.Monitor, err = findMonitor(c.Firecracker)
	return c, system, err
}

func findResident(program string) (path string, err error) {
	if program == "" {
		path, err = keeper.Self()
	} else {
		path, err = filepath.Abs(program)
	}
	if err != nil {
		return "", err
	}
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		if file.Machine == elf.EM_X86_64 {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not a Linux program for x86-64, which a virtual machine needs; "+
		"build Dogged with GOOS=linux GOARCH=amd64, and name that file in the setting guest", cmp.Or(program, "this Dogged"))
}

func findMonitor(firecracker bool) (string, error) {
	name, remedy := "qemu-system-x86_64", "install QEMU (on Debian, qemu-system-x86)"
	if firecracker {
		name, remedy = "firecracker", "install it, or use QEMU"
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("a virtual machine needs %s; %s", name, remedy)
	}
	if firecracker && !monitor.HasKVM() {
		return "", errors.New("this user cannot open /dev/kvm, which Firecracker needs; join the group kvm, or use QEMU")
	}
	return path, nil
}

// Probe says what a machine would hold, or why there can be none. It may take two seconds
// where there is a /dev/kvm that does not work.
func Probe(ctx context.Context, opts Options) (computer.Enforcement, error) {
	c, system, err := opts.resolve()
	if err != nil {
		return computer.Enforcement{}, err
	}
	e := computer.Enforcement{
		Backend:  "QEMU with KVM",
		ReadOnly: true,
		Holds: []string{
			"commands run on a kernel of their own, and see only a copy of the workspace",
			"there is no network device, only the proxy and the ports and sockets that are allowed",
			"changes to git's hooks and configuration and to protected paths never reach the host",
		},
		Gaps: []string{
			"a command can change its own copy of a protected path, until the command ends",
			"commands are root inside, so they can replace the programs that checks and later sessions run there",
			"a snapshot holds the machine's memory, with any secrets that commands were given",
		},
	}
	switch {
	case c.Firecracker:
		e.Backend = "Firecracker"
		e.Gaps = append(e.Gaps, "Firecracker runs without its jailer")
	case c.Emulate || !monitor.KVMWorks(ctx, c.Monitor, system.Kernel()):
		e.Backend = "QEMU, emulated"
		e.Gaps = append(e.Gaps, "without KVM it is slow, and QEMU does not promise that emulation holds against an attack")
	}
	return e, ctx.Err()
}
