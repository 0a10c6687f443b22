package serve_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/channel"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/vault"
)

func TestAServerSendsTheDigestThatAnotherProcessLeft(t *testing.T) {
	bodies := make(chan string, 1)
	ntfy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
	}))
	defer ntfy.Close()
	s := newSite(t, "DOGGED_PUBLIC_URL", "https://dogged.example.com/")
	other, err := store.Open(t.Context(), s.home)
	s.must(err)
	defer other.Close()
	courier := &channel.Courier{Store: other, Vault: vault.Open(s.home)}
	s.must(courier.Add(t.Context(), "phone", channel.Settings{Kind: channel.NtfyKind, URL: ntfy.URL + "/alerts"}))

	created := event.Event{Seq: 1, Time: time.Now().AddDate(0, 0, -2), Source: event.Owner, Body: event.SessionCreated{ID: "a", Dir: s.dir}}
	state := &session.State{}
	state.Apply(created)
	alert := session.Alert{Kind: session.Says, Title: "Deps", Text: "All is well.", Digest: true}
	s.must(other.Append(t.Context(), store.Batch{Events: []event.Event{created}, State: state, Alerts: []session.Alert{alert}}))
	select {
	case body := <-bodies:
		if !strings.Contains(body, "digest") || !strings.Contains(body, `Deps says: All is well.\nhttps://dogged.example.com/#/s/a`) {
			t.Errorf("it sent %s", body)
		}
	case <-time.After(patience):
		t.Fatal("nothing was sent")
	}
}
