package container

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Status describes the container of a State folder.
type Status struct {
	Name  string // by which the engine knows it
	State string // "awake" while a session uses it, and otherwise "off"
	Used  time.Time
}

// Inspect reports false if a State folder has no container. It does not ask the engine.
func Inspect(state string) (Status, bool) {
	s := readSystem(state)
	if s.Name == "" {
		return Status{}, false
	}
	status := Status{Name: s.Name, State: "awake"}
	if unused(state) {
		status.State = "off"
	}
	if info, err := os.Stat(usePath(state)); err == nil {
		status.Used = info.ModTime()
	}
	return status, true
}

// Remove deletes the container of a State folder, with all that commands have installed
// and their home folder, unless it is awake. The workspaces stay.
func Remove(ctx context.Context, state string, o Options) error {
	e, err := findEngine(o)
	if err != nil {
		return err
	}
	l, err := lock(ctx, state)
	if err != nil {
		return err
	}
	defer l.Close()
	if !unused(state) {
		return errors.New("the container is in use; pause the agent's sessions first")
	}
	if err := e.discard(ctx, readSystem(state)); err != nil {
		return fmt.Errorf("removing the container: %w", err)
	}
	// Go makes its module cache read-only.
	_ = filepath.WalkDir(Home(state), func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return errors.Join(os.RemoveAll(recordPath(state)), os.RemoveAll(Home(state)))
}
