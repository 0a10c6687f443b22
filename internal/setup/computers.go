package setup

import (
	"errors"
	"os"
	"strings"

	"github.com/dogged/dogged/internal/computer/container"
	"github.com/dogged/dogged/internal/computer/image"
	"github.com/dogged/dogged/internal/computer/vm"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/provision"
)

// Computers opens real computers, which start from this process's environment.
func Computers(c *config.Config) (provision.Computers, error) {
	built, guest := ImageFolder(c), c.Get("guest").Text
	machine := vm.Options{Image: built, Program: guest}
	var errs [3]error
	machine.Backend, errs[0] = config.Parse(c.Get("vm_backend"), "", config.OneOf(vm.QEMU, vm.Emulated, vm.Firecracker))
	machine.MemoryMiB, errs[1] = config.Parse(c.Get("vm_memory"), 0, config.Count)
	machine.CPUs, errs[2] = config.Parse(c.Get("vm_cpus"), 0, config.Count)
	return provision.Computers{
		Home: c.Home, Environ: func() []string { return withoutSearchKey(c, os.Environ()) }, VM: machine,
		Container: container.Options{
			Engine: strings.Fields(c.Get("container_engine").Text), Image: c.Get("container_image").Text, ImageDir: built, Guest: guest,
		},
	}, errors.Join(errs[:]...)
}

// ComputerKind is the kind of computer that a new session gets.
func ComputerKind(c *config.Config) (string, error) {
	return config.Parse(c.Get("computer"), event.Sandbox, config.OneOf(Choices["computer"]...))
}

// ImageFolder is where `dogged computer build` puts its image.
func ImageFolder(c *config.Config) string {
	if named := c.Get("image").Text; named != "" {
		return named
	}
	return image.Folder(c.Home)
}
