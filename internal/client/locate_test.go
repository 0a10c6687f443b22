package client_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/dogged/dogged/internal/client"
)

func TestTheTokenFollowsAServerThatMoves(t *testing.T) {
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the old port was called") }))
	defer stranger.Close()
	moved := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"status":"ok"}`)) }))
	defer moved.Close()
	running := false
	c, err := client.New(stranger.URL, "token", client.Options{Locate: func(context.Context) (string, bool) { return moved.URL, running }})
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Healthy(t.Context()); !errors.Is(err, client.ErrConnection) {
		t.Errorf("with no server, got %v", err)
	}
	running = true
	if err := c.Healthy(t.Context()); err != nil {
		t.Error(err)
	}
}
