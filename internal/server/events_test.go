package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dogged/dogged/internal/api"
)

const (
	events    = "GET /v1/sessions/s1/events"
	keepAlive = ": keep-alive\n\n"
	delta     = "event: delta\ndata: {\"text\":\"a\\nb\"}\n\n"
)

func frame(seq int) string {
	return fmt.Sprintf("id: %d\n"+`data: {"type":"hosted","v":1,"seq":%[1]d,"time":"2026-01-02T12:00:00Z","source":"runtime"}`+"\n\n", seq)
}

// endless yields events for as long as they are taken, and counts them.
func endless(taken *atomic.Int64) *fake {
	return &fake{events: func(_ context.Context, yield func(api.Item, error) bool) {
		for more := true; more; {
			more = yield(stored(taken.Add(1)), nil)
		}
	}}
}

// expect reads the next bytes of a stream.
func (r *rig) expect(resp response, want string) {
	r.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(resp.Body, got); string(got) != want {
		r.Fatalf("read %q, %v; want %q", got[:n], err, want)
	}
}

// expectBreak reads the rest of a stream, which must be an error with these words.
func (r *rig) expectBreak(resp response, words string) {
	r.Helper()
	rest, err := io.ReadAll(resp.Body)
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(string(rest), "event: error\ndata: ") || !strings.Contains(string(rest), words) {
		r.Errorf("read %q, %v; want an error with %q, and then a broken connection", rest, err, words)
	}
}

func TestFramesAndCursors(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		for _, c := range []struct{ query, lastID, want string }{
			{"", "", frame(1) + frame(2) + delta + frame(3)},
			{"&after=1", "", frame(2) + delta + frame(3)},
			{"&after=1", "2", delta + frame(3)},
		} {
			got, err := io.ReadAll(r.ask(events+"?follow=false"+c.query, "", "Last-Event-ID: "+c.lastID).Body)
			if err != nil || string(got) != c.want {
				r.Errorf("%q with Last-Event-ID %q gave %q, %v; want %q", c.query, c.lastID, got, err, c.want)
			}
		}
	})
}

func TestAMissingSessionStartsNoStream(t *testing.T) {
	run(t, &fake{fail: func() error { return &api.Error{Code: api.NotFound, Message: "no such session"} }}, func(r *rig) {
		r.want(r.ask(events, ""), 404, "no such session")
	})
}

func TestAQuietStreamOpensAtOnceAndOutlivesEveryTimeOut(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		start := time.Now()
		resp := r.ask(events+"?after=4", "")
		if waited := time.Since(start); waited > 0 {
			r.Errorf("the headers waited for %v", waited)
		}
		for time.Since(start) < time.Hour {
			r.expect(resp, keepAlive)
		}
	})
}

func TestASlowReaderHoldsNobodyUpAndMissesNothing(t *testing.T) {
	var taken atomic.Int64
	run(t, endless(&taken), func(r *rig) {
		slow := r.ask(events, "")
		synctest.Wait()
		if n := taken.Load(); n != 1 {
			r.Errorf("%d events were taken for a reader who has read none", n)
		}
		r.want(r.ask("POST /v1/sessions/s1/messages", "{}"), 200, "")
		for seq := 1; seq <= 100; seq++ {
			r.expect(slow, frame(seq))
		}
	})
}

func TestARemovedUsersStreamEnds(t *testing.T) {
	t.Run("while it is quiet", func(t *testing.T) {
		run(t, &fake{}, func(r *rig) {
			resp := r.ask(events+"?after=4", "")
			r.revoked.Store(true)
			r.expectBreak(resp, "revoked")
		})
	})
	t.Run("before the next event", func(t *testing.T) {
		run(t, endless(new(atomic.Int64)), func(r *rig) {
			resp := r.ask(events, "")
			synctest.Wait()
			r.revoked.Store(true)
			r.expect(resp, frame(1))
			r.expectBreak(resp, "revoked")
		})
	})
}

func TestAStreamThatFailsSaysWhy(t *testing.T) {
	failing := func(_ context.Context, yield func(api.Item, error) bool) {
		_ = yield(stored(1), nil) && yield(api.Item{}, errors.New("disk failed"))
	}
	run(t, &fake{events: failing}, func(r *rig) {
		resp := r.ask(events+"?follow=false", "")
		r.expect(resp, frame(1))
		r.expectBreak(resp, "disk failed")
	})
}
