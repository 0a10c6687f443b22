package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"github.com/dogged/dogged/internal/computer"
)

func getenv(environ []string, name string) string {
	return strings.TrimSpace(computer.Getenv(environ, name))
}

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// upstream gives the user's own proxy for t, with a port, or nil. A setting that cannot
// be used is an error: going around it could show traffic that was meant to be hidden.
func upstream(environ []string, scheme string, t target) (*url.URL, error) {
	setting := func(name string) string {
		return cmp.Or(getenv(environ, name), getenv(environ, strings.ToUpper(name)))
	}
	name := scheme + "_proxy"
	if setting(name) == "" {
		name = "all_proxy"
	}
	text := setting(name)
	exceptions := httpproxy.Config{HTTPProxy: "any", NoProxy: setting("no_proxy")}
	if applies, _ := exceptions.ProxyFunc()(&url.URL{Scheme: "http", Host: t.String()}); applies == nil || text == "" {
		return nil, nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	via, err := url.Parse(text)
	if err == nil && via.Scheme == "socks" { // as desktops write it
		via.Scheme = "socks5"
	}
	if err != nil || proxyPorts[via.Scheme] == "" || via.Hostname() == "" {
		return nil, fmt.Errorf("%s, where dogged runs, must be an http, https or socks5 URL", strings.ToUpper(name))
	}
	via.Host = net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), proxyPorts[via.Scheme]))
	return via, nil
}

// tunnel opens a stream of bytes to a target.
func (p *Proxy) tunnel(ctx context.Context, w way) (net.Conn, error) {
	if w.via == nil {
		return p.dial(ctx, w)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := p.config.Dial(ctx, "tcp", w.via.Host)
	if err != nil {
		return nil, fmt.Errorf("the proxy %s: %w", w.via.Host, err)
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	stream := conn
	switch w.via.Scheme {
	case "https":
		stream, err = askHTTP(tls.Client(conn, &tls.Config{ServerName: w.via.Hostname(), RootCAs: p.trusted()}), w)
	case "http":
		stream, err = askHTTP(conn, w)
	default:
		err = askSOCKS(conn, w)
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("the proxy %s: %w", w.via.Host, err)
	}
	return stream, nil
}

func askHTTP(conn net.Conn, w way) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: w.String()}, Host: w.String(), Header: http.Header{}}
	if user := w.via.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	answer, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if answer.StatusCode/100 != 2 {
		return nil, fmt.Errorf("it answered %s", answer.Status)
	}
	return bufferedConn{conn, reader}, nil
}

func askSOCKS(conn net.Conn, w way) error {
	dialer, err := proxy.FromURL(w.via, dialed{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", w.String())
	}
	return err
}

// dialed is a dialer whose work is already done.
type dialed struct{ conn net.Conn }

func (d dialed) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
