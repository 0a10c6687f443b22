package guest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/computer"
)

// Options configure a Computer.
type Options struct {
	// Dir is the workspace's absolute path inside.
	Dir string
	// Session is a unique id. A Computer ends the leftovers of its own session only.
	Session string
	// Holder, if set, is this Computer's unique id in place of a random one.
	Holder string
	// Env holds the NAME=value pairs that commands get on top of the guest's own.
	Env     []string
	Network computer.Network
	// Dial connects to a guest, and starts one if need be. It is called on first use,
	// and again on the first use after the connection has dropped. The connection
	// outlives ctx. Its Close must interrupt reads and writes, and may say in its error
	// why the guest died.
	Dial func(ctx context.Context) (io.ReadWriteCloser, error)
}

// Computer is the outer half: a computer.Computer whose work a guest does.
type Computer struct {
	opts  Options
	hello hello

	life context.Context // ends with Close
	end  context.CancelCauseFunc
	// turn is a lock on link, for which a caller can stop waiting.
	turn  chan struct{}
	link  *link
	close func() error
}

var _ computer.Computer = (*Computer)(nil)

var errClosed = errors.New("the computer has been closed; resume the session to run commands")

// Open returns a computer that has not yet dialled.
func Open(opts Options) (*Computer, error) {
	if opts.Session == "" || opts.Dial == nil || !filepath.IsAbs(opts.Dir) {
		return nil, errors.New("guest: Options need a Session, a Dial function and an absolute Dir")
	}
	c := &Computer{opts: opts, turn: make(chan struct{}, 1), hello: hello{
		dir: opts.Dir, session: opts.Session, holder: cmp.Or(opts.Holder, rand.Text()),
		env: opts.Env, roots: opts.Network.Roots, proxy: opts.Network.Proxy != nil,
	}}
	for _, port := range opts.Network.Ports {
		if port < 1 || port > 65535 {
			return nil, fmt.Errorf("%d is not a port; allow one from 1 to 65535", port)
		}
		c.hello.exits = append(c.hello.exits, exit{port: port})
	}
	for _, socket := range opts.Network.Sockets {
		if !filepath.IsAbs(socket) {
			return nil, fmt.Errorf("the socket %q has no absolute path; allow it by its full path", socket)
		}
		c.hello.exits = append(c.hello.exits, exit{socket: socket})
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.close = sync.OnceValue(c.shutDown)
	return c, nil
}

// connect returns the live connection, or a new one.
func (c *Computer) connect(ctx context.Context) (*link, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
	}
	if err := cmp.Or(context.Cause(ctx), context.Cause(c.life)); err != nil {
		return nil, err
	}
	if c.link != nil && !c.link.mux.IsClosed() {
		return c.link, nil
	}
	if c.link != nil {
		c.link.drop() // returns once the old guest is gone
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	conn, err := c.opts.Dial(ctx)
	if err != nil {
		return nil, err
	}
	l, err := newLink(ctx, conn, &c.hello)
	if err != nil {
		return nil, err
	}
	go letOut(l.mux, c.hello.exits, c.opts.Network)
	c.link = l
	return l, nil
}

// ask sends a request that has one reply.
func (c *Computer) ask(ctx context.Context, r request) (reply, error) {
	l, err := c.connect(ctx)
	if err != nil {
		return reply{}, err
	}
	return l.ask(ctx, r)
}

// busyPatience bounds how long a guest that does not answer holds up whoever asks.
const busyPatience = 2 * time.Second

// Busy implements computer.Computer. It does not dial, and takes a slow guest for a busy one.
func (c *Computer) Busy() bool {
	c.turn <- struct{}{}
	l := c.link
	<-c.turn
	if l == nil || l.mux.IsClosed() {
		return false
	}
	ctx, cancel := context.WithTimeout(c.life, busyPatience)
	defer cancel()
	answer, err := l.ask(ctx, request{op: opBusy})
	return answer.number == 1 || errors.Is(err, context.DeadlineExceeded)
}

// EndLeftovers implements computer.Computer, for the leftovers that the guest can see.
func (c *Computer) EndLeftovers(ctx context.Context) error {
	_, err := c.ask(ctx, request{op: opEndLeftovers})
	return err
}

// Disconnect drops the connection, and the next use dials again. Running processes
// are reported as killed, though a Server with Keep leaves them running.
func (c *Computer) Disconnect() {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if c.link != nil {
		c.link.drop()
	}
}

// Close implements computer.Computer. It does not dial, so what a Server keeps after
// a dropped connection is left to EndLeftovers.
func (c *Computer) Close() error { return c.close() }

func (c *Computer) shutDown() error {
	c.end(errClosed)
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if c.link == nil {
		return nil
	}
	defer c.link.drop()
	if _, err := c.link.ask(context.Background(), request{op: opClose}); !errors.Is(err, ErrLost) {
		return err
	}
	return nil
}
