package server_test

import (
	"context"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/report"
)

var (
	noon    = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	session = api.Session{
		ID: "s1", Mode: event.PlanMode, Status: api.PlanReview, Seq: 3, Updated: noon, USD: model.Dollar / 4,
		Goal:  &report.Result{Type: "result", State: event.Paused, Checks: []report.Check{{Command: "make test"}}},
		Cards: []event.Card{{ID: "c1", Kind: event.QuestionCard, Choices: []string{"yes", "no"}}},
		Queue: []api.Queued{{ID: "m1", From: member, Text: "hello"}},
	}
	receipt  = api.Receipt{ID: "m1", Reply: "Paused."}
	undone   = api.Undone{Paths: []string{"main.go"}, Redo: true}
	commands = []api.Command{{Name: "/help", Summary: "List the commands."}}
	// items is a log of three events, with a delta before the last.
	items = []api.Item{stored(1), stored(2), {Delta: &api.Delta{Text: "a\nb"}}, stored(3)}
)

const content = "<script>\x00\xff"

func stored(seq int64) api.Item {
	return api.Item{Event: &event.Event{Seq: seq, Time: noon, Source: event.Runtime, Body: event.Hosted{}}}
}

// fake is an api.Service that records its last call, and returns the values above.
type fake struct {
	// Each of these, if it is set, replaces a part of the behaviour.
	fail   func() error
	events func(ctx context.Context, yield func(api.Item, error) bool)
	write  func(io.Writer) error

	mu     sync.Mutex
	called []any
}

func (f *fake) record(call ...any) error {
	f.mu.Lock()
	f.called = call
	f.mu.Unlock()
	if f.fail != nil {
		return f.fail()
	}
	return nil
}

func (f *fake) lastCall() []any {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.called
}

func (f *fake) download(w io.Writer, call ...any) error {
	if err := f.record(call...); err != nil {
		return err
	}
	if f.write != nil {
		return f.write(w)
	}
	_, err := io.WriteString(w, content)
	return err
}

func (f *fake) Create(_ context.Context, s api.NewSession) (api.Session, error) {
	return session, f.record("Create", s)
}

func (f *fake) Get(_ context.Context, id string) (api.Session, error) {
	return session, f.record("Get", id)
}

func (f *fake) List(_ context.Context, q api.Query) ([]api.Session, error) {
	return []api.Session{session}, f.record("List", q)
}

func (f *fake) Update(_ context.Context, id string, u api.Update) (api.Session, error) {
	return session, f.record("Update", id, u)
}

func (f *fake) Delete(_ context.Context, id string) error { return f.record("Delete", id) }

func (f *fake) Send(_ context.Context, id string, m api.Message) (api.Receipt, error) {
	return receipt, f.record("Send", id, m)
}

func (f *fake) EditMessage(_ context.Context, id, message, text string) error {
	return f.record("EditMessage", id, message, text)
}

func (f *fake) Withdraw(_ context.Context, id, message string) error {
	return f.record("Withdraw", id, message)
}

func (f *fake) Answer(_ context.Context, id, card string, a api.Answer) error {
	return f.record("Answer", id, card, a)
}

func (f *fake) Order(_ context.Context, id string, o api.Order) (api.Session, error) {
	return session, f.record("Order", id, o)
}

func (f *fake) Events(ctx context.Context, id string, after int64, follow bool) iter.Seq2[api.Item, error] {
	return func(yield func(api.Item, error) bool) {
		_ = f.record("Events", id, after, follow)
		if f.events != nil {
			f.events(ctx, yield)
			return
		}
		for _, item := range items[after:] {
			if !yield(item, nil) {
				return
			}
		}
		if follow {
			<-ctx.Done()
		}
	}
}

func (f *fake) Diff(_ context.Context, id string, round int, w io.Writer) error {
	return f.download(w, "Diff", id, round)
}

func (f *fake) Undo(_ context.Context, id string, u api.Undo) (api.Undone, error) {
	return undone, f.record("Undo", id, u)
}

func (f *fake) File(_ context.Context, id, card string, w io.Writer) error {
	return f.download(w, "File", id, card)
}

func (f *fake) Export(_ context.Context, id, format string, w io.Writer) error {
	return f.download(w, "Export", id, format)
}

func (f *fake) Backup(_ context.Context, w io.Writer) error { return f.download(w, "Backup") }

func (f *fake) Commands(context.Context) ([]api.Command, error) {
	return commands, f.record("Commands")
}
