package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"slices"
)

// forwarder passes on the requests of one connection, and keeps its own connection to
// the server for as long as they go to the same place.
type forwarder struct {
	proxy     *Proxy
	last      destination
	transport *http.Transport
	isLocal   bool // nothing sent through the transport leaves this machine
}

type destination struct {
	scheme string
	target
	standing
}

func (f *forwarder) forward(w http.ResponseWriter, r *http.Request, scheme string, t target) {
	reveal, err := f.admit(r, scheme, t)
	if errors.Is(err, errClearText) {
		say(w, http.StatusForbidden, err.Error())
		return
	} else if err != nil {
		f.proxy.fail(w, t, err)
		return
	}
	conceal := reveal.reversed()
	relay := httputil.ReverseProxy{
		Transport: f.transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = scheme, t.String(), r.In.URL.RawQuery
			reveal.inURL(r.Out.URL)
			reveal.inHeader(r.Out.Header)
		},
		// A redirect often repeats the URL that was asked for.
		ModifyResponse: func(r *http.Response) error {
			conceal.inHeader(r.Header)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			f.proxy.fail(w, t, errors.New(conceal.text.Replace(err.Error())))
		},
		FlushInterval: -1,
		ErrorLog:      quiet,
	}
	relay.ServeHTTP(w, r)
}

// Send sends a request of Dogged's own just as the proxy would a command's, and follows no
// redirect. A refusal is an error, for [Refused], and is not among those that Denied repeats.
func (p *Proxy) Send(r *http.Request) (*http.Response, error) {
	t, ok := parseTarget(r.URL.Host, webPorts[r.URL.Scheme])
	if !ok {
		return nil, fmt.Errorf("%.200q is not a host", r.URL.Host)
	}
	f := forwarder{proxy: p}
	reveal, err := f.admit(r, r.URL.Scheme, t)
	if err != nil {
		return nil, err
	}
	out, conceal := r.Clone(r.Context()), reveal.reversed()
	out.Host, out.URL.Host, out.Close = r.URL.Host, t.String(), true
	reveal.inURL(out.URL)
	reveal.inHeader(out.Header)
	response, err := f.transport.RoundTrip(out)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s", t, conceal.text.Replace(err.Error()))
	}
	conceal.inHeader(response.Header)
	response.Request = r
	return response, nil
}

var errClearText = errors.New("a secret is not sent in clear text")

// admit aims the transport at t, if the rules allow r to go there, and returns the swap
// that puts the secrets in.
func (f *forwarder) admit(r *http.Request, scheme string, t target) (swap, error) {
	s, secrets := f.proxy.judge(t)
	if err := f.aim(r.Context(), destination{scheme, t, s}); err != nil {
		return swap{}, err
	}
	reveal := newSwap(slices.DeleteFunc(secrets, func(s Secret) bool { return !s.suits(r.Method) }))
	if scheme != "https" && !f.isLocal && reveal.changes(r) {
		return swap{}, fmt.Errorf("%w. Use https://%s", errClearText, t.host)
	}
	return reveal, nil
}

// aim makes the transport lead to d, and nowhere else.
func (f *forwarder) aim(ctx context.Context, d destination) error {
	if d == f.last {
		return nil
	}
	w, err := f.proxy.route(ctx, d.scheme, d.target, d.standing)
	if err != nil {
		return err
	}
	f.close()
	f.last = d
	f.isLocal = w.via == nil && !slices.ContainsFunc(w.addrs, func(a netip.Addr) bool { return !a.IsLoopback() })
	f.transport = &http.Transport{
		Proxy: http.ProxyURL(w.via),
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			if w.via != nil {
				return f.proxy.config.Dial(ctx, network, w.via.Host)
			}
			return f.proxy.dial(ctx, w)
		},
		TLSHandshakeTimeout: dialTimeout,
		DisableCompression:  true,
	}
	if d.scheme == "https" || w.via != nil && w.via.Scheme == "https" {
		f.transport.TLSClientConfig = &tls.Config{RootCAs: f.proxy.trusted()}
	}
	return nil
}

func (f *forwarder) close() {
	if f.transport != nil {
		f.transport.CloseIdleConnections()
	}
}
