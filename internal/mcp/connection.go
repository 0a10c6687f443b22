package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
)

const (
	// lastHandshake is the last version of the protocol that begins with initialize.
	lastHandshake = "2025-11-25"
	// startTime leaves room for a server that npx or uvx must first download.
	startTime = time.Minute
	// maxMessageBytes bounds one message from a server.
	maxMessageBytes = 32 << 20
)

var (
	errSlowStart = errors.New("it did not answer within a minute")
	errTooLarge  = errors.New("it sent a message of over 32 MB; ask it for less")
)

// A connection is a session with a server that has been listed.
type connection struct {
	*sdk.ClientSession
	opened  time.Time
	program *program      // nil over HTTP
	lost    chan struct{} // closed when the session has ended, from either side
}

// hold starts to open the server unless it is open.
func (s *server) hold(ctx context.Context) (_ *slot, err error) {
	var inside computer.Computer
	if s.confined {
		if s.of.Computer == nil {
			return nil, errors.New("a repository's program runs only in a session's computer; start a session, or run `dogged mcp tools` in the folder")
		}
		if inside, err = s.of.Computer(ctx); err != nil {
			return nil, err
		}
	}
	return s.pool().hold(s.key, func(life context.Context) (*connection, error) { return s.open(life, inside) }), nil
}

// open connects and lists, and remembers how that went.
func (s *server) open(life context.Context, inside computer.Computer) (*connection, error) {
	first, second := "", lastHandshake // the SDK takes "" for its newest
	err := s.remember(func(r *record) {
		if r.Tried = time.Now(); r.Handshake {
			first, second = second, first
		}
	})
	if err != nil {
		return nil, err
	}
	conn, err := s.connect(life, inside, s.Transport, first)
	if err != nil && !errors.Is(err, ErrNeedsLogin) && life.Err() == nil {
		again := err
		switch {
		case s.Transport == mcpconfig.HTTP && errors.Is(err, errWrongTransport):
			conn, again = s.connect(life, inside, mcpconfig.SSE, lastHandshake)
		case s.Transport != mcpconfig.HTTP || first == lastHandshake:
			// The SDK falls back to the handshake if server/discover is refused, but some old
			// programs exit or fall silent on it. And a server that was old may since be new.
			conn, again = s.connect(life, inside, s.Transport, second)
		}
		if again == nil || errors.Is(again, ErrNeedsLogin) || s.Transport == mcpconfig.Stdio && second == lastHandshake {
			err = again
		}
	}
	if err != nil && life.Err() == nil {
		s.rememberFailure(err)
	}
	return conn, err
}

func (s *server) connect(life context.Context, inside computer.Computer, kind, version string) (_ *connection, err error) {
	ctx, cancel := context.WithTimeoutCause(life, startTime, errSlowStart)
	defer cancel()
	conn := &connection{lost: make(chan struct{})}
	var transport sdk.Transport
	var greeted atomic.Bool
	var refused atomic.Pointer[loginError]
	if kind == mcpconfig.Stdio {
		if conn.program, err = s.start(ctx, inside); err != nil {
			return nil, err
		}
		transport = conn.program.transport()
		defer context.AfterFunc(ctx, conn.program.stop)() // nothing else interrupts a write to it
	} else {
		transport = s.overHTTP(kind, &refused)
	}
	if conn.ClientSession, err = s.client(&greeted).Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version}); err == nil {
		greeted.Store(true)
		err = s.list(ctx, conn.ClientSession)
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), conn.program.explain(err))
		if conn.close(); refused.Load() != nil {
			return nil, refused.Load()
		}
		return nil, err
	}
	conn.opened = time.Now()
	go func() {
		defer close(conn.lost)
		_ = conn.Wait() // whoever has a call in flight is told why
	}()
	return conn, nil
}

// client offers a server nothing: no roots, no model, and no way to question the person.
func (s *server) client(greeted *atomic.Bool) *sdk.Client {
	self := &sdk.Implementation{Name: "dogged", Version: "(devel)"}
	if info, ok := debug.ReadBuildInfo(); ok {
		self.Version = cmp.Or(info.Main.Version, self.Version)
	}
	return sdk.NewClient(self, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(ctx context.Context, changed *sdk.ToolListChangedRequest) {
			ctx, cancel := context.WithTimeout(ctx, startTime)
			defer cancel()
			if greeted.Load() { // before that, it is about to be listed anyway
				_ = s.list(ctx, changed.Session) // the last listing stays
			}
		},
	})
}

func (c *connection) close() {
	if c.program != nil {
		c.program.stop()
	}
	if c.ClientSession != nil {
		_ = c.Close() // the server may be gone
	}
}

// use runs a request within the server's time limit. It repeats only one that the
// server has refused unread, because it has forgotten the session.
func (s *server) use(ctx context.Context, request func(context.Context, *connection) error) error {
	err := s.useOnce(ctx, request)
	if errors.Is(err, errSessionLost) {
		err = s.useOnce(ctx, request)
	}
	if err == nil {
		return nil
	}
	return s.failure(err)
}

func (s *server) useOnce(ctx context.Context, request func(context.Context, *connection) error) error {
	held, err := s.hold(ctx)
	if err != nil {
		return err
	}
	defer held.release()
	conn, err := held.await(ctx)
	if err != nil {
		return err
	}
	tooSlow := fmt.Errorf(`it did not answer within %v, which its "timeout" can raise`, s.CallTimeout())
	ctx, cancel := context.WithTimeoutCause(ctx, s.CallTimeout(), tooSlow)
	defer cancel()
	if err = request(ctx, conn); err == nil {
		return nil
	}
	if errors.Is(err, ErrNeedsLogin) {
		s.rememberFailure(err)
		return err
	}
	if isAnswer(err) {
		return err
	}
	if ctx.Err() == nil || errors.Is(context.Cause(ctx), tooSlow) {
		held.retire() // it is dead or hung, so the next call starts afresh
	}
	if errors.Is(err, errSessionLost) {
		return err
	}
	return unanswered{cmp.Or(context.Cause(ctx), conn.program.explain(err))}
}
