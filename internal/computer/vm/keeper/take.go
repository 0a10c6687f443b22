package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// Take wakes a machine, or joins those who hold it.
func Take(ctx context.Context, c Config, t Terms) (*Hold, error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	t.Version = version
	ctx, cancel := context.WithTimeoutCause(ctx, 3*patience, fmt.Errorf("a process holds the virtual machine in %s and does not answer; end it", c.Dir))
	defer cancel()
	for {
		h := &Hold{config: c, terms: t}
		err := h.connect()
		if err == nil {
			stop := context.AfterFunc(ctx, h.abandon)
			var answer reply
			answer, err = h.exchange(t)
			if h.Holder = answer.Holder; stop() && err == nil {
				return h, nil
			}
			h.abandon()
		}
		// Someone else's keeper may have been on its way to sleep.
		if ctx.Err() == nil && (!errors.Is(err, ErrLost) || h.exited != nil) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// abandon lets go without waiting, and without being taken for a crash.
func (h *Hold) abandon() {
	_ = wire.Send(h.conn, opRelease) // fails if there is nothing to let go of
	h.conn.Close()
}

func (h *Hold) connect() (err error) {
	locked, err := lock(h.config.Dir)
	if errors.Is(err, ErrAwake) {
		if h.conn, err = wire.Dial(h.config.Dir, holdsSocket); errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
			return ErrLost
		}
		return err
	}
	if err != nil {
		return err
	}
	defer locked.Close()
	return h.spawn(locked)
}

// spawn starts a keeper, which inherits the lock and this hold.
func (h *Hold) spawn(locked *os.File) error {
	config, err := json.Marshal(h.config)
	if err != nil {
		return err
	}
	program, err := Self()
	if err != nil {
		return err
	}
	ours, theirs, err := wire.Pair()
	if err != nil {
		return err
	}
	defer theirs.Close()
	cmd := &exec.Cmd{
		Path: program, Args: []string{"dogged", Arg, string(config)}, Dir: h.config.Dir,
		Env:         []string{"PATH=" + os.Getenv("PATH")}, // and no key
		ExtraFiles:  []*os.File{locked, theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // it must outlive a Ctrl-C to take the snapshot
	}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return fmt.Errorf("starting the machine's keeper: %w", err)
	}
	h.conn, h.exited = ours, make(chan struct{})
	go func() {
		defer close(h.exited)
		_ = cmd.Wait() // it reports through the holds
	}()
	return nil
}

// Self is the path of this very program, on Linux even if an upgrade has replaced its file.
func Self() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
