package egress

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestOnlyRegistriesAndGrantsAreReached(t *testing.T) {
	w := newWorld(t)
	w.site("pypi.org", "192.0.2.1")
	w.site("a.b.example.com", "192.0.2.2")
	p := w.proxy(Config{Allowed: allow("*.example.com", "db.example.org:5432")})
	c := newCommand(t, p, w.roots())

	c.ask(t, "GET https://pypi.org/simple", "200 hello from pypi.org")
	c.ask(t, "GET http://PyPI.org./a%2Fb?x=1;y", "200 hello from pypi.org")
	c.ask(t, "GET https://a.b.example.com/", "200 hello")
	w.expect(&w.seen, "pypi.org/simple", "PyPI.org./a%2Fb?x=1;y", "a.b.example.com/")
	w.expect(&w.dialed, "192.0.2.1:443", "192.0.2.1:80", "192.0.2.2:443")
	w.expect(&w.looked, "pypi.org", "pypi.org", "a.b.example.com")

	refused := []string{"github.com", "example.com", "notexample.com", "pypi.org.test", "pypi.org:22", "db.example.org", "192.0.2.1", "localhost:5432"}
	for _, host := range refused {
		c.ask(t, "GET https://"+host, "403 dogged: this computer may not reach "+host+". Its owner can allow it with --allow "+host+"\n")
		c.ask(t, "GET http://"+host, "--allow "+host+"\n")
	}
	w.expect(&w.looked)
	w.expect(&w.dialed)
	if got := p.Denied(); !slices.Equal(got, refused) || p.Denied() != nil {
		t.Errorf("Denied() = %q, and should then be empty", got)
	}
}

func TestAChangedGrantAppliesToTheNextRequest(t *testing.T) {
	w := newWorld(t)
	w.site("example.com", "192.0.2.1")
	var grant atomic.Value
	c := newCommand(t, w.proxy(Config{Allowed: func() []string { return []string{grant.Load().(string)} }}), nil)
	for _, step := range [][2]string{{"", "403"}, {"example.com", "200"}, {"example.com", "200"}, {"example.org", "403"}} {
		grant.Store(step[0])
		c.ask(t, "GET http://example.com/", step[1])
	}
	w.expect(&w.dialed, "192.0.2.1:80")
}

func TestWhereANameMayLead(t *testing.T) {
	for addr, least := range map[string]standing{
		"192.0.2.1": public, "2001:db8::1": public, "64:ff9b::c000:201": public,
		"127.0.0.2": named, "::1": named, "0.0.0.0": named, "10.1.2.3": named, "172.16.0.1": named, "192.168.1.1": named,
		"100.64.0.1": named, "fd12::1": named, "::ffff:10.0.0.1": named, "64:ff9b::a00:1": named,
		"169.254.1.1": named + 1, "fe80::1%eth0": named + 1, "::ffff:169.254.1.1": named + 1, "fd00:ec2::1": named + 1,
	} {
		for _, s := range []standing{public, named} {
			if got := s.mayLeadTo(netip.MustParseAddr(addr)); got != (s >= least) {
				t.Errorf("standing %d may lead to %s: %v", s, addr, got)
			}
		}
	}
}

func TestPrivateAddressesNeedTheirHostNamed(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"wiki.corp.test", "git.corp.test", "mirror.test"} {
		w.site(name, "10.0.0.1")
	}
	w.names["link.test"] = []netip.Addr{netip.MustParseAddr("169.254.1.1")}
	w.names["mixed.corp.test"] = []netip.Addr{netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("2001:db8::1")}
	w.site("mixed.corp.test", "192.0.2.1")
	c := newCommand(t, w.proxy(Config{Allowed: allow("*.corp.test", "git.corp.test", "link.test"), Mirrors: Settings{Hosts: []string{"mirror.test"}}}), w.roots())

	c.ask(t, "GET https://wiki.corp.test/", "not a public address. Its owner can allow it with --allow wiki.corp.test")
	c.ask(t, "GET http://link.test/", "--allow 169.254.1.1")
	w.expect(&w.dialed)
	c.ask(t, "GET http://git.corp.test/", "200")
	c.ask(t, "GET http://mirror.test/", "200")
	c.ask(t, "GET https://mixed.corp.test/", "200")
	w.expect(&w.dialed, "10.0.0.1:80", "10.0.0.1:80", "[2001:db8::1]:443", "192.0.2.1:443")
}

