package mcp

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/oauth"
)

var (
	errSessionLost    = errors.New("the server does not know the session")
	errWrongTransport = errors.New("no MCP server answers at its address; check the path")
)

// overHTTP also notes in refused any demand for a login, which the SDK may replace with
// the error of its next attempt.
func (s *server) overHTTP(kind string, refused *atomic.Pointer[loginError]) sdk.Transport {
	client := &http.Client{Transport: credentials{s, refused}}
	if kind == mcpconfig.SSE {
		return &sdk.SSEClientTransport{Endpoint: s.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}
	}
	// A standing stream would only bring news of the listing, which each new connection reads.
	return &sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, MaxEventSize: maxMessageBytes, DisableStandaloneSSE: true, MaxRetries: 2}
}

// credentials adds a server's headers and token to requests, and lets none go elsewhere.
type credentials struct {
	*server
	refused *atomic.Pointer[loginError]
}

func (c credentials) RoundTrip(req *http.Request) (*http.Response, error) {
	if own, _ := url.Parse(c.URL); req.URL.Host != own.Host || req.URL.Scheme != own.Scheme && req.URL.Scheme != "https" {
		return nil, fmt.Errorf("it points to %s; if you trust that host, write it in the entry's address", req.URL.Host)
	}
	token, err := c.account().Token("")
	if err != nil {
		return nil, err
	}
	resp, err := c.send(req, req.Body, token)
	if err == nil && resp.StatusCode == http.StatusUnauthorized && token != "" {
		resp, err = c.resend(req, resp, token)
	}
	if err != nil {
		return nil, err
	}
	if err := c.refusal(req, resp); err != nil {
		resp.Body.Close()
		return nil, err
	}
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxMessageBytes)
	}
	return resp, nil
}

func (c credentials) send(req *http.Request, body io.ReadCloser, token string) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Body = body
	for name, value := range c.Headers {
		// ${KEY:-} leaves a header empty, which means that there is none.
		if value = strings.TrimSpace(value); value != "" && value != "Bearer" && req.Header.Get(name) == "" {
			req.Header.Set(name, value)
		}
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return c.of.hub.HTTP.RoundTrip(req)
}

// resend repeats a request whose token was rejected, if there is a newer one to be had.
func (c credentials) resend(req *http.Request, rejection *http.Response, rejected string) (*http.Response, error) {
	token, err := c.account().Token(rejected)
	if err == nil && (token == "" || token == rejected) {
		return rejection, nil
	}
	rejection.Body.Close()
	var body io.ReadCloser
	if err == nil && req.GetBody != nil {
		body, err = req.GetBody()
	}
	if err != nil {
		return nil, err
	}
	return c.send(req, body, token)
}

// refusal singles out the answers that something can be done about.
func (c credentials) refusal(req *http.Request, resp *http.Response) error {
	status, challenges := resp.StatusCode, resp.Header.Values("WWW-Authenticate")
	wantsScope := slices.ContainsFunc(challenges, func(text string) bool { return strings.Contains(text, "insufficient_scope") })
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden && wantsScope:
		demand := &loginError{oauth.Challenge{Status: status, Authenticate: challenges}, c.Name, c.sendsKey()}
		c.refused.Store(demand)
		return demand
	case req.Method != http.MethodPost:
		return nil
	case req.Header.Get("Mcp-Session-Id") != "" && (status == http.StatusNotFound || status == http.StatusBadRequest && mentionsSession(resp)):
		return errSessionLost
	case req.Header.Get("Mcp-Protocol-Version") == "" && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		return errWrongTransport // to initialize, which alone has no version
	}
	return nil
}

// mentionsSession is for the many servers that answer 400 where the protocol says 404. It
// leaves the start of the body to be read again.
func mentionsSession(resp *http.Response) bool {
	start, _ := io.ReadAll(io.LimitReader(resp.Body, maxProblemBytes))
	resp.Body.Close()
	resp.Body = io.NopCloser(strings.NewReader(string(start)))
	return strings.Contains(strings.ToLower(string(start)), "session")
}

func (s *server) sendsKey() bool {
	for name, value := range s.Headers {
		if mcpconfig.NamesSecret(name) && value != "" {
			return true
		}
	}
	return false
}
