package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hashicorp/yamux"
)

// ErrLost is matched by the error of a call during which the connection dropped.
var ErrLost = errors.New("the computer stopped; it starts again when it is next used")

// A link is one connection to a guest.
type link struct {
	mux  *yamux.Session
	idle chan *yamux.Stream // between requests
}

// newLink greets a guest. It closes the connection if that fails.
func newLink(ctx context.Context, conn io.ReadWriteCloser, h *hello) (*link, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the computer's guest does not answer"))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	err := greet(conn, h)
	if !stop() {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	mux, err := yamux.Client(conn, Multiplexing())
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &link{mux: mux, idle: make(chan *yamux.Stream, 8)}, nil
}

func greet(conn io.ReadWriter, h *hello) error {
	theirs := make([]byte, len(Greeting))
	_, err := io.WriteString(conn, Greeting)
	if err == nil {
		_, err = io.ReadFull(conn, theirs)
	}
	switch version, isGuest := strings.CutPrefix(string(theirs), greetingStart); {
	case err != nil:
		return errors.New("the computer did not start")
	case !isGuest:
		return fmt.Errorf("the computer printed %q where Dogged's guest should answer; check its image", theirs)
	case string(theirs) != Greeting:
		return fmt.Errorf("the computer's guest speaks version %q of the protocol and this Dogged %q; build the computer again with this Dogged",
			strings.TrimSpace(version), strings.TrimSpace(Greeting[len(greetingStart):]))
	}
	if err := send(conn, h); err != nil {
		return err
	}
	var answer reply
	if err := receive(conn, &answer, largestReply); err != nil {
		return err
	}
	return answer.err()
}

func (l *link) drop() { l.mux.Close() }

// A call has a stream to itself. If the stream fails, the whole link is dropped: the
// guest is dead, hung or lying.
type call struct {
	link   *link
	stream *yamux.Stream
}

func (l *link) call() (call, error) {
	select {
	case stream := <-l.idle:
		return call{l, stream}, nil
	default:
	}
	stream, err := l.mux.OpenStream()
	return call{l, stream}, l.check(err)
}

func (l *link) check(err error) error {
	if err == nil {
		return nil
	}
	l.drop()
	if errors.Is(err, errGarbled) {
		return fmt.Errorf("%w: %w", err, ErrLost)
	}
	return ErrLost // and not err, which may be io.EOF
}

// ask sends a request that has one reply.
func (l *link) ask(ctx context.Context, r request) (reply, error) {
	c, err := l.call()
	if err != nil {
		return reply{}, err
	}
	answer, err := c.exchangeUntil(ctx, r, func(reply) { c.release() })
	if err != nil {
		return reply{}, err
	}
	c.release()
	return answer, answer.err()
}

func (c call) send(r request) error {
	_ = c.stream.SetWriteDeadline(time.Now().Add(patience)) // never fails
	return c.link.check(send(c.stream, &r))
}

// receive waits for a reply until a deadline, or for ever if that is zero.
func (c call) receive(deadline time.Time) (answer reply, err error) {
	_ = c.stream.SetReadDeadline(deadline) // never fails
	err = receive(c.stream, &answer, largestReply)
	return answer, c.link.check(err)
}

func (c call) exchange(r request) (reply, error) {
	if err := c.send(r); err != nil {
		return reply{}, err
	}
	return c.receive(time.Now().Add(patience))
}

// exchangeUntil stops waiting when ctx ends. A reply that comes after that goes to late.
func (c call) exchangeUntil(ctx context.Context, r request, late func(reply)) (reply, error) {
	if ctx.Done() == nil {
		return c.exchange(r)
	}
	type outcome struct {
		reply
		err error
	}
	came := make(chan outcome)
	go func() {
		answer, err := c.exchange(r)
		select {
		case came <- outcome{answer, err}:
		case <-ctx.Done():
			if err == nil {
				late(answer)
			}
		}
	}()
	select {
	case o := <-came:
		return o.reply, o.err
	case <-ctx.Done():
		return reply{}, context.Cause(ctx)
	}
}

// release offers the stream to the next call. No reply may be outstanding.
func (c call) release() {
	select {
	case c.link.idle <- c.stream:
	default:
		c.stream.Close()
	}
}