func TestATunnelCarriesAnyProtocol(t *testing.T) {
	w := newWorld(t)
	w.servers["127.0.0.1:5432"] = listen(t, func(conn net.Conn) {
		defer conn.Close()
		fmt.Fprintf(conn, "you said %s", must(io.ReadAll(conn)))
	})
	c := newCommand(t, w.proxy(Config{Allowed: allow("localhost:5432")}), nil)
	if got := c.raw("CONNECT [::1]:5432 HTTP/1.1\r\nHost: x\r\n\r\nearly"); !strings.HasSuffix(got, "200 Connection established\r\n\r\nyou said early") {
		t.Errorf("got %q", got)
	}
}

func TestBadRequestsAreAnswered(t *testing.T) {
	w := newWorld(t)
	p := w.proxy(Config{})
	c := newCommand(t, p, nil)
	for _, line := range []string{"GET /", "GET ftp://pypi.org/", "CONNECT pypi.org", "CONNECT pypi.org:0", "CONNECT 127.1:80", "CONNECT *.org:443", "\x16\x03"} {
		if got := c.raw(line + " HTTP/1.1\r\nHost: pypi.org\r\n\r\n"); !strings.HasPrefix(got, "HTTP/1.1 400") {
			t.Errorf("%q: got %q", line, got)
		}
	}
	c.ask(t, "GET https://pypi.org/", "502 dogged: cannot reach pypi.org:443: lookup pypi.org: no such host")
	if got := p.Denied(); got != nil {
		t.Errorf("no grant would help, yet Denied() = %q", got)
	}
}

// office plays the user's own HTTP proxy, which alone can find example.com.
func (w *world) office(conn net.Conn) {
	defer conn.Close()
	r := must(http.ReadRequest(bufio.NewReader(conn)))
	w.note(&w.seen, r.Method+" "+r.RequestURI+" "+r.Header.Get("Proxy-Authorization"))
	if r.Method != http.MethodConnect {
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhello")
		return
	}
	fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
	w.bridge(conn)
}

func (w *world) bridge(conn net.Conn) {
	server := must(net.Dial("tcp", w.servers["192.0.2.1:443"]))
	defer server.Close()
	splice(conn, server)
}

// socks does the same in SOCKS 5, with a password.
func (w *world) socks(conn net.Conn) {
	defer conn.Close()
	read := func(n byte) []byte {
		data := make([]byte, n)
		must(io.ReadFull(conn, data))
		return data
	}
	read(read(2)[1])
	must(conn.Write([]byte{5, 2}))
	user := read(read(2)[1])
	password := read(read(1)[0])
	must(conn.Write([]byte{1, 0}))
	host := read(read(5)[4])
	w.note(&w.seen, fmt.Sprintf("SOCKS %s:%d %s:%s", host, binary.BigEndian.Uint16(read(2)), user, password))
	must(conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0}))
	w.bridge(conn)
}

func TestTheUsersOwnProxyIsUsed(t *testing.T) {
	const login = "Basic bWU6cEBzcw==" // me:p@ss
	for _, c := range []struct {
		environ, url, answer string
		seen                 []string
	}{
		{"https_proxy=me:p%40ss@office:3128", "https://example.com/", "200", []string{"CONNECT example.com:443 " + login, "example.com/"}},
		{"HTTP_PROXY=http://me:p%40ss@office:3128", "http://example.com/a", "200", []string{"GET http://example.com/a " + login}},
		{"ALL_PROXY=socks5h://me:pw@office", "https://example.com/", "200", []string{"SOCKS example.com:443 me:pw", "example.com/"}},
		{"ALL_PROXY=office:3128 NO_PROXY=a.test,.example.org", "https://in.example.org/", "200", []string{"in.example.org/"}},
		{"ALL_PROXY=office:3128", "https://private.example.org/", "403", nil},
		{"ALL_PROXY=office:3128", "https://github.com/", "403", nil},
		{"ALL_PROXY=office:1", "https://example.com/", "cannot reach example.com:443: the proxy office:1", nil},
		{"ALL_PROXY=socks4://me:pw@office", "https://example.com/", ": ALL_PROXY, where dogged runs, must be", nil},
	} {
		t.Run(c.environ, func(t *testing.T) {
			w := newWorld(t)
			w.site("example.com", "192.0.2.1")
			delete(w.names, "example.com")
			w.site("in.example.org", "192.0.2.2")
			w.site("private.example.org", "10.0.0.1")
			w.servers["office:3128"], w.servers["office:1080"] = listen(t, w.office), listen(t, w.socks)
			p := w.proxy(Config{Environ: strings.Fields(c.environ), Allowed: allow("example.com", "*.example.org")})
			newCommand(t, p, w.roots()).ask(t, "GET "+c.url, c.answer)
			w.expect(&w.seen, c.seen...)
		})
	}
}
