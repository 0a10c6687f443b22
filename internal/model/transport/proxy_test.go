package transport

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
)

func TestChoiceOfProxy(t *testing.T) {
	for _, tc := range []struct {
		env          env
		target, want string
	}{
		{env{}, "https://model.test", "<nil>"},
		{env{"HTTPS_PROXY": "a:1", "HTTP_PROXY": "b:1", "ALL_PROXY": "c:1"}, "https://model.test", "http://a:1"},
		{env{"HTTPS_PROXY": "a:1", "http_proxy": "b:1", "ALL_PROXY": "c:1"}, "http://model.test", "http://b:1"},
		{env{"HTTP_PROXY": "b:1", "all_proxy": "socks5h://c:1"}, "https://model.test", "socks5h://c:1"},
		{env{"ALL_PROXY": "c:1", "no_proxy": "x, .test"}, "https://model.test", "<nil>"},
		{env{"ALL_PROXY": "c:1", "NO_PROXY": "other.test"}, "https://model.test", "http://c:1"},
		{env{"ALL_PROXY": "socks4://c:1"}, "http://127.0.0.1:8080", "<nil>"},
	} {
		target, _ := url.Parse(tc.target)
		if got, err := proxyFromEnvironment(tc.env.get)(target); err != nil || fmt.Sprint(got) != tc.want {
			t.Errorf("%v for %s: got %v, %v; want %s", tc.env, tc.target, got, err, tc.want)
		}
	}
}

func TestMalformedProxyIsNotBypassed(t *testing.T) {
	for _, bad := range []string{"socks4://me:hunter2@c:1", "http://me:hunter2@[c"} {
		_, err := proxyFromEnvironment(env{"all_proxy": bad}.get)(&url.URL{Scheme: "https", Host: "model.test"})
		if err == nil || !strings.Contains(err.Error(), "all_proxy") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

// The names in these tests resolve nowhere: only the proxy can reach the server.

func TestHTTPProxy(t *testing.T) {
	wantHello(t, Options{Getenv: env{"http_proxy": listen(t, hello).URL}.get}, "http://model.test")
}

func TestTunnel(t *testing.T) {
	server, caFile := listenTLS(t)
	proxy := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		splice(conn, server.Listener.Addr())
	}).Listener.Addr().String()

	wantFailure(t, Options{Getenv: env{"HTTPS_PROXY": proxy}.get}, "https://model.test", model.Error{Fault: model.Rejected, Message: "login"})
	// The name is not on the certificate, so this error shows that TLS ran through the tunnel.
	o := Options{Getenv: env{"HTTPS_PROXY": "http://me:pw@" + proxy}.get, CAFile: caFile}
	wantFailure(t, o, "https://model.test", model.Error{Fault: model.Rejected, Message: "not model.test"})
}

func TestSOCKS5(t *testing.T) {
	const host = "model.test"
	server := listen(t, hello)
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	go func() {
		conn, err := proxy.Accept()
		if err != nil {
			return
		}
		_, _ = io.CopyN(io.Discard, conn, 3) // greeting
		_, _ = conn.Write([]byte{5, 0})
		_, _ = io.CopyN(io.Discard, conn, int64(7+len(host))) // request to connect
		_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		splice(conn, server.Listener.Addr())
	}()
	wantHello(t, Options{Getenv: env{"ALL_PROXY": "socks5://" + proxy.Addr().String()}.get}, "http://"+host)
}

func splice(conn net.Conn, to net.Addr) {
	defer conn.Close()
	far, err := net.Dial("tcp", to.String())
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, conn)
		far.Close()
	}()
	_, _ = io.Copy(conn, far)
}
