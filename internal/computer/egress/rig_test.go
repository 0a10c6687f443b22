package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// world is a made-up network. Its dialer leads only to the test's own servers.
type world struct {
	t  *testing.T
	ca *authority

	mu      sync.Mutex
	names   map[string][]netip.Addr
	servers map[string]string // made-up address -> real one
	looked  []string
	dialed  []string
	seen    []string // what the servers were asked
}

func newWorld(t *testing.T) *world {
	return &world{t: t, ca: must(newAuthority()), names: map[string][]netip.Addr{}, servers: map[string]string{}}
}

func (w *world) roots() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: w.ca.cert.Raw})
}

// site puts a web server for name on ports 80 and 443 of a made-up address.
func (w *world) site(name, addr string) {
	w.names[name] = append(w.names[name], netip.MustParseAddr(addr))
	handler := http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		auth := r.Header.Get("Authorization")
		if user, password, ok := r.BasicAuth(); ok {
			auth = user + ":" + password
		}
		w.note(&w.seen, strings.TrimSpace(r.Host+r.RequestURI+" "+auth))
		out.Header().Set("Content-Location", r.RequestURI)
		fmt.Fprint(out, "hello from ", name)
	})
	plain, secure := httptest.NewServer(handler), httptest.NewUnstartedServer(handler)
	secure.TLS, secure.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{*must(w.ca.issue(name))}}, quiet
	secure.StartTLS()
	w.t.Cleanup(plain.Close)
	w.t.Cleanup(secure.Close)
	w.servers[net.JoinHostPort(addr, "80")] = plain.Listener.Addr().String()
	w.servers[net.JoinHostPort(addr, "443")] = secure.Listener.Addr().String()
}

func (w *world) note(list *[]string, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, text)
}

// expect checks, and then empties, one of the world's lists.
func (w *world) expect(list *[]string, want ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(*list, want) {
		w.t.Errorf("got %q, want %q", *list, want)
	}
	*list = nil
}

func (w *world) proxy(c Config) *Proxy {
	c.Resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		w.note(&w.looked, host)
		if w.names[host] == nil {
			return nil, &net.DNSError{Name: host, Err: "no such host", IsNotFound: true}
		}
		return w.names[host], nil
	}
	c.Dial = func(_ context.Context, network, address string) (net.Conn, error) {
		w.note(&w.dialed, address)
		if w.servers[address] == "" {
			return nil, fmt.Errorf("nothing is at %s", address)
		}
		return net.Dial(network, w.servers[address])
	}
	return New(c)
}

// listen serves a loopback port. The test ends only when every call of serve has returned.
func listen(t *testing.T, serve func(net.Conn)) string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	var running sync.WaitGroup
	running.Go(func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			running.Go(func() { serve(conn) })
		}
	})
	t.Cleanup(func() {
		l.Close()
		running.Wait()
	})
	return l.Addr().String()
}

// command is an HTTP client behind a proxy.
type command struct {
	*http.Client
	proxy string
}

func newCommand(t *testing.T, p *Proxy, roots []byte) command {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(roots)
	address := listen(t, p.Serve)
	transport := &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: address}),
		TLSClientConfig: &tls.Config{RootCAs: pool},
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, r *http.Response) error {
			if r.StatusCode == http.StatusOK {
				return nil
			}
			return fmt.Errorf("%d %s", r.StatusCode, must(io.ReadAll(r.Body)))
		},
	}
	t.Cleanup(transport.CloseIdleConnections)
	return command{&http.Client{Transport: transport}, address}
}

// ask sends a request, written "METHOD URL [AUTHORIZATION]", and checks the answer or error.
func (c command) ask(t *testing.T, request, want string) http.Header {
	t.Helper()
	words := strings.SplitN(request, " ", 3)
	r := must(http.NewRequest(words[0], words[1], nil))
	if len(words) == 3 {
		r.Header.Set("Authorization", words[2])
	}
	answer, err := c.Do(r)
	got, header := fmt.Sprint(err), http.Header{}
	if err == nil {
		defer answer.Body.Close()
		got, header = fmt.Sprintf("%d %s", answer.StatusCode, must(io.ReadAll(answer.Body))), answer.Header
	}
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", request, got, want)
	}
	return header
}

// raw sends text, closes its side and gives all that comes back.
func (c command) raw(text string) string {
	conn := must(net.Dial("tcp", c.proxy))
	defer conn.Close()
	must(io.WriteString(conn, text))
	_ = closeWrite(conn)
	return string(must(io.ReadAll(conn)))
}

func allow(grants ...string) func() []string { return func() []string { return grants } }
