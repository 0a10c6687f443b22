package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/server"
)

// Each person's token is their name.
var (
	owner  = event.Person{Name: "owner", Owner: true}
	member = event.Person{Name: "member"}
)

func authenticate(token string) (event.Person, bool) {
	person, ok := map[string]event.Person{"owner": owner, "member": member}[token]
	return person, ok
}

// rig is a whole server on a fake clock. Its connections are pipes with no
// buffer, so a client that does not read blocks the first write.
type rig struct {
	*testing.T
	fake    *fake
	pipes   *pipes
	revoked atomic.Bool
	open    atomic.Int64 // as OnActivity last said
	stop    func()       // returns when Serve has
}

func run(t *testing.T, f *fake, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, fake: f, pipes: &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}}
		h := server.Handler(server.Options{
			Service: func(event.Person) api.Service { return f },
			Authenticate: func(token string) (event.Person, bool) {
				person, ok := authenticate(token)
				return person, ok && !r.revoked.Load()
			},
			Hosts: []string{"Dogged.Example:8443"},
		})
		ctx, cancel := context.WithCancel(t.Context())
		var serving sync.WaitGroup
		serving.Go(func() {
			if err := server.Serve(ctx, r.pipes, h, server.ServeOptions{OnActivity: func(n int) { r.open.Store(int64(n)) }}); err != nil {
				t.Error(err)
			}
		})
		r.stop = func() { cancel(); serving.Wait() }
		t.Cleanup(r.stop)
		test(r)
	})
}

// dial connects and sends raw text.
func (r *rig) dial(text string) net.Conn {
	near, far := net.Pipe()
	r.Cleanup(func() { near.Close() })
	r.pipes.conns <- far
	go io.WriteString(near, text) //nolint:errcheck // The server may refuse before it has read everything.
	return near
}

// request is the owner's, to localhost, unless headers say otherwise. "Name: " removes a header.
func request(line, body string, headers ...string) string {
	all := map[string]string{"Host": "localhost:7000", "Authorization": "Bearer owner", "Content-Length": fmt.Sprint(len(body))}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		all[name] = value
	}
	var text strings.Builder
	text.WriteString(line + " HTTP/1.1\r\n")
	for name, value := range all {
		if value != "" {
			text.WriteString(name + ": " + value + "\r\n")
		}
	}
	return text.String() + "\r\n" + body
}

// response leaves its body to be closed with its connection.
type response struct {
	*http.Response
	conn net.Conn
}

// ask returns as soon as the headers arrive.
func (r *rig) ask(line, body string, headers ...string) response {
	r.Helper()
	return r.receive(r.dial(request(line, body, headers...)))
}

func (r *rig) receive(conn net.Conn) response {
	r.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // See response.
	must(r.T, err)
	return response{resp, conn}
}

// want reads a response to its end. A failure must be JSON with these words in its message.
func (r *rig) want(resp response, status int, words string) {
	r.Helper()
	defer resp.conn.Close()
	body, err := io.ReadAll(resp.Body)
	must(r.T, err)
	text := string(body)
	if status >= http.StatusBadRequest {
		var failure struct{ Error api.Error }
		if err := json.Unmarshal(body, &failure); err != nil || failure.Error.Code == "" {
			r.Errorf("got %s %q, which is not an error in JSON", resp.Status, body)
		}
		text = failure.Error.Message
	}
	if resp.StatusCode != status || !strings.Contains(text, words) {
		r.Errorf("got %s %q; want %d with %q", resp.Status, text, status, words)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pipes is a net.Listener in memory.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Addr() net.Addr { return &net.UnixAddr{Name: "pipes"} }
