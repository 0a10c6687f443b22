package worker

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// hasOwnSystem is true of the kinds of computer that lack this machine's programs.
func hasOwnSystem(kind string) bool { return kind == event.Container || kind == event.VM }

// lends reports whether a kind of computer is shown this machine's copy of a program.
// A virtual machine would have to copy it in, with the gigabyte that may lie beside it.
func lends(kind string) bool {
	return !hasOwnSystem(kind) || kind == event.Container && runtime.GOOS == "linux"
}

// Unfit says why a worker could not run in a container or virtual machine, or "" if it could.
func (m Machine) Unfit(ctx context.Context, c computer.Computer, kind string, e model.Endpoint) (string, error) {
	p, _ := programOf(e)
	if !e.IsWorker() || p == nil || !hasOwnSystem(kind) {
		return "", nil
	}
	script, lack := "command -v "+p.name, p.name+" is not installed in the "+kind
	if file, err := m.locate(p); err == nil && lends(kind) {
		if filepath.Ext(resolved(file)) != ".js" {
			return "", nil
		}
		script, lack = script+" || command -v node", p.name+" needs Node, which the "+kind+" lacks"
	}
	probe, err := computer.Run(ctx, c, computer.Command{Script: script, Output: io.Discard})
	if err != nil || probe.ExitCode() == 0 {
		return "", err
	}
	return lack + "; " + p.howToInstall(), nil
}

func (p *program) howToInstall() string {
	return fmt.Sprintf("use --computer sandbox, or an image that has npm (`dogged computer build --package npm`) and --setup 'npm install -g %s'", p.npmPackage)
}

// resolved follows links, if it can.
func resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}
