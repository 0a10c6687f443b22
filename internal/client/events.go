package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/api"
)

// maxSilence is three of the server's keep-alives.
const maxSilence = 45 * time.Second

var (
	errSilent   = fmt.Errorf("%w: it has gone silent: check the network", ErrConnection)
	errUnwanted = errors.New("the caller wants no more items")
)

// Events implements api.Service. With follow, once it has reached the server it
// reconnects for as long as it takes, and goes on after the last event that it
// yielded. The end of ctx is then no error.
func (c *Client) Events(ctx context.Context, id string, after int64, follow bool) iter.Seq2[api.Item, error] {
	return func(yield func(api.Item, error) bool) {
		r := reader{client: c, id: id, after: after, follow: follow, yield: yield}
		err := r.read(ctx)
		for follow && r.connected && passes(err) && r.pause.wait(ctx) {
			err = r.read(ctx)
		}
		if err != nil && !errors.Is(err, errUnwanted) && (!follow || ctx.Err() == nil) {
			yield(api.Item{}, err)
		}
	}
}

// passes reports whether connecting again may cure what ended a stream.
func passes(err error) bool {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Code == api.TooMany
	}
	return err == nil || errors.Is(err, ErrConnection)
}

// reader keeps its place in a log from one connection to the next.
type reader struct {
	client *Client
	id     string
	after  int64
	follow bool
	yield  func(api.Item, error) bool

	connected bool // at least once
	pause     backoff
}

// read yields the items of one connection.
func (r *reader) read(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	path := fmt.Sprintf("%s?after=%d&follow=%t", sessionPath(r.id, "events"), r.after, r.follow)
	resp, err := r.client.open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		return r.client.notDogged("something other than events")
	}
	r.connected = true

	lines := bufio.NewReader(watched{resp.Body, watchdog})
	for {
		name, data, err := readFrame(lines)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.deliver(name, data); err != nil {
			return err
		}
		r.pause = backoff{}
	}
}

// deliver skips a kind of frame that it does not know.
func (r *reader) deliver(name string, data []byte) error {
	var item api.Item
	var err error
	switch name {
	case "":
		err = json.Unmarshal(data, &item.Event)
	case "delta":
		err = json.Unmarshal(data, &item.Delta)
	case "error":
		if refusal := parseRefusal(data); refusal != nil {
			return refusal
		}
	}
	if err != nil {
		return fmt.Errorf("read the event after %d: %w", r.after, err)
	}
	if item.Event != nil {
		r.after = item.Event.Seq
	}
	if item != (api.Item{}) && !r.yield(item, nil) {
		return errUnwanted
	}
	return nil
}

// readFrame returns the next server-sent event that has data, or io.EOF at a clean end.
func readFrame(lines *bufio.Reader) (name string, data []byte, err error) {
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) && len(line)+len(data) > 0 {
			return "", nil, fmt.Errorf("%w: an event was cut short: try again", ErrConnection)
		}
		if err != nil {
			return "", nil, err
		}
		line = bytes.TrimRight(line, "\r\n")
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case len(line) == 0 && data != nil:
			return name, data, nil
		case len(line) == 0:
			name = ""
		case string(field) == "event":
			name = string(bytes.TrimSpace(value))
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		}
	}
}

// watched runs the watchdog only while it waits for the server, so that a slow
// caller is not taken for a dead connection.
type watched struct {
	io.Reader
	watchdog *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(maxSilence)
	defer w.watchdog.Stop()
	return w.Reader.Read(p)
}
