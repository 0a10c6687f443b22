// Package service installs the server with systemd or launchd, which then hold
// its port, start it at boot or on demand, and restart it after a crash.
package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrNotInstalled means that a home has no service.
var ErrNotInstalled = errors.New("no service is installed")

// Spec is a service to install.
type Spec struct {
	Home    string // Dogged's
	Program string
	Log     string // for output that the manager does not keep
	Address netip.AddrPort
	URL     string // at which clients on this machine reach Address
	Env     map[string]string
}

func (s Spec) command() []string {
	return []string{s.Program, "serve", "--background", "--service-file", FilePath(s.Home)}
}

// Unit is a file that a service manager reads. It holds no secret.
type Unit struct{ Path, Text string }

// A dialect is what differs between service managers.
type dialect interface {
	units(Spec) ([]Unit, error)
	// paths lists the units, the one with the command first.
	paths() []string
	// quote writes an argument as it appears in a unit.
	quote(string) string
	load(context.Context) error
	unload(context.Context) error
	holdsPort(context.Context) bool
	advice() string
}

// Manager is one user's service manager. It runs one service, for one home.
type Manager struct{ dialect dialect }

// Local returns the current user's manager on this machine.
func Local() (Manager, error) { return managerFor(runtime.GOOS, os.Geteuid(), os.Getenv) }

func managerFor(goos string, uid int, getenv func(string) string) (Manager, error) {
	if uid != 0 && getenv("HOME") == "" {
		return Manager{}, errors.New("HOME is not set; set it to your home folder, where the service's files belong")
	}
	if goos == "darwin" {
		return Manager{newLaunchd(uid, getenv)}, nil
	}
	return Manager{newSystemd(uid, getenv)}, nil
}

// Units returns the files that Install would give to the manager.
func (m Manager) Units(s Spec) ([]Unit, error) { return m.dialect.units(s) }

// Advice says when an installed service runs, and how to change that.
func (m Manager) Advice() string { return m.dialect.advice() }

// Install installs and starts the service, in place of an earlier one of the
// same home. If it fails, nothing stays installed.
func (m Manager) Install(ctx context.Context, s Spec) error {
	units, err := m.dialect.units(s)
	if err != nil {
		return err
	}
	if err := m.Uninstall(ctx, s.Home); err != nil && !errors.Is(err, ErrNotInstalled) {
		return err
	}
	if _, err := os.Stat(units[0].Path); err == nil {
		return fmt.Errorf("%s belongs to another DOGGED_HOME; run `dogged service uninstall` with that one first", units[0].Path)
	}
	err = writeFile(s)
	for _, u := range units {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(u.Path), 0o755), os.WriteFile(u.Path, []byte(u.Text), 0o644))
	}
	if err == nil {
		err = m.dialect.load(ctx)
	}
	if err != nil {
		_ = m.dialect.unload(ctx) // it may not have got that far
		return errors.Join(err, m.remove(s.Home))
	}
	return nil
}

// Uninstall stops home's service and removes its files. Sessions are kept.
func (m Manager) Uninstall(ctx context.Context, home string) error {
	if !m.Installed(home) {
		return ErrNotInstalled
	}
	if err := m.dialect.unload(ctx); err != nil {
		return err
	}
	return m.remove(home)
}

func (m Manager) remove(home string) error {
	var errs []error
	for _, path := range append(m.dialect.paths(), FilePath(home)) {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Installed reports whether the manager has a service, and for this home.
func (m Manager) Installed(home string) bool {
	unit, err := os.ReadFile(m.dialect.paths()[0])
	return err == nil && strings.Contains(string(unit), m.dialect.quote(FilePath(home)))
}

// Listening returns the URL of home's service, if the manager says that it holds
// the port. Otherwise anyone might.
func (m Manager) Listening(ctx context.Context, home string) (url string, ok bool) {
	f, err := readFile(FilePath(home))
	if err != nil || !m.Installed(home) || !m.dialect.holdsPort(ctx) {
		return "", false
	}
	return f.URL, true
}

// Listening is Manager.Listening for the Local manager.
func Listening(ctx context.Context, home string) (url string, ok bool) {
	m, err := Local()
	if err != nil {
		return "", false
	}
	return m.Listening(ctx, home)
}

func run(ctx context.Context, program string, args ...string) error {
	out, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, strings.TrimSpace(string(out)))
	}
	return nil
}
