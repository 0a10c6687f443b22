package egress

import (
	"bufio"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// quiet keeps a command's broken requests off the user's terminal.
var quiet = log.New(io.Discard, "", 0)

// serveHTTP answers requests on one connection, one at a time, until it is closed or
// a handler that took it over has returned.
func serveHTTP(conn net.Conn, handle http.HandlerFunc) {
	next := make(chan net.Conn, 1)
	next <- conn
	var handling sync.WaitGroup
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handling.Add(1)
			defer handling.Done()
			handle(w, r)
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed || state == http.StateHijacked {
				close(next)
			}
		},
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          quiet,
	}
	_ = server.Serve(queue(next)) // always the listener's end
	handling.Wait()
}

// queue is a listener that accepts what is sent to it.
type queue <-chan net.Conn

func (q queue) Accept() (net.Conn, error) {
	if conn, ok := <-q; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (queue) Close() error   { return nil }
func (queue) Addr() net.Addr { return &net.UnixAddr{} }

// bufferedConn is a connection from which something has been read ahead.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
func (c bufferedConn) CloseWrite() error          { return closeWrite(c.Conn) }

// closeWrite tells the other end that nothing more will come.
func closeWrite(conn net.Conn) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return conn.Close()
}

// patience is how long a server may stay silent once its client has nothing more to
// say. That client may be waiting for the answer, or may be gone.
const patience = 30 * time.Second

// splice copies both ways until both sides are finished.
func splice(client, server net.Conn) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		if _, err := io.Copy(server, client); err != nil || closeWrite(server) != nil {
			server.Close()
		}
		_ = server.SetReadDeadline(time.Now().Add(patience))
	}()
	if _, err := io.Copy(client, lingering{server, finished}); err != nil || closeWrite(client) != nil {
		client.Close()
	}
	<-finished
}

// lingering reads from a server, and renews its deadline once the client has finished.
type lingering struct {
	server   net.Conn
	finished <-chan struct{}
}

func (l lingering) Read(p []byte) (int, error) {
	select {
	case <-l.finished:
		_ = l.server.SetReadDeadline(time.Now().Add(patience))
	default:
	}
	return l.server.Read(p)
}
