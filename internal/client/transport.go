package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// newTransport sets no limit on a reply's time or size, since a clone may be slow and a backup large.
func newTransport(server *url.URL, caFile string) (*http.Transport, error) {
	const patience = 10 * time.Second
	proxy, err := proxyFor(server)
	if err != nil {
		return nil, fmt.Errorf("%w: correct the proxy variables", err)
	}
	roots, err := trustedRoots(caFile)
	if err != nil {
		return nil, err
	}
	return &http.Transport{
		Proxy:               http.ProxyURL(proxy),
		DialContext:         (&net.Dialer{Timeout: patience}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout: patience,
		ForceAttemptHTTP2:   true,
		// Without pings, every reconnection would reuse a connection that died in the night.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 2 * patience},
		MaxIdleConnsPerHost: 64,
		// This is less than the server's, so that no request meets a closing connection.
		IdleConnTimeout: time.Minute,
	}, nil
}

// proxyFor returns nil to connect directly, as it always does for this machine.
func proxyFor(server *url.URL) (*url.URL, error) {
	name := strings.TrimSuffix(strings.ToLower(server.Hostname()), ".")
	if ip := net.ParseIP(name); ip.IsLoopback() || ip.IsUnspecified() || name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return nil, nil
	}
	config := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	config.HTTPProxy, config.HTTPSProxy = cmp.Or(config.HTTPProxy, all), cmp.Or(config.HTTPSProxy, all)
	return config.ProxyFunc()(server)
}

// trustedRoots returns nil for just the system's.
func trustedRoots(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("ca_file: %w: correct the path or remove the setting", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("ca_file: %s holds no certificate: give a PEM file, which has the line BEGIN CERTIFICATE", caFile)
	}
	return roots, nil
}
