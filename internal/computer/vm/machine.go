package vm

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/guest"
	"github.com/dogged/dogged/internal/computer/vm/keeper"
	"github.com/dogged/dogged/internal/computer/vm/mirror"
)

// folder is the machine's, in a Spec's State.
const folder = "vm"

var errClosed = errors.New("the computer has been closed; resume the session to run commands")

// A machine is one session's view of the virtual machine.
type machine struct {
	spec   computer.Spec
	config keeper.Config

	life context.Context // ends with Close
	end  context.CancelCauseFunc
	// turn is a lock on waking and closing, for which a caller can stop waiting.
	turn chan struct{}

	mu    sync.Mutex
	awake *attachment
	stale time.Time     // from when a read must synchronise first
	notes []mirror.Note // that no command has shown yet
}

// An attachment lasts until Close, or until the machine stops.
type attachment struct {
	hold  *keeper.Hold
	guest *guest.Computer
}

// Open returns a session's computer. The machine wakes when it is first needed, which
// reading the workspace does not. Close leaves the session's processes in the machine,
// unless the Spec is ReadOnly; a crash ends them.
func Open(spec computer.Spec, opts Options) (computer.Computer, error) {
	if err := checkSpec(spec); err != nil {
		return nil, err
	}
	config, _, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	config.Dir = filepath.Join(spec.State, folder)
	c := &machine{spec: adapt(spec), config: config, turn: make(chan struct{}, 1)}
	c.life, c.end = context.WithCancelCause(context.Background())
	return c, nil
}

func (c *machine) attached() *attachment {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.awake
}

// attach wakes the machine if need be.
func (c *machine) attach(ctx context.Context) (*attachment, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
	}
	if err := errors.Join(context.Cause(ctx), context.Cause(c.life)); err != nil {
		return nil, err
	}
	if a := c.attached(); a != nil && !a.hold.Lost() {
		return a, nil
	}
	if err := c.detach(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	hold, err := keeper.Take(ctx, c.config, c.terms())
	if err != nil {
		return nil, err
	}
	inside, err := guest.Open(guest.Options{
		Dir: c.spec.Dir, Session: c.spec.Session, Holder: hold.Holder, Env: c.spec.Env, Network: c.spec.Network, Dial: hold.Dial,
	})
	if err != nil {
		return nil, errors.Join(err, hold.Release())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.awake = &attachment{hold, inside}
	return c.awake, nil
}

func (c *machine) detach() (err error) {
	c.mu.Lock()
	a := c.awake
	c.awake = nil
	c.mu.Unlock()
	if a == nil {
		return nil
	}
	if c.spec.ReadOnly {
		err = a.guest.Close()
	}
	a.guest.Disconnect()
	return errors.Join(err, a.hold.Release())
}

// ready returns the machine awake, and with the workspace as it is on the host.
func (c *machine) ready(ctx context.Context) (*attachment, error) {
	for retried := false; ; retried = true {
		a, err := c.attach(ctx)
		if err != nil {
			return nil, err
		}
		synced := make(chan error, 1)
		go func() { synced <- c.sync(a) }() // the first may take long
		select {
		case err = <-synced:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if retried || !errors.Is(err, keeper.ErrLost) {
			return a, err
		}
	}
}

func (c *machine) sync(a *attachment) error {
	began := time.Now()
	notes, err := a.hold.Sync()
	c.mu.Lock()
	defer c.mu.Unlock()
	// A long run of reads thus spends at most a tenth of its time on this.
	c.stale = time.Now().Add(max(100*time.Millisecond, min(10*time.Since(began), 5*time.Second)))
	c.notes = append(c.notes, notes...)
	return err
}

// Busy implements computer.Computer. Close only puts processes to sleep.
func (c *machine) Busy() bool { return false }

// EndLeftovers implements computer.Computer. It spares what was left by Close, and wakes
// nothing: a machine goes to sleep only after a crashed holder's processes have ended.
func (c *machine) EndLeftovers(ctx context.Context) error {
	if keeper.StateOf(c.config.Dir) != keeper.Awake {
		return nil
	}
	a, err := c.attach(ctx)
	if err != nil {
		return err
	}
	return a.hold.EndLeftovers()
}

// Close implements computer.Computer.
func (c *machine) Close() error {
	c.end(errClosed)
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	return c.detach()
}
