package egress

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

const token = "s3cret/with+odd&characters"

var held = Placeholder("TOKEN")

func withToken(w *world, s Secret) Config {
	s.Name, s.Placeholder, s.Value = "TOKEN", held, token
	return Config{Mirrors: Settings{CAs: w.roots()}, Secrets: func() []Secret { return []Secret{s} }}
}

func TestASecretReachesItsHostsOnly(t *testing.T) {
	w := newWorld(t)
	w.site("api.example.com", "192.0.2.1")
	w.site("pypi.org", "192.0.2.2")
	p := w.proxy(withToken(w, Secret{Hosts: []string{"api.example.com"}}))
	c := newCommand(t, p, p.Roots())

	c.ask(t, "POST https://api.example.com/ Bearer "+held, "200 hello")
	c.ask(t, "GET https://me:"+held+"@api.example.com/", "200 hello")
	answer := c.ask(t, "GET https://api.example.com/bot"+held+"/a%2Fb?key="+held, "200 hello")
	c.ask(t, "TRACE https://api.example.com/ "+held, "200 hello")
	c.ask(t, "GET https://pypi.org/ "+held, "200 hello")
	c.ask(t, "GET http://pypi.org/ "+held, "200 hello")
	const escaped = "s3cret%2Fwith%2Bodd%26characters"
	w.expect(&w.seen,
		"api.example.com/ Bearer "+token,
		"api.example.com/ me:"+token,
		"api.example.com/bot"+escaped+"/a%2Fb?key="+escaped,
		"api.example.com/ "+held,
		"pypi.org/ "+held,
		"pypi.org/ "+held,
	)
	if got := answer.Get("Content-Location"); got != "/bot"+held+"/a%2Fb?key="+held {
		t.Errorf("the answer's header shows %q", got)
	}

	// Other hosts keep their own certificates.
	direct := newCommand(t, p, w.roots())
	direct.ask(t, "GET https://pypi.org/", "200 hello")
	direct.ask(t, "GET https://api.example.com/", "unknown authority")
}

func TestASecretIsNotSentWhereOthersCouldReadIt(t *testing.T) {
	w := newWorld(t)
	w.site("api.example.com", "192.0.2.1")
	w.names["impostor.example.com"] = w.names["api.example.com"]
	p := w.proxy(withToken(w, Secret{Hosts: []string{"*.example.com"}}))
	c := newCommand(t, p, p.Roots())

	c.ask(t, "GET http://me:"+held+"@api.example.com/", "403 dogged: a secret is not sent in clear text")
	c.ask(t, "GET https://impostor.example.com/ "+held, "502 dogged: cannot reach impostor.example.com:443: tls: failed to verify")

	other := must(http.NewRequest(http.MethodGet, "https://api.example.com/"+held, nil))
	other.Host = "tenant.example.org"
	answer, err := c.Do(other)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusMisdirectedRequest {
		t.Errorf("a request for another site got %s", answer.Status)
	}

	conn := must(net.Dial("tcp", c.proxy))
	defer conn.Close()
	must(io.WriteString(conn, "CONNECT api.example.com:443 HTTP/1.1\r\n\r\nGET /"+held+" HTTP/1.1\r\nHost: api.example.com\r\n\r\n"))
	if got := string(must(io.ReadAll(conn))); !strings.Contains(got, "not sent in clear text") {
		t.Errorf("plain HTTP in a tunnel got %q", got)
	}
	w.expect(&w.seen)

	c.ask(t, "GET http://api.example.com/", "200 hello")
}

func TestAReadOnlySecretCannotPublish(t *testing.T) {
	w := newWorld(t)
	w.site("localhost", "127.0.0.1")
	c := newCommand(t, w.proxy(withToken(w, Secret{Hosts: []string{"localhost:80"}, ReadOnly: true})), nil)
	c.ask(t, "GET http://localhost/ "+held, "200")
	c.ask(t, "PUT http://localhost/ "+held, "200")
	w.expect(&w.seen, "localhost/ "+token, "localhost/ "+held)
}

func TestASecretReachesALoopbackPort(t *testing.T) {
	w := newWorld(t)
	w.site("localhost", "127.0.0.1")
	p := w.proxy(withToken(w, Secret{Hosts: []string{"localhost:80"}}))
	if p.ServePort(81, nil) {
		t.Error("a port without a secret was served")
	}
	door := listen(t, func(conn net.Conn) { p.ServePort(80, conn) })
	direct := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", door) }}
	command{Client: &http.Client{Transport: direct}}.ask(t, "GET http://127.0.0.1/ "+held, "200 hello")
	w.expect(&w.seen, "127.0.0.1/ "+token)
}
