package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/resident"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// ErrLost is matched by the errors of a Hold whose machine has stopped.
var ErrLost = errors.New("the virtual machine stopped; it boots again when it is next used, with the workspace as it is on the host")

// A Hold keeps a machine awake. It is safe for concurrent use.
type Hold struct {
	// Holder is the name under which the guest keeps this session's processes.
	Holder string

	config Config
	terms  Terms
	mu     sync.Mutex
	conn   net.Conn
	lost   atomic.Bool
	exited chan struct{} // of a keeper that this process started
}

// Take wakes a machine, or joins those who hold it.
func Take(ctx context.Context, c Config, t Terms) (*Hold, error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	t.Version = version
	for {
		h := &Hold{config: c, terms: t}
		err := h.connect()
		if err == nil {
			stop := context.AfterFunc(ctx, func() { h.conn.Close() })
			var answer reply
			answer, err = h.exchange(t)
			if h.Holder = answer.Holder; stop() && err == nil {
				return h, nil
			}
			h.conn.Close()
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

func (h *Hold) exchange(question any) (answer reply, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if wire.Send(h.conn, question) != nil || wire.Receive(h.conn, &answer) != nil {
		h.lost.Store(true)
		return reply{}, ErrLost
	}
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// Lost reports whether the machine was found to have stopped.
func (h *Hold) Lost() bool { return h.lost.Load() }

// Dial connects to the machine's guest.
func (h *Hold) Dial(context.Context) (io.ReadWriteCloser, error) {
	conn, err := wire.Dial(h.config.Dir, streamsSocket)
	if err != nil {
		h.lost.Store(true)
		return nil, ErrLost
	}
	request := resident.Request{Op: resident.Serve}
	if h.terms.ReadOnly {
		request = resident.Request{Op: resident.ServeReadOnly, Dir: h.terms.Workspace}
	}
	if err := wire.Send(conn, request); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// Sync brings the workspace up to date on both sides.
func (h *Hold) Sync() ([]mirror.Note, error) {
	answer, err := h.exchange(opSync)
	return answer.Notes, err
}

// EndLeftovers ends the processes of the session's other holds.
func (h *Hold) EndLeftovers() error {
	_, err := h.exchange(opEndLeftovers)
	return err
}

// Release lets go, and leaves the session's processes in the machine. If this was the
// last hold, it returns when the machine is asleep and its keeper gone.
func (h *Hold) Release() error {
	defer h.conn.Close()
	answer, err := h.exchange(opRelease)
	if answer.Last {
		_, _ = io.Copy(io.Discard, h.conn) // until the keeper's exit closes it
		if h.exited != nil {
			<-h.exited
		}
	}
	if errors.Is(err, ErrLost) {
		return nil
	}
	return err
}
