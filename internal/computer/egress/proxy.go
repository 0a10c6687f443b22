package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
)

// Config says what a Proxy lets through, besides the common package registries.
// Every field may be left out. The functions are called concurrently.
type Config struct {
	// Environ is the user's own environment, which may name a proxy to go through.
	Environ []string
	// Mirrors are allowed, and their credentials and certificates are used.
	Mirrors Settings
	// Allowed gives grants, and Secrets the secrets that are limited to hosts. Both
	// are asked for each connection and each request, so a change applies at once.
	Allowed func() []string
	Secrets func() []Secret

	// Resolve and Dial stand in for the system's.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// Proxy is an HTTP proxy that reaches only what is allowed. It listens nowhere, and
// holds no goroutine or connection outside Serve, so there is nothing to close.
type Proxy struct {
	config    Config
	authority func() (*authority, error)
	trusted   func() *x509.CertPool // for real servers
	serving   atomic.Int32

	mu     sync.Mutex
	denied []string
}

// New returns a proxy.
func New(c Config) *Proxy {
	if c.Allowed == nil {
		c.Allowed = func() []string { return nil }
	}
	if c.Secrets == nil {
		c.Secrets = func() []Secret { return nil }
	}
	if c.Resolve == nil {
		c.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if c.Dial == nil {
		c.Dial = new(net.Dialer).DialContext
	}
	return &Proxy{
		config:    c,
		authority: sync.OnceValues(newAuthority),
		trusted:   sync.OnceValue(func() *x509.CertPool { return poolWith(c.Mirrors.CAs) }),
	}
}

// maxConnections keeps one computer from using up the descriptors of all sessions.
const maxConnections = 1024

// Serve answers what a command sends on conn, then closes it and returns.
func (p *Proxy) Serve(conn net.Conn) {
	defer conn.Close()
	defer p.serving.Add(-1)
	busy := p.serving.Add(1) > maxConnections
	f := forwarder{proxy: p}
	defer f.close()
	serveHTTP(conn, func(w http.ResponseWriter, r *http.Request) {
		t, ok := parseTarget(r.URL.Host, webPorts[r.URL.Scheme])
		switch {
		case busy:
			say(w, http.StatusServiceUnavailable, fmt.Sprintf("commands hold %d connections already. Close some", maxConnections))
		case ok && r.Method == http.MethodConnect:
			p.connect(w, r, t)
		case ok && (r.URL.Scheme == "http" || r.URL.Scheme == "https"):
			f.forward(w, r, r.URL.Scheme, t)
		default:
			say(w, http.StatusBadRequest, "this is a proxy. Send CONNECT HOST:PORT, or a request for a whole http URL")
		}
	})
}

// connect answers CONNECT. It reads along only if a secret is meant for the target.
func (p *Proxy) connect(w http.ResponseWriter, r *http.Request, t target) {
	// A client may send all it has, and close its side, before it reads the answer.
	ctx := context.WithoutCancel(r.Context())
	s, secrets := p.judge(t)
	way, err := p.route(ctx, "https", t, s)
	var server net.Conn
	if err == nil && len(secrets) == 0 {
		server, err = p.tunnel(ctx, way)
	}
	if err != nil {
		p.fail(w, t, err)
		return
	}
	if server != nil {
		defer server.Close()
	}
	conn, buffer, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	client := bufferedConn{conn, buffer.Reader}
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	if server != nil {
		splice(client, server)
	} else {
		p.intercept(client, t)
	}
}

// ServePort serves and closes a connection that a command made to localhost:port, if a
// secret is meant for that port, and reports whether it did. Clients take no proxy there.
func (p *Proxy) ServePort(port int, conn net.Conn) bool {
	t := target{"localhost", port}
	if _, secrets := p.judge(t); len(secrets) == 0 {
		return false
	}
	defer conn.Close()
	p.intercept(bufferedConn{conn, bufio.NewReader(conn)}, t)
	return true
}

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// intercept plays the server t, and passes each request on to the real one.
func (p *Proxy) intercept(client bufferedConn, t target) {
	conn, scheme := net.Conn(client), "http"
	if first, _ := client.reader.Peek(1); len(first) == 1 && first[0] == tlsHandshake {
		scheme, conn = "https", tls.Server(client, &tls.Config{
			NextProtos: []string{"http/1.1"},
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
				a, err := p.authority()
				if err != nil {
					return nil, err
				}
				return a.issue(t.host)
			},
		})
	}
	f := forwarder{proxy: p}
	defer f.close()
	serveHTTP(conn, func(w http.ResponseWriter, r *http.Request) {
		// One server may hold many owners' sites, and picks among them by this header.
		if asked, _ := parseTarget(r.Host, t.port); asked != t || r.Method == http.MethodConnect {
			say(w, http.StatusMisdirectedRequest, "this connection leads only to "+t.String())
			return
		}
		f.forward(w, r, scheme, t)
	})
}

func (p *Proxy) fail(w http.ResponseWriter, t target, err error) {
	if d, ok := errors.AsType[denial](err); ok {
		p.record(d)
		say(w, http.StatusForbidden, d.Error())
		return
	}
	say(w, http.StatusBadGateway, fmt.Sprintf("cannot reach %s: %v", t, err))
}

// say gives the proxy's own answer, and ends the connection.
func say(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Connection", "close")
	http.Error(w, "dogged: "+text, status)
}
