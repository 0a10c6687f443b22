package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/dogged/dogged/internal/api"
)

// Package server tests every method against a real server. Here the network misbehaves.

// An attempt is how the network answers one request.
type attempt func(*http.Request) (*http.Response, error)

// script is a network that plays attempts in order, and then refuses connections.
type script struct {
	attempts []attempt
	requests []*http.Request
}

func (s *script) RoundTrip(req *http.Request) (*http.Response, error) {
	s.requests = append(s.requests, req)
	if len(s.requests) > len(s.attempts) {
		return down(req)
	}
	return s.attempts[len(s.requests)-1](req)
}

func scripted(attempts ...attempt) (*Client, *script) {
	s := &script{attempts: attempts}
	return &Client{base: "http://localhost:7000", transport: s}, s
}

func down(*http.Request) (*http.Response, error) { return nil, errors.New("connection refused") }

func reply(status int, contentType string, body ...io.Reader) attempt {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{
			StatusCode: status, Status: http.StatusText(status),
			Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(io.MultiReader(body...)),
		}, nil
	}
}

func text(status int, body string) attempt {
	return reply(status, "text/plain", strings.NewReader(body))
}

func refused(status int, code api.Code) attempt {
	return text(status, `{"error":{"code":"`+string(code)+`","message":"refused as `+string(code)+`"}}`)
}

var cut = iotest.ErrReader(io.ErrUnexpectedEOF)

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v; want one with %q", err, words)
	}
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	for _, address := range []string{"", "localhost:7000", "ftp://localhost", "http://", "http://a:b@localhost", "http://localhost?token=a"} {
		_, err := New(address, "token", Options{})
		wantError(t, err, "http://HOST:PORT")
	}
	_, err := New("http://localhost", "two\nlines", Options{})
	wantError(t, err, "copy it again")
	_, err = New("https://localhost", "token", Options{CAFile: "client.go"})
	wantError(t, err, "holds no certificate")
}

func TestErrorsSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		attempt    attempt
		words      string
		connection bool
	}{
		{down, "start it with `dogged serve`", true},
		{text(502, "<html>"), "a proxy answered", true},
		{reply(200, "", strings.NewReader("{"), cut), "cut short", true},
		{text(200, "<html>"), "check the address", false},
		{text(200, "{}"), "check the address", false},
		{text(404, `{"error":"gone"}`), "check the address", false},
	} {
		client, _ := scripted(c.attempt)
		err := client.Healthy(t.Context())
		wantError(t, err, c.words)
		if errors.Is(err, ErrConnection) != c.connection {
			t.Errorf("%v: is ErrConnection: %v, want %v", err, !c.connection, c.connection)
		}
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/prefix/healthz" {
			t.Errorf("a request went to %s", r.URL)
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer s.Close()
	c, err := New(s.URL+"/prefix/", "token", Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, c.Healthy(t.Context()), "307")
}

func TestThisMachineIsNeverProxied(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"} {
		t.Setenv(name, "")
	}
	t.Setenv("ALL_PROXY", "http://proxy.example")
	for host, want := range map[string]bool{"dogged.example": true, "LOCALHOST": false, "127.0.0.2": false, "[::1]": false, "0.0.0.0": false} {
		if proxy, err := proxyFor(&url.URL{Scheme: "http", Host: host + ":7000"}); err != nil || (proxy != nil) != want {
			t.Errorf("%s goes through %v, %v; want a proxy: %v", host, proxy, err, want)
		}
	}
}

func TestSendRepeatsOneIDUntilItIsAcknowledged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, network := scripted(down, reply(200, "", cut), text(503, ""), text(200, `{"repeated":true}`))
		if receipt, err := c.Send(t.Context(), "s1", api.Message{Text: "hi"}); err != nil || !receipt.Repeated {
			t.Fatalf("Send: %v, %v; want the last reply", receipt, err)
		}
		var id string
		for _, req := range network.requests {
			var m api.Message
			err := json.NewDecoder(req.Body).Decode(&m)
			if id = cmp.Or(id, m.ID); err != nil || m.ID == "" || m.ID != id {
				t.Errorf("sent %v, %v; want the id %q", m, err, id)
			}
		}
	})
}

func TestSendGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := scripted()
		start := time.Now()
		_, err := c.Send(t.Context(), "s1", api.Message{})
		if waited := time.Since(start); !errors.Is(err, ErrConnection) || waited < sendPatience || waited > sendPatience+longestPause {
			t.Errorf("Send: %v after %v; want ErrConnection after about %v", err, waited, sendPatience)
		}
	})
}

func TestNothingElseIsRepeated(t *testing.T) {
	c, network := scripted(refused(409, api.Conflict))
	_, err := c.Send(t.Context(), "s1", api.Message{})
	wantError(t, err, "refused as conflict")
	_, err = c.Undo(t.Context(), "s1", api.Undo{})
	wantError(t, err, "connection refused")
	if n := len(network.requests); n != 2 {
		t.Errorf("two calls made %d requests", n)
	}
}
