package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
)

// hooks gives the owner one hook for each of some occasions.
func (r *rig) hooks(command string, occasions ...event.Occasion) {
	all := args{}
	for _, on := range occasions {
		all[string(on)] = []args{{"hooks": []args{{"command": command}}}}
	}
	data, err := json.Marshal(args{"hooks": all})
	r.must(err)
	r.must(os.WriteFile(filepath.Join(r.engine.Store.Home(), hook.OwnersFile), data, 0o600))
}

func TestAStopHookThatAlwaysBlocksIsOverruled(t *testing.T) {
	r := newRig(t, model.Responses, func(*modeltest.Request) modeltest.Reply { return modeltest.Say("That is all.") })
	r.hooks("echo more >&2; exit 2", event.OnStop)
	goal := goalOf("false")
	goal.Limits.Rounds = 2
	r.start(goal)
	r.wantState(r.drive(), event.Spent)
	ended := logged[event.HooksEnded](r)
	if len(ended) != 2*(session.MaxHolds+1) {
		t.Fatalf("the hook ran %d times", len(ended))
	}
	for i, b := range ended {
		if last := i%(session.MaxHolds+1) == session.MaxHolds; b.Held == last || last != (b.Overruled != "") {
			t.Errorf("run %d: %+v", i, b)
		}
	}
}

func TestEveryCallMeetsItsHooksExceptAJudges(t *testing.T) {
	read := func(path string) modeltest.Reply { return modeltest.Call("read", args{"path": path}) }
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch first := req.Replies() == 0; {
		case isJudge(req) && first:
			return read("judged")
		case isJudge(req):
			return findings("met", "met")
		case isChild(req) && first:
			return read("left").And(read("right"))
		case isChild(req):
			return modeltest.Say("Read.")
		case first:
			return delegate("look")
		default:
			return claim()
		}
	})
	log := filepath.Join(t.TempDir(), "log")
	r.hooks("cat >>"+log+`; echo '{"hookSpecificOutput":{"additionalContext":"a note"}}'`, event.BeforeTool, event.AfterTool, event.OnGoalEnd)
	goal := goalOf("true")
	goal.Contract.Criteria = []string{"It is good."}
	r.start(goal)
	r.wantState(r.drive(), event.Complete)
	r.drive() // which has nothing left to run

	data, err := os.ReadFile(log)
	r.must(err)
	for text, want := range map[string]int{`"path":"left"`: 2, `"path":"right"`: 2, `"agent_id"`: 4, `"tool_name":"delegate"`: 2, `"path":"judged"`: 0, "GoalEnd": 1} {
		if got := strings.Count(string(data), text); got != want {
			t.Errorf("hooks saw %s %d times, want %d", text, got, want)
		}
	}
}

func TestAHookCannotApprovePastAPerson(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(modeltest.Shell("touch made")))
	r.hooks(`echo '{"decision":"approve","hookSpecificOutput":{"permissionDecision":"allow"}}'`, event.BeforeTool)
	r.startWith(event.Settings{Model: r.server.Endpoint(r.wire), Review: event.ReviewByPerson}, goalOf("test -f made"))
	r.drive()
	if card := r.state().Cards.Blocking(); card == nil || len(logged[event.ToolStarted](r)) > 0 || len(logged[event.HooksEnded](r)) != 1 {
		t.Errorf("the card is %v, after %v", card, r.log())
	}
}

func TestAPauseCutsAHookOffAndItsCallIsNotRun(t *testing.T) {
	r := newRig(t, model.Messages, modeltest.Sequence(modeltest.Shell("touch made")))
	r.hooks("sleep 60", event.BeforeTool)
	r.start(goalOf("test -f made"))
	go func() {
		for e, err := range r.engine.Store.Follow(t.Context(), r.id, 0) {
			if _, started := e.Body.(event.HooksStarted); started || err != nil {
				break
			}
		}
		if err := r.engine.Submit(t.Context(), r.id, session.Pause{}); err != nil {
			t.Error(err)
		}
	}()
	r.wantState(r.drive(), event.Paused)
	if ended := logged[event.HooksEnded](r); len(ended) != 1 || !ended[0].Runs[0].Cut || len(logged[event.ToolStarted](r)) > 0 {
		t.Errorf("got %+v", r.log())
	}
	r.wantIn(logged[event.ToolEnded](r)[0].Result.Text, "was cut off")
}

func TestAStopHookKeepsAChatGoing(t *testing.T) {
	r := newRig(t, model.Messages, modeltest.Sequence(modeltest.Say("A draft."), modeltest.Say("A better one.")))
	r.hooks(`grep -q better || { echo improve it >&2; exit 2; }`, event.OnStop)
	r.chat()
	r.advance(session.Say{ID: "1", Text: "Write it."})
	r.wantIn(r.lastRequest().Last(), "kept your turn from ending", "improve it")
	if cards := logged[event.CardSent](r); len(cards) != 1 || cards[0].Card.Text != "A better one." {
		t.Errorf("the person got %+v", cards)
	}
}
