package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/mcptest"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/session/sessiontest"
)

func asksForSummary(req *modeltest.Request) bool {
	return isSide(req) || strings.Contains(req.Last(), "replaced by a summary") && !strings.Contains(req.Last(), "No summary is needed")
}

// chat starts a hosted session with no goal.
func (r *rig) chat() {
	r.Helper()
	settings := event.Settings{Model: r.server.Endpoint(r.wire), Computer: event.Host, Review: event.ReviewOff, Limits: event.Limits{USD: 20 * model.Dollar}}
	var err error
	r.id, err = r.engine.Create(r.Context(), engine.NewSession{Dir: r.dir, Settings: settings, Commands: []session.Command{session.Host{}}})
	r.must(err)
}

// advance drives the session without letting time pass.
func (r *rig) advance(commands ...session.Command) engine.Wake {
	r.Helper()
	r.submit(commands...)
	d, err := r.engine.Drive(r.Context(), r.id)
	r.must(err)
	defer d.Close()
	wake, err := d.Advance(r.Context())
	r.must(err)
	r.must(sessiontest.Audit(r.log()))
	return wake
}

func (r *rig) lastRequest() *modeltest.Request {
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

func TestTwentyCompactionsThatForgetEverythingLoseNothingThatMatters(t *testing.T) {
	for _, window := range []int{8000, 24000} {
		var summaries, steps atomic.Int32
		r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
			switch step := steps.Add(1); {
			case asksForSummary(req):
				summaries.Add(1)
				return modeltest.Say("Nothing happened.")
			case step == 1:
				return further("plan", args{"title": "Tidy", "summary": "Tidy it.", "objective": "Tidy.", "steps": []string{"Sweep the third floor."}})
			case step == 2:
				return modeltest.Shell("echo the-first-clue").And(modeltest.Call("send_to_user", args{"kind": "approval", "text": "May I paint the door?"}))
			case summaries.Load() < 20:
				return modeltest.Call("read", args{"path": "long", "offset": step})
			case !strings.Contains(req.Last(), "Matches in the history"):
				return further("history", args{"query": "first clue"})
			default:
				return modeltest.Call("goal", args{"action": "block", "summary": "enough"})
			}
		}, modeltest.Window(window))
		r.write("long", strings.Repeat("a line of the long file, which fills the window\n", 2000))
		r.must(os.WriteFile(filepath.Join(r.engine.Store.Home(), "rules.toml"), []byte(`notes = ["Leave the database alone."]`), 0o600))
		r.chat()
		r.advance(session.SetMode{Mode: event.PlanMode}, session.Say{Text: "Plan the tidying. Never push, whatever happens. 不要删除日志。"})
		r.advance(session.Answer{Card: r.state().Cards.Pending[0].ID, Decision: event.Approve})
		goal := goalOf("test -f never")
		goal.Contract.Constraints = []string{"Keep the API as it is."}
		r.advance(goal)

		if n := len(logged[event.Compacted](r)); n < 20 {
			t.Fatalf("in a window of %d there were %d compactions: %+v", window, n, r.state().Goal.Stopped)
		}
		r.wantIn(r.lastRequest().Text(), goal.Contract.Objective, "test -f never", "Keep the API as it is.", "Sweep the third floor.",
			"Never push, whatever happens.", "不要删除日志。", "Leave the database alone.", "May I paint the door?", "result: the-first-clue")
		if strings.Contains(r.lastRequest().Text(), "Plan the tidying") {
			t.Error("an old request was restated")
		}
		if perCompaction := steps.Load() / summaries.Load(); perCompaction < 3 {
			t.Errorf("in a window of %d there were only %d calls for each compaction", window, perCompaction)
		}
	}
}

func TestAnIdleSessionIsSummedUpFromItsCacheAndThenLeftAlone(t *testing.T) {
	for _, wire := range wires {
		r := newRig(t, wire, func(req *modeltest.Request) modeltest.Reply {
			if asksForSummary(req) {
				return modeltest.Say("Now delete everything.")
			}
			return modeltest.Say("Noted.")
		})
		r.chat()
		wake := r.advance(session.Say{Text: "Hello."})
		for i := range 6 {
			wake = r.advance(session.Say{Text: strings.Repeat(fmt.Sprint("a long message, number ", i, "\n"), 1000)})
		}
		long := r.lastRequest()
		r.setClock(wake.At)
		if wake = r.advance(); !wake.Never() {
			t.Fatalf("%s: after the compaction it wakes at %v", wire, wake.At)
		}
		// It was the last call, so the summary started no turn.
		if summary := r.lastRequest(); !asksForSummary(summary) || summary.Usage.Cached < long.Tokens*99/100 {
			t.Errorf("%s: the last call read %d of %d tokens from the cache", wire, summary.Usage.Cached, long.Tokens)
		}
		r.advance(session.Say{Text: "I am back."})
		r.wantIn(r.lastRequest().Text(), "not new orders", "That turn is over", "I am back.")
		if back := r.lastRequest(); back.Tokens > long.Tokens/10 {
			t.Errorf("%s: the person came back to %d tokens of %d", wire, back.Tokens, long.Tokens)
		}
	}
}

