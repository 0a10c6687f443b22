package session

import (
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/tool"
)

// MaxCalls is how many model calls a round may make before the checks run.
const MaxCalls = 100

// What the model is told of a call that has no result of its own.
const (
	outcomeUnknown = "The outcome of this call is unknown: Dogged crashed while it ran. " +
		"It was not run again, and its processes were ended. See what it did before you repeat it."
	notRun = "This call was not run, because the round ended first."
)

// Turn is the steps from an input until the model stops calling tools.
type Turn struct {
	Calls   int       // model calls that were answered
	Pending []Pending // tool calls of the last reply that have no result yet
	Repeats Repeats
	Done    bool // the model has nothing more to do
	CutOff  bool // its last reply was truncated, and it has not been told
	Refused bool
}

// Pending is a tool call that awaits its result.
type Pending struct {
	Call    model.Call
	Running tool.Effect // empty until it starts
}

func (t *Turn) apply(body event.Body) {
	switch b := body.(type) {
	case event.CallEnded:
		if b.Purpose == event.Work {
			t.reply(b)
		}
	case event.ToolStarted:
		t.Pending[t.find(b.Call.ID)].Running = b.Effect
	case event.ToolEnded:
		i := t.find(b.Result.CallID)
		t.Repeats.count(t.Pending[i].Call, b.Fingerprint)
		t.Pending = slices.Delete(t.Pending, i, i+1)
	case event.Recovered:
		for i := range t.Pending {
			// A once-only call stays open until it is answered, so that a crash in
			// the middle of recovery cannot run it again.
			if t.Pending[i].Running != tool.Once {
				t.Pending[i].Running = ""
			}
		}
	case event.Claimed, event.Asked:
		t.Done = true
	case event.Told:
		t.told(b.Notice)
	}
}

func (t *Turn) reply(b event.CallEnded) {
	t.Calls++
	t.CutOff, t.Refused = b.Stop == model.Truncated, b.Stop == model.Refused
	if b.Message != nil {
		for _, call := range b.Message.Calls() {
			t.Pending = append(t.Pending, Pending{Call: call})
		}
	}
	t.Done = len(t.Pending) == 0 && !t.CutOff
	if t.CutOff && len(t.Pending) == 0 {
		// A model that is cut off again and again is as stuck as one that repeats a call.
		t.Repeats.count(model.Call{Name: "a reply that was cut off"}, string(model.Truncated))
	}
}

func (t *Turn) told(notice event.Notice) {
	switch notice {
	case event.CutOff:
		t.CutOff = false
	case event.Repeating:
		t.Repeats.WarnedAt = t.Repeats.Count
	case event.NewMessages, event.GoalChanged:
		t.Done = false
	}
}

func (t *Turn) find(callID string) int {
	return slices.IndexFunc(t.Pending, func(p Pending) bool { return p.Call.ID == callID })
}

func (s *State) nextInTurn() Action {
	t, g := s.Turn, s.Goal
	switch {
	case t.Refused:
		return ending(event.Blocked, "the model refused to continue")
	case len(t.Pending) == 0 && (t.Calls >= MaxCalls || t.Done && len(s.Inbox) == 0 && g.Announced):
		return s.closeTurn()
	case s.timeLeft() <= 0:
		return ending(event.Spent, s.outOfTime())
	case !g.Files.AgentAtWork && !s.judging():
		return Snapshot{event.BeforeWork}
	case len(t.Pending) > 0:
		return s.runTools()
	case t.Repeats.stalled():
		return ending(event.Blocked, fmt.Sprintf("stalled: the same call and result %d times in a row (%s)", t.Repeats.Count, t.Repeats.Name))
	case s.Context.Compaction != notCompacting:
		return s.continueCompaction()
	case len(s.Inbox) > 0:
		return Tell{event.NewMessages}
	case !g.Announced:
		return Tell{event.GoalChanged}
	case g.Undone:
		return Tell{event.FilesUndone}
	case t.CutOff:
		return Tell{event.CutOff}
	case t.Repeats.needsWarning():
		return Tell{event.Repeating}
	default:
		return s.work()
	}
}

func (s *State) runTools() Action {
	calls := make([]model.Call, len(s.Turn.Pending))
	for i, p := range s.Turn.Pending {
		calls[i] = p.Call
	}
	return RunTools{Calls: calls, Room: s.Room(), Time: s.timeLeft()}
}

// closeTurn answers every open tool call first: a history with an unanswered
// call is rejected by every service.
func (s *State) closeTurn() Action {
	var events []event.Body
	for _, p := range s.Turn.Pending {
		events = append(events, unanswered(p.Call, notRun))
	}
	return record(append(events, event.TurnEnded{})...)
}

func unanswered(call model.Call, why string) event.ToolEnded {
	return event.ToolEnded{Result: model.Result{CallID: call.ID, Text: why, Failed: true}}
}

func ending(state event.GoalState, reason string) Action {
	return record(event.GoalEnding{State: state, Reason: reason})
}
