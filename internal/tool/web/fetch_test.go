package web_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/dogged/dogged/internal/computer/egress"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/web"
)

const room = 2000

func mask(text string) string { return strings.ReplaceAll(text, "made-up-secret", "[secret S]") }

func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server
}

func fetcher(send web.Send) tool.Tool { return (&web.Fetcher{Send: send, Mask: mask}).Tool() }

type args = map[string]any

// want calls a tool, and requires some parts of its result. "Error:" is one if it must fail.
func want(t *testing.T, called tool.Tool, with args, parts ...string) tool.Result {
	t.Helper()
	encoded, _ := json.Marshal(with)
	result := called.Run(t.Context(), tool.Call{Args: string(encoded), Room: room})
	for _, part := range parts {
		if !strings.Contains(result.Text, part) || result.Failed != (parts[0] == "Error:") || len(result.Text) > room {
			t.Errorf("%.200s gave %q, want %q in it", encoded, result.Text, part)
		}
	}
	return result
}

func TestFetchReadsEachType(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2)))
	for _, c := range [][3]string{
		{"text/html", `<p>See <a href="b">this</a>`, "See [this](http://127.0.0.1"},
		{"", "<!doctype html><h1>Sniffed</h1>", "# Sniffed"},
		{"text/html", "<p>" + strings.Repeat(" ", 2000) + "Việt", "Việt"},
		{"text/html; charset=GBK", "\xd6\xd0\xce\xc4", "中文"},
		{"text/html", "<meta charset=shift_jis>\x93\xfa\x96\x7b", "日本"},
		{"text/html", "<title>App</title><script src=app.js></script>", "may need its scripts"},
		{"text/plain", "caf\xe9\r\n  <b>", "café\n  <b>"},
		{"text/plain", "\xff\xfeh\x00i\x00", "]\nhi"},
		{"text/markdown", "# A\n\n<b>made-up-secret", "# A\n\n<b>[secret S]"},
		{"application/vnd.api+json", `{"a": "<b>"}`, `{"a": "<b>"}`},
		{"text/plain", "", "there is no text"},
		{"application/octet-stream", picture.String(), "shown at 3x2"},
		{"image/png", picture.String()[:40], "Error:"},
		{"application/pdf", "%PDF-1.7", "Error: it is a file of the type application/pdf"},
		{"application/zip", "PK\x03\x04\x00", "Error: it is a file of the type application/zip"},
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c[0])
			fmt.Fprint(w, c[1])
		})
		parts := []string{c[2]}
		if strings.HasPrefix(c[2], "Error:") {
			parts = []string{"Error:", c[2]}
		}
		result := want(t, fetcher(server.Client().Transport.RoundTrip), args{"url": server.URL}, parts...)
		if isImage := strings.Contains(c[2], "shown at"); isImage != (len(result.Images) == 1) {
			t.Errorf("%s gave %d images", c[0], len(result.Images))
		}
	}
}

func TestFetchPagesOneCopy(t *testing.T) {
	var served atomic.Int32
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<p>copy ", served.Add(1), strings.Repeat("<p>line", 500), "<p>end ", served.Load())
	})
	fetch := fetcher(server.Client().Transport.RoundTrip)
	want(t, fetch, args{"url": server.URL}, "copy 1", `continue with "offset":`)
	want(t, fetch, args{"url": server.URL, "offset": 1900}, "end 1")
	want(t, fetch, args{"url": server.URL, "offset": 9000}, "Error:", "there are 3013 bytes")
	want(t, fetch, args{"url": server.URL, "raw": true}, "<p>copy 2")
}

func TestFetchIsBounded(t *testing.T) {
	var asked atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/mail":
			http.Redirect(w, r, "mailto:a@site.test", http.StatusFound)
		case "/endless":
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Content-Type", "text/plain")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for err := error(nil); err == nil && r.Context().Err() == nil; {
				_, err = io.WriteString(packed, strings.Repeat("长", 10_000))
			}
		default:
			http.Error(w, "Gone for good", http.StatusNotFound)
		}
	})
	fetch := fetcher(server.Client().Transport.RoundTrip)
	want(t, fetch, args{"url": server.URL + "/?key=made-up-secret"}, "Error:", "[secret S] holds a secret")
	for _, bad := range []string{"", "file:///notes", "two words", server.URL + strings.Repeat("/x", 4000)} {
		want(t, fetch, args{"url": bad}, "Error:", "address")
	}
	if asked.Load() != 0 {
		t.Error("a refused address was fetched")
	}
	want(t, fetch, args{"url": server.URL + "/loop"}, "Error:", "over 10 times")
	want(t, fetch, args{"url": server.URL + "/mail"}, "Error:", "not a web address")
	want(t, fetch, args{"url": server.URL + "/endless"}, "too long to read to its end", "长长", "10.5 MB in all")
	want(t, fetch, args{"url": server.URL + "/a b?c d"}, "Error:", "404 Not Found", "Gone for good", "web_search")
}

func TestFetchGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent := func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}
		want(t, fetcher(silent), args{"url": "site.test"}, "Error:", "site.test did not answer in full within 1m")
	})
}

func TestFetchIsReviewedUnlessGuarded(t *testing.T) {
	got := fetcher(nil).Commands(`{"url":"site.test/?a='$(b)'"}`)
	if len(got) != 1 || got[0] != `curl -L 'https://site.test/?a='\''$(b)'\'''` {
		t.Errorf("the commands are %q", got)
	}
	if (&web.Fetcher{Guarded: true}).Tool().Commands != nil {
		t.Error("a guarded fetch has commands")
	}
}

// The names and their addresses are made up: every connection goes to the test's server.
func TestFetchObeysTheNetworkRules(t *testing.T) {
	var dialed atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.Host, " got ", r.FormValue("key"), r.Referer(), ".")
	})
	proxy := egress.New(egress.Config{
		Allowed: func() []string { return []string{"*.site.test"} },
		Secrets: func() []egress.Secret {
			return []egress.Secret{{Placeholder: "stand-in", Value: "made-up-secret", Hosts: []string{"api.test", "localhost:81"}}}
		},
		Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
			if host == "inner.site.test" {
				return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
			}
			return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
		},
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			dialed.Add(1)
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	})
	fetch := fetcher(proxy.Send)
	want(t, fetch, args{"url": "http://other.test"}, "Error:", `"allow_host","arguments":{"host":"other.test"`)
	want(t, fetch, args{"url": "http://inner.site.test"}, "Error:", "not a public address")
	want(t, fetch, args{"url": server.URL}, "Error:", "--allow localhost:", "curl in the shell")
	want(t, fetch, args{"url": "http://api.test/?key=stand-in"}, "Error:", "clear text")
	if dialed.Load() != 0 {
		t.Error("a refused address was dialled")
	}
	want(t, fetch, args{"url": "http://a.site.test/?to=http://b.site.test/"}, "[http://b.site.test/]\nb.site.test got .")
	want(t, fetch, args{"url": "http://a.site.test/?to=http://other.test/"}, "Error:", "may not reach other.test")
	want(t, fetch, args{"url": "http://a.site.test/?key=stand-in"}, "got stand-in")
	want(t, fetch, args{"url": "http://localhost:81/?key=stand-in"}, "[http://localhost:81/?key=stand-in]", "got [secret S]")
	if denied := proxy.Denied(); denied != nil {
		t.Errorf("the next command would be blamed for %q", denied)
	}
}