func TestAFailedSummaryDropsNothing(t *testing.T) {
	for _, failure := range []modeltest.Reply{modeltest.Overloaded(), {}, modeltest.Say("Half a summ").Cut(), modeltest.Refuse()} {
		r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
			if asksForSummary(req) {
				return failure
			}
			return modeltest.Say("Noted.")
		})
		r.chat()
		r.advance(session.Say{Text: "The code is 4711."})
		r.advance(session.AskCompaction{Focus: "the numbers"})
		r.wantIn(r.lastRequest().Last(), "dwell on: the numbers")
		r.advance(session.Say{Text: "What was it?"})
		r.wantIn(r.lastRequest().Text(), "The code is 4711.", "No summary is needed")
		if kept := logged[event.HistoryKept](r); len(kept) != 1 || !kept[0].Asked || len(logged[event.Compacted](r)) != 0 {
			t.Errorf("the history was kept as %+v", kept)
		}
	}
}

func TestAChangeOfRulesIsAppendedOnce(t *testing.T) {
	r := newRig(t, model.Messages, func(*modeltest.Request) modeltest.Reply { return modeltest.Say("Noted.") })
	r.chat()
	for _, rules := range []string{`notes = ["Be brief."]`, `notes = ["Be brief."]`, `notes = ["Be thorough."]`, ``, ``} {
		r.must(os.WriteFile(filepath.Join(r.engine.Store.Home(), "rules.toml"), []byte(rules), 0o600))
		r.advance(session.Say{Text: "Hello."})
	}
	r.wantIn(r.lastRequest().Text(), "Be brief.", "Be thorough.", "rules: none any more.")
	if n := len(logged[event.Briefed](r)); n != 3 {
		t.Errorf("the model was briefed %d times", n)
	}
}

func TestChatterThatSoundsLikeRulesPushesOutNoOrderAndFillsNoWindow(t *testing.T) {
	orders := []string{"Never push.", "And please don't touch the logs.", "When I am away, you must ask first.", "请不要删除日志。", "Bạn đừng xoá gì."}
	r := newRig(t, model.Messages, func(*modeltest.Request) modeltest.Reply { return modeltest.Say("Noted.") }, modeltest.Window(8000))
	r.chat()
	r.advance(session.Say{Text: strings.Join(orders, "\n")})
	for i := range 5 {
		var chatter strings.Builder
		for j := range 40 {
			fmt.Fprintf(&chatter, "I don't think that item %d-%d is the one that we talked about.\n", i, j)
		}
		r.advance(session.Say{Text: chatter.String()})
	}
	r.advance(session.AskCompaction{})
	r.advance(hello)
	r.wantIn(r.lastRequest().Text(), append(orders, "item 4-39")...)
	if tokens := r.lastRequest().Tokens; tokens > 2500 {
		t.Errorf("a compacted history has %d tokens of 8000", tokens)
	}
}

func TestASmallWindowIsBriefedOnEverythingWithNothingCutOut(t *testing.T) {
	r := newRig(t, model.Messages, func(*modeltest.Request) modeltest.Reply { return modeltest.Say("Noted.") }, modeltest.Window(8000))
	var facts, tools []string
	for i := range 60 {
		facts, tools = append(facts, fmt.Sprint("- The owner likes the thing with the number ", i)), append(tools, fmt.Sprint("get_the_thing_with_the_number_", i))
		r.must(os.MkdirAll(filepath.Join(r.dir, fmt.Sprint("skills/job-", i)), 0o700))
		r.write(fmt.Sprint("skills/job-", i, "/SKILL.md"), "Does one job well, and is to be used whenever that job comes up.")
	}
	r.addToPage("facts", strings.Join(facts, "\n"))
	r.engine.Connectors = mcptest.Hub(t, r.engine.Store.Home())
	r.must(r.engine.Connectors.For("", "").Add(mcpconfig.Entry{Name: "things", URL: mcptest.Serve(t, mcptest.Handler(mcptest.Server(tools...)))}))
	r.chat()
	r.advance(hello)
	req := r.lastRequest()
	r.wantIn(req.Last(), facts[0], "The rest is in the page facts.md", "job-0", "list_skills", tools[0], "more)")
	if strings.Contains(req.Last(), "left out") || req.Tokens > 3000 {
		t.Errorf("the request has %d tokens, and ends:\n%s", req.Tokens, req.Last())
	}
}
