package container

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// patience bounds what the engine does when no caller's context does.
const patience = 2 * time.Minute

// lock gives one process at a time the right to change a State's system and container.
func lock(ctx context.Context, state string) (*flock.Flock, error) {
	if err := os.MkdirAll(Home(state), 0o700); err != nil {
		return nil, err
	}
	l := flock.New(filepath.Join(state, folder, "lock"))
	_, err := l.TryLockContext(ctx, 10*time.Millisecond)
	return l, err
}

// usePath names the file on which each awake session has a shared lock. The kernel
// thus counts them, whichever processes they are in and however those end.
func usePath(state string) string { return filepath.Join(state, folder, "use") }

// unused reports whether no session is awake. That stays so for whoever has the lock.
func unused(state string) bool {
	use := flock.New(usePath(state))
	defer use.Close()
	alone, _ := use.TryLock() // what cannot be told counts as used
	return alone
}

// A hold is one session's use of the agent's container.
type hold struct {
	system
	engine *engine
	state  string
	use    *flock.Flock
}

// hold keeps the State's system from being replaced or removed, and makes it if need be.
func (e *engine) hold(ctx context.Context, state string, o Options) (*hold, error) {
	id, err := e.imageID(ctx, o)
	if err != nil {
		return nil, err
	}
	l, err := lock(ctx, state)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	h := &hold{system: readSystem(state), engine: e, state: state, use: flock.New(usePath(state))}
	if alone := unused(state); !h.Filled || alone && h.Image != id {
		_ = e.discard(ctx, h.system) // what is left of it takes room, but is in nobody's way
		if h.system, err = e.newSystem(ctx, state, id); err != nil {
			return nil, err
		}
	}
	if err := h.use.RLock(); err != nil {
		return nil, err
	}
	h.touch()
	return h, nil
}

func (h *hold) touch() { _ = os.Chtimes(usePath(h.state), time.Time{}, time.Now()) } // it is only for a list

// start has the agent's container running. It makes the container again, on the same
// volumes, if that is gone, will not start, or was made for another Dogged.
func (h *hold) start(ctx context.Context, program string) error {
	l, err := lock(ctx, h.state)
	if err != nil {
		return err
	}
	defer l.Close()
	e, s := h.engine, readSystem(h.state)
	recipe := slices.Concat([]string{"create", "--name", s.Name, "--label", agentLabel + "=" + s.Name}, e.confinement(""), s.mountArgs(), []string{
		"--mount", mount{program, guestPath, false}.String(), "--entrypoint", guestPath, s.Image, anchorArg,
	})
	if slices.Equal(s.Recipe, recipe) {
		if _, err := e.output(ctx, "start", s.Name); err == nil {
			return nil
		}
	}
	if running, err := e.running(ctx, agentLabel+"="+s.Name); running || err != nil {
		return err
	}
	// Podman removes no container that another has joined.
	if err := e.removeLabelled(ctx, joinedLabel+"="+s.Name, agentLabel+"="+s.Name); err != nil {
		return err
	}
	if _, err := e.output(ctx, recipe...); err != nil {
		return err
	}
	s.Recipe = recipe
	if err := s.record(h.state); err != nil {
		return err
	}
	_, err = e.output(ctx, "start", s.Name)
	return err
}

// release stops the agent's container if this was the last hold.
func (h *hold) release(ctx context.Context) error {
	l, err := lock(ctx, h.state)
	if err != nil {
		return errors.Join(err, h.use.Close())
	}
	defer l.Close()
	h.touch()
	if err := h.use.Close(); err != nil || !unused(h.state) {
		return err
	}
	_, failure := h.engine.output(ctx, "stop", "-t", "0", h.Name)
	if failure == nil {
		return nil
	}
	if running, err := h.engine.running(ctx, agentLabel+"="+h.Name); running || err != nil {
		return fmt.Errorf("the container %s may still be running; stop it by hand: %w", h.Name, failure)
	}
	return nil
}
