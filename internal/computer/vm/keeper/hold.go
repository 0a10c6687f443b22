package keeper

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/resident"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// ErrLost is matched by the errors of a Hold whose machine has stopped.
var ErrLost = errors.New("the virtual machine stopped; it boots again when it is next used, with the workspace as it is on the host")

// A Hold keeps a machine awake. It is safe for concurrent use.
type Hold struct {
	// Holder is the name under which the guest keeps the processes started through this hold.
	Holder string

	config Config
	terms  Terms
	mu     sync.Mutex
	conn   net.Conn
	lost   atomic.Bool
	exited chan struct{} // of a keeper that this process started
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
