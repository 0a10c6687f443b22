package modeltest_test

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

func TestEndings(t *testing.T) {
	call := modeltest.Call("shell", "01234567") // 13 tokens with its name
	short := [3]string{`"max_tokens"`, `"max_output_tokens"`, `"length"`}
	tests := []struct {
		name   string
		reply  modeltest.Reply
		want   [3]string // on Messages, Responses and Chat
		output int
	}{
		{"text", modeltest.Say("hello"), [3]string{"end_turn", "response.completed", `"stop"`}, 5},
		{"calls", modeltest.Say("so").And(call).And(call), [3]string{`"stop_reason":"tool_use"`, `"output_index":2`, `"index":1`}, 28},
		{"truncated", call.Truncated(), short, 9},
		{"too long", modeltest.Shell(strings.Repeat("x", allowance)), short, allowance},
		{"padded", call.Padded(50), [3]string{`"output_tokens":50`, `"output_tokens":50`, `"completion_tokens":50`}, 50},
		{"padded past the allowance", call.Padded(1e6), [3]string{"01234567", "01234567", "01234567"}, allowance},
		{"cut", call.And(modeltest.Say("never")).Cut(), [3]string{`"0123"`, `"0123"`, `"0123"`}, 9},
		{"refused", modeltest.Refuse(), [3]string{"refusal", "content_filter", "content_filter"}, 0},
		{"failed", modeltest.StreamError(), [3]string{"event: error", "response.failed", "server_error"}, 0},
	}
	for _, test := range tests {
		for i, w := range []wire{messages, responses, chat} {
			t.Run(test.name+"/"+string(w.name), func(t *testing.T) {
				s := modeltest.Start(t, always(test.reply), modeltest.BytesPerToken(1), modeltest.Price(model.Price{Input: 1e6, Output: 2e6}))
				a := w.post(t, s, w.body(user("hi")))
				a.want(t, http.StatusOK, test.want[i])
				if a.dropped != (test.name == "cut") {
					t.Errorf("dropped = %v", a.dropped)
				}
				if got, want := s.Billed(), (model.Usage{Input: 2, Output: test.output}); got != want {
					t.Errorf("billed %+v, want %+v", got, want)
				}
				if got, want := s.Cost(), model.Money(2+2*test.output)*model.Dollar; got != want {
					t.Errorf("cost %v, want %v", got, want)
				}
			})
		}
	}
}

func TestReplyStopsAtTheEndOfTheWindow(t *testing.T) {
	s := modeltest.Start(t, always(modeltest.Say("hello")), modeltest.Window(5), modeltest.BytesPerToken(1))
	a := messages.post(t, s, messages.body(user("hi")))
	a.want(t, http.StatusOK, `"text":"hel"`)
	a.want(t, http.StatusOK, "model_context_window_exceeded")
}

func TestFaults(t *testing.T) {
	type refusal struct {
		status   int
		fragment string
	}
	tests := []struct {
		reply             modeltest.Reply
		anthropic, openAI refusal
		retryAfter        string
	}{
		{modeltest.Overloaded(), refusal{529, "overloaded_error"}, refusal{503, "server_error"}, ""},
		{modeltest.RateLimited(7 * time.Second), refusal{429, "rate_limit_error"}, refusal{429, "rate_limit_exceeded"}, "7"},
		{modeltest.QuotaUntil(time.Hour), refusal{429, "regain access"}, refusal{429, "usage_limit_reached"}, "3600"},
		{modeltest.NoCredit(), refusal{400, "credit balance is too low"}, refusal{429, "insufficient_quota"}, ""},
		{modeltest.BadKey(), refusal{401, "authentication_error"}, refusal{401, "invalid_api_key"}, ""},
		{modeltest.Overflow(), refusal{400, "prompt is too long"}, refusal{400, "context_length_exceeded"}, ""},
	}
	forEachWire(t, func(t *testing.T, w wire) {
		for _, test := range tests {
			want := test.openAI
			if w == messages {
				want = test.anthropic
			}
			s := modeltest.Start(t, always(test.reply))
			a := w.post(t, s, w.body(user("hi")))
			a.want(t, want.status, want.fragment)
			if got := a.header.Get("Retry-After"); got != test.retryAfter || s.Cost() != 0 {
				t.Errorf("%s: Retry-After %q at a cost of %v, want %q for free", want.fragment, got, s.Cost(), test.retryAfter)
			}
		}
	})
}

func TestHangLastsUntilClose(t *testing.T) {
	s := modeltest.Start(t, always(modeltest.Hang()))
	resp := messages.open(t, s, messages.body(user("hi")))
	defer resp.Body.Close()
	body := bufio.NewReader(resp.Body)
	if line, _ := body.ReadString('\n'); line != "event: message_start\n" {
		t.Fatalf("first line = %q", line)
	}
	s.Close()
	if rest, _ := io.ReadAll(body); strings.Contains(string(rest), "event:") {
		t.Errorf("the stream went on: %s", rest)
	}
}

func TestCallIDsAreUnique(t *testing.T) {
	s := modeltest.Start(t, always(modeltest.Shell("ls")))
	id := func() string { return chat.post(t, s, chat.body(user("hi"))).last(t, chat.callIDName) }
	if first, second := id(), id(); first == second {
		t.Errorf("two calls have the id %s", first)
	}
}

func TestRequestIsTheSameOnEveryWire(t *testing.T) {
	forEachWire(t, func(t *testing.T, w wire) {
		s := modeltest.Start(t, sayOK)
		w.post(t, s, w.body(user("one"), assistant("so"), w.calls("a"), w.answers("a"), user("two")))
		r := s.Requests()[0]
		if r.Wire != w.name || r.MaxOutput != allowance || r.Replies() != 1 || r.HasTool("shell") {
			t.Errorf("request = %+v", r)
		}
		if got, want := r.Last(), "ok\ntwo"; got != want {
			t.Errorf("Last() = %q, want %q", got, want)
		}
		if got, want := r.Text(), "\none\nso\nshell{}\nok\ntwo"; got != want {
			t.Errorf("Text() = %q, want %q", got, want)
		}
	})
}
