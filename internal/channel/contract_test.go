package channel_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/channel"
	"github.com/dogged/dogged/internal/webhook"
)

const (
	secret = "whsec_c2l4dGVlbiBieXRlcyBvciBtb3Jl"
	token  = "tk_0123456789"
	link   = "https://dogged.example.com/#/s/a"
)

// service is a sender and its far end. A new kind of channel joins the contract by a line in services.
type service struct {
	channel.Sender
	texts func() []string
	// These make later sends fail: for certain, and with no telling whether they arrived.
	refuse, breakOff func()
}

var services = map[string]func(*testing.T) service{
	"webhook": func(t *testing.T) service {
		f := newFake(t, readWebhook)
		return f.service(channel.Webhook{Client: f.Client(), URL: f.URL, Secret: secret, Now: time.Now})
	},
	"ntfy": func(t *testing.T) service {
		f := newFake(t, readNtfy)
		return f.service(channel.Ntfy{Client: f.Client(), URL: f.URL + "/alerts", Token: token})
	},
	"command": func(t *testing.T) service {
		dir := t.TempDir()
		then := func(script string) { must(t, os.WriteFile(filepath.Join(dir, "then"), []byte(script), 0o600)) }
		then(`printf '%s\0' "$DOGGED_NOTICE" >> texts`)
		return service{channel.Command("cd '" + dir + "' && . ./then"), func() []string {
			data, err := os.ReadFile(filepath.Join(dir, "texts"))
			must(t, err)
			return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
		}, func() { then("exit 1") }, func() { then("kill -9 $$") }}
	},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func message(alerts int, text string) channel.Message {
	m := channel.Message{ID: "msg_1", Digest: alerts > 1}
	for range alerts {
		m.Alerts = append(m.Alerts, channel.Alert{Session: "a", Kind: "says", Title: "Deps", Text: text, Link: link})
	}
	return m
}

// carriesText is the part of the contract that a real server can be held to.
func carriesText(t *testing.T, s service) {
	const awkward = "=?UTF-8?B?aGk=?= <b>&amp; *@all* $(id) `id` {{.x}} \\n\nX-Priority: 5\n\"世界\""
	for _, m := range []channel.Message{message(1, awkward), message(1, strings.Repeat("\"世\u2028", 9000)), message(10, strings.Repeat(`"`, 9000))} {
		must(t, s.Send(t.Context(), m))
	}
	texts := s.texts()
	if len(texts) != 3 || texts[0] != "Deps says: "+awkward+"\n"+link {
		t.Fatalf("it received %.300q", texts)
	}
	for i, alerts := range []int{1, 10} {
		if text := texts[i+1]; !utf8.ValidString(text) || len(text) > 8000 || strings.Count(text, "…\n"+link) != alerts {
			t.Errorf("%d long alerts came as %d bytes: %.300q", alerts, len(text), text)
		}
	}
}

func TestContract(t *testing.T) {
	for name, start := range services {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			carriesText(t, s)
			s.refuse()
			if refused, ok := errors.AsType[*channel.NotSentError](s.Send(t.Context(), message(1, "x"))); !ok || !refused.Final {
				t.Errorf("a refusal gave %v", refused)
			}
			s.breakOff()
			err := s.Send(t.Context(), message(1, "x"))
			if _, certain := errors.AsType[*channel.NotSentError](err); err == nil || certain {
				t.Errorf("a send that broke off gave %#v", err)
			}
		})
	}
}

// hangUp is a status with which a fake takes a message and does not answer.
const hangUp = -1

// fake is a strict loopback service.
type fake struct {
	*httptest.Server
	mu       sync.Mutex
	status   int
	got, ids []string
}

func newFake(t *testing.T, read func(*http.Request, []byte) (string, error)) *fake {
	f := &fake{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		text, err := read(r, body)
		if err != nil || r.Method != http.MethodPost {
			t.Errorf("%s %.200s: %v", r.Method, body, err)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.got, f.ids = append(f.got, text), append(f.ids, r.Header.Get("Webhook-Id"))
		if f.status == hangUp {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Retry-After", "30")
		w.WriteHeader(cmp.Or(f.status, http.StatusOK))
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fake) answer(status int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status = status
}

func (f *fake) texts() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.got
}

func (f *fake) service(s channel.Sender) service {
	return service{s, f.texts, func() { f.answer(http.StatusForbidden) }, func() { f.answer(hangUp) }}
}

func readWebhook(r *http.Request, body []byte) (string, error) {
	var b struct{ Data struct{ Text string } }
	seconds, _ := time.ParseDuration(r.Header.Get("Webhook-Timestamp") + "s") // the tests' clocks differ
	_, unsigned := webhook.Verify(webhook.Standard, secret, r.Header, body, time.Unix(0, 0).Add(seconds))
	err := json.Unmarshal(body, &b)
	return b.Data.Text, errors.Join(unsigned, err)
}

func readNtfy(r *http.Request, body []byte) (string, error) {
	var b struct {
		Topic, Title, Message, Click string
		Priority                     int
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&b)
	if r.URL.Path != "/" || r.Header.Get("Authorization") != "Bearer "+token || b.Topic != "alerts" || len(body) >= 8192 || len(b.Message) >= 4096 {
		err = fmt.Errorf("ntfy would refuse these %d bytes at %s", len(body), r.URL)
	}
	return b.Message, err
}
