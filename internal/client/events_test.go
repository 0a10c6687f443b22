package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dogged/dogged/internal/api"
)

func frame(seq int) string {
	return fmt.Sprintf("id: %d\ndata: {\"type\":\"hosted\",\"v\":1,\"seq\":%[1]d}\n\n", seq)
}

func stream(frames string, then ...io.Reader) attempt {
	return reply(200, "text/event-stream", append([]io.Reader{strings.NewReader(frames)}, then...)...)
}

// silentAfter is a connection that dies without a sign.
func silentAfter(frames string) attempt {
	return func(req *http.Request) (*http.Response, error) {
		r, w := io.Pipe()
		context.AfterFunc(req.Context(), func() { w.CloseWithError(req.Context().Err()) })
		return stream(frames, r)(req)
	}
}

// heard sums up each item, and the error if there is one.
func heard(ctx context.Context, c *Client, follow bool) string {
	var all []string
	for item, err := range c.Events(ctx, "s1", 0, follow) {
		switch {
		case err != nil:
			all = append(all, "error: "+err.Error())
		case item.Event != nil:
			all = append(all, fmt.Sprint(item.Event.Seq))
		default:
			all = append(all, item.Delta.Text)
		}
	}
	return strings.Join(all, " ")
}

func TestFollowingGoesOnFromItsCursor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, network := scripted(
			stream(": keep-alive\n\n"+frame(1)+"event: delta\r\ndata: {\"text\":\"hi\"}\r\n\r\n"+strings.TrimSuffix(frame(2), "\n")),
			down,
			text(502, ""),
			stream(frame(2)+"event: novelty\ndata: 1\n\n", cut),
			refused(429, api.TooMany),
			silentAfter(frame(3)),
			stream(frame(4)),
			stream("event: error\n"+`data: {"error":{"code":"not_found","message":"deleted"}}`+"\n\n"),
		)
		if got, want := heard(t.Context(), c, true), "1 hi 2 3 4 error: deleted"; got != want {
			t.Errorf("heard %q, want %q", got, want)
		}
		var cursors []string
		for _, req := range network.requests {
			cursors = append(cursors, req.URL.Query().Get("after"))
		}
		if want := strings.Fields("0 1 1 1 2 2 3 4"); !slices.Equal(cursors, want) {
			t.Errorf("asked for the events after %v, want %v", cursors, want)
		}
	})
}

func TestHowStreamsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		attempts []attempt
		follow   bool
		want     string // "..." stands for the rest
	}{
		"the log ends":           {[]attempt{stream(frame(1))}, false, "1"},
		"the log is cut":         {[]attempt{stream(frame(1), cut)}, false, "1 error: no connection..."},
		"the server never ran":   {nil, true, "error: no connection..."},
		"the server never comes": {[]attempt{stream(frame(1))}, true, "1"},
		"the token is revoked":   {[]attempt{stream(frame(1)), refused(401, api.Unauthorized)}, true, "1 error: refused as unauthorized"},
		"the server is newer":    {[]attempt{stream("data: {\"type\":\"novelty\"}\n\n")}, true, "error: read the event after 0: a newer Dogged..."},
		"it is no stream":        {[]attempt{text(200, "<html>")}, true, "error: http://localhost:7000 answered with..."},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
				defer cancel()
				client, _ := scripted(c.attempts...)
				got := heard(ctx, client, c.follow)
				if start, open := strings.CutSuffix(c.want, "..."); got != c.want && (!open || !strings.HasPrefix(got, start)) {
					t.Errorf("heard %q, want %q", got, c.want)
				}
			})
		})
	}
}

func TestASlowCallerKeepsItsConnectionUntilItLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, network := scripted(silentAfter(frame(1) + frame(2)))
		for _, err := range c.Events(t.Context(), "s1", 0, true) {
			time.Sleep(time.Hour)
			if ended := network.requests[0].Context().Err(); err != nil || ended != nil {
				t.Errorf("the stream gave %v, and its request %v", err, ended)
			}
			break
		}
		if len(network.requests) != 1 || network.requests[0].Context().Err() == nil {
			t.Errorf("want one request, which has ended; got %v", network.requests)
		}
	})
}
