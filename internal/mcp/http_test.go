package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/mcptest"
)

func withSessions(s *sdk.Server) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, nil)
}

func TestEveryPageIsListedInEitherVersion(t *testing.T) {
	t.Parallel()
	var names []string
	for i := range 30 {
		names = append(names, fmt.Sprint("tool", i))
	}
	for version, handler := range map[string]func(*sdk.Server) http.Handler{"2026-07-28": mcptest.Handler, "2025-11-25": withSessions} {
		t.Run(version, func(t *testing.T) {
			r, h := newRig(t), handler(mcptest.Server(names...))
			var last atomic.Value
			r.add(mcpconfig.Entry{
				Headers: map[string]string{"X-Team": "${TEAM:-ours}", "Authorization": "Bearer ${KEY:-}"},
				URL: mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
					last.Store(fmt.Sprint(req.Header["Mcp-Protocol-Version"], req.Header["X-Team"], req.Header["Authorization"]))
					h.ServeHTTP(w, req)
				})),
			})
			r.Discover(t.Context())
			if s := r.status(); s.State != mcp.Ready || len(s.Tools) != len(names) {
				t.Errorf("the status is %v", s)
			}
			r.wantIn(r.call("tool29", `{"n":12345678901234567890}`).Text, "12345678901234567890")
			r.wantIn(last.Load(), "["+version+"] [ours] []")

			r.hub.Close()
			last.Store("nothing")
			r.Discover(t.Context())
			r.wantIn(last.Load(), "nothing")
		})
	}
}

func TestAForgottenSessionIsOpenedAgain(t *testing.T) {
	r := newRig(t)
	var current atomic.Value
	current.Store(withSessions(mcptest.Server("echo")))
	r.add(mcpconfig.Entry{URL: mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		current.Load().(http.Handler).ServeHTTP(w, req)
	}))})
	r.call("echo", "{}")
	current.Store(withSessions(mcptest.Server("echo")))
	r.call("echo", "{}")
}

func TestABrokenCallIsNotRepeated(t *testing.T) {
	r, h := newRig(t), mcptest.Handler(mcptest.Server("echo", "pay"))
	var payments atomic.Int32
	r.add(mcpconfig.Entry{URL: mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Mcp-Name") == "pay" {
			payments.Add(1)
			panic(http.ErrAbortHandler)
		}
		h.ServeHTTP(w, req)
	})) + "/?key=in-the-address"})
	_, err := r.try("pay", "{}")
	if !errors.Is(err, mcp.ErrUnanswered) || payments.Load() != 1 || strings.Contains(err.Error(), "in-the-address") {
		t.Errorf("%d payments, and %v", payments.Load(), err)
	}
	r.call("echo", "{}")
}

func TestHeadersFollowNoRedirectToAnotherHost(t *testing.T) {
	r := newRig(t)
	other := mcptest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was asked") }))
	r.add(mcpconfig.Entry{URL: mcptest.Serve(t, http.RedirectHandler(other, http.StatusTemporaryRedirect)), Headers: map[string]string{"X-Key": "k"}})
	if _, err := r.Tools(t.Context(), "it"); err == nil || r.status().State != mcp.Failed {
		t.Errorf("got %v and %v", err, r.status())
	}
}

func TestAWrongPathIsSaidToBeOne(t *testing.T) {
	r := newRig(t)
	r.add(mcpconfig.Entry{URL: mcptest.Serve(t, http.NotFoundHandler())})
	_, err := r.Tools(t.Context(), "it")
	r.wantIn(err, "check the path")
}

func TestEveryKindOfContent(t *testing.T) {
	r, s := newRig(t), mcptest.Server()
	var wide bytes.Buffer
	r.must(png.Encode(&wide, image.NewGray(image.Rect(0, 0, 3136, 2))))
	mcptest.Add(s, "all", func(context.Context, json.RawMessage) *sdk.CallToolResult {
		return &sdk.CallToolResult{IsError: true, StructuredContent: map[string]int{"n": 1}, Content: []sdk.Content{
			&sdk.TextContent{Text: "words"},
			&sdk.ImageContent{Data: wide.Bytes(), MIMEType: "image/jpeg"},
			&sdk.ImageContent{Data: wide.Bytes()[:40], MIMEType: "image/png"},
			&sdk.AudioContent{Data: []byte{0, 1}, MIMEType: "audio/wav"},
			&sdk.ResourceLink{URI: "notes://1", Name: "first"},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "notes://2", Blob: []byte("second")}},
		}}
	})
	r.add(mcpconfig.Entry{URL: mcptest.Serve(t, mcptest.Handler(s))})
	got := r.call("all", "{}")
	r.wantIn(got.Text, "words\n[image 1, 1568x1]", "an image is left out", "of audio/wav", "[resource notes://1] first", "[resource notes://2]\nsecond", `{"n":1}`)
	if !got.Failed || len(got.Images) != 1 || got.Images[0].MediaType != "image/png" {
		t.Errorf("failed is %v, with %d images", got.Failed, len(got.Images))
	}
}
