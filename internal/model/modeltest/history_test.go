package modeltest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model/modeltest"
)

func TestExtensionRule(t *testing.T) {
	forEachWire(t, func(t *testing.T, w wire) {
		one, reply, two := user("one"), assistant("ok"), user("two")
		for name, test := range map[string]struct {
			next    string
			extends bool
		}{
			"retry":     {w.body(one, reply, two), true},
			"appended":  {w.body(one, reply, two, user("three")), true},
			"answered":  {w.body(one, reply, two, w.calls("a"), w.answers("a")), true},
			"edited":    {w.body(user("uno"), reply, two), false},
			"shortened": {w.body(one), false},
			"forked":    {w.body(one, reply, user("other")), false},
			"new model": {strings.Replace(w.body(one, reply, two), `"m"`, `"n"`, 1), false},
		} {
			t.Run(name, func(t *testing.T) {
				s := listen(t, sayOK)
				for _, body := range []string{w.body(one), w.body(one, reply, two), test.next} {
					w.post(t, s, body)
				}
				if !test.extends {
					wantProblem(t, s, "request 3 does not extend")
				} else if got := s.Problems(); got != nil {
					t.Errorf("problems = %v, want none", got)
				}
			})
		}
	})
}

func TestSystemAndToolsMustStay(t *testing.T) {
	for _, fields := range []string{`"system":"new",`, `"tools":[{"name":"new","input_schema":{"type":"object"}}],`} {
		s := listen(t, sayOK)
		messages.post(t, s, messages.body(user("hi")))
		messages.post(t, s, messages.with(fields, user("hi")))
		wantProblem(t, s, `"new"`)
	}
}

func TestAllowedConversationsInterleave(t *testing.T) {
	s := modeltest.Start(t, sayOK, modeltest.AllowRestart(func(r *modeltest.Request) bool { return r.Last() == "judge" }))
	for _, items := range [][]string{
		{user("work")},
		{user("judge")},
		{user("work"), assistant("ok"), user("more")},
		{user("judge"), assistant("ok"), user("more")},
	} {
		chat.post(t, s, chat.body(items...))
	}
	var restarts []bool
	for _, r := range s.Requests() {
		restarts = append(restarts, r.Restart)
	}
	if want := []bool{false, true, false, false}; !slices.Equal(restarts, want) {
		t.Errorf("restarts = %v, want %v", restarts, want)
	}
}

// recorder is a test that only notes what happens to it.
type recorder struct {
	errors  []string
	cleanup func()
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func (r *recorder) Cleanup(f func()) { r.cleanup = f }

func TestOutrunningTheScriptFailsTheTest(t *testing.T) {
	var r recorder
	s := modeltest.Start(&r, modeltest.Sequence(modeltest.Say("only")))
	chat.post(t, s, chat.body(user("hi")))
	chat.post(t, s, chat.body(user("hi")))
	r.cleanup()
	if len(r.errors) != 1 || !strings.Contains(r.errors[0], "ran out after 1") {
		t.Errorf("errors = %q, want one about the script", r.errors)
	}
}
