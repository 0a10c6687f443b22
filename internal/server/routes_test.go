package server_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

var (
	files = []api.File{{Name: "a.png", Data: []byte{0, 255}}}
	// The empty list must not turn into nil on the way: in an edit, it removes that part.
	goal = &api.Goal{Objective: "Fix it.", Checks: []string{}, Metric: &api.Metric{}, Files: files, Limits: api.Limits{USD: "5"}}
)

// calls has a call for every method of api.Service.
func calls(ctx context.Context, s api.Service) map[string]func() (any, error) {
	done := func(err error) (any, error) { return "done", err }
	download := func(write func(io.Writer) error) (any, error) {
		var got strings.Builder
		err := write(&got)
		return got.String(), err
	}
	return map[string]func() (any, error){
		"Create": func() (any, error) {
			return s.Create(ctx, api.NewSession{Dir: "/src", Settings: map[string]string{"review": "off"}, Goal: goal})
		},
		"Get":         func() (any, error) { return s.Get(ctx, "s1") },
		"List":        func() (any, error) { return s.List(ctx, api.Query{Dir: "/a b", Text: "c&d", Archived: true, Limit: 7}) },
		"Update":      func() (any, error) { return s.Update(ctx, "s1", api.Update{Title: new(""), Archived: new(false)}) },
		"Delete":      func() (any, error) { return done(s.Delete(ctx, "s1")) },
		"Send":        func() (any, error) { return s.Send(ctx, "s1", api.Message{ID: "m1", Text: "hi", Files: files}) },
		"EditMessage": func() (any, error) { return done(s.EditMessage(ctx, "s1", "m 1?#%", "hello")) },
		"Withdraw":    func() (any, error) { return done(s.Withdraw(ctx, "s1", "..")) },
		"Answer": func() (any, error) {
			return done(s.Answer(ctx, "s1", "c1", api.Answer{Decision: event.ApproveAsGoal, Limits: api.Limits{Time: "8h"}, Replace: true}))
		},
		"Order":  func() (any, error) { return s.Order(ctx, "s1", api.Order{Action: api.Edit, Goal: goal}) },
		"Events": func() (any, error) { return collect(s.Events(ctx, "s1", 1, false)) },
		"Diff":   func() (any, error) { return download(func(w io.Writer) error { return s.Diff(ctx, "s1", 2, w) }) },
		"Undo":   func() (any, error) { return s.Undo(ctx, "s1", api.Undo{ToRound: new(0)}) },
		"File":   func() (any, error) { return download(func(w io.Writer) error { return s.File(ctx, "s1", "c1", w) }) },
		"Export": func() (any, error) {
			return download(func(w io.Writer) error { return s.Export(ctx, "s1", "markdown", w) })
		},
		"Backup":   func() (any, error) { return download(func(w io.Writer) error { return s.Backup(ctx, w) }) },
		"Commands": func() (any, error) { return s.Commands(ctx) },
	}
}

func collect(events iter.Seq2[api.Item, error]) ([]api.Item, error) {
	var all []api.Item
	for item, err := range events {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func TestEveryMethodIsTheSameOverHTTP(t *testing.T) {
	near, far := &fake{}, &fake{}
	c := validated(t, far)
	must(t, c.Healthy(t.Context()))
	direct, remote := calls(t.Context(), near), calls(t.Context(), c)
	for method := range reflect.TypeFor[api.Service]().Methods() {
		t.Run(method.Name, func(t *testing.T) {
			if direct[method.Name] == nil {
				t.Fatal("add a call for this method")
			}
			want, err := direct[method.Name]()
			must(t, err)
			got, err := remote[method.Name]()
			must(t, err)
			if diff := cmp.Diff(near.lastCall(), far.lastCall()); diff != "" {
				t.Errorf("the arguments changed on the way:\n%s", diff)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the result changed on the way:\n%s", diff)
			}
		})
	}
}

func TestEveryRefusalIsTheSameOverHTTP(t *testing.T) {
	for code, status := range map[api.Code]int{
		api.Invalid: 400, api.Unauthorized: 401, api.Forbidden: 403, api.NotFound: 404,
		api.Conflict: 409, api.TooLarge: 413, api.TooMany: 429, api.Internal: 500,
	} {
		want := api.Error{Code: code, Message: "do this instead"}
		f := &fake{fail: func() error { return &want }}
		run(t, f, func(r *rig) { r.want(r.ask("GET /v1/commands", ""), status, want.Message) })
		for name, call := range calls(t.Context(), validated(t, f)) {
			_, err := call()
			if got, ok := errors.AsType[*api.Error](err); !ok || *got != want {
				t.Errorf("%s: %#v; want %#v", name, err, want)
			}
		}
	}
}

func TestAnIDMayHoldASlash(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		r.want(r.ask("DELETE /v1/sessions/s1/messages/a%2Fb", ""), 204, "")
		if diff := cmp.Diff([]any{"Withdraw", "s1", "a/b"}, r.fake.lastCall()); diff != "" {
			r.Error(diff)
		}
	})
}
