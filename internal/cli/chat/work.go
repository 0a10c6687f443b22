package chat

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// sendsCard reports whether a call is shown by the card that it sends.
func sendsCard(call model.Call) bool { return call.Name == "send_to_user" || call.Name == "plan" }

// unboxed returns the call that is meant, when a tool is called by name through "tools".
func unboxed(call model.Call) model.Call {
	var inner struct {
		Name      string
		Arguments json.RawMessage
	}
	if call.Name == "tools" && json.Unmarshal([]byte(call.Args), &inner) == nil && inner.Arguments != nil {
		call.Name, call.Args = inner.Name, string(inner.Arguments)
	}
	return call
}

// activity is what the agent is doing now.
type activity struct {
	doing    string
	since    time.Time
	retrying bool // it waits only to try a failed call again

	calls map[string]model.Call // of the latest reply, by id

	streaming bool
	reasoning bool   // arriving is the model's reasoning, rather than its text
	arriving  string // of the reply so far
	// notes is the latest reply's text. It is held back until it is clear that no card repeats it.
	notes string
}

func (a *activity) stream(delta api.Delta) {
	if !a.streaming {
		return
	}
	if delta.Offset == 0 || delta.Reasoning != a.reasoning {
		a.arriving, a.reasoning = "", delta.Reasoning
	}
	a.arriving += delta.Text
}

func (a *activity) begin(doing string, at time.Time) {
	a.doing, a.since, a.retrying = doing, at, false
	a.streaming, a.arriving = false, ""
}

func (t *transcript) releaseNotes() {
	if notes := t.notes; notes != "" {
		t.notes = ""
		t.step(t.workingNotes(notes))
	}
}

func (p pen) workingNotes(text string) string { return p.marked(plain, " ", p.prose(faint, text)) }

var purposes = map[event.Purpose]string{
	event.Work: "Thinking", event.Review: "Reviewing a command", event.Opinion: "Weighing the goal", event.Critique: "A critic is reading the plan",
}

// addWork draws the steps between the messages and cards.
func (t *transcript) addWork(e event.Event) {
	switch b := e.Body.(type) {
	case event.CallStarted:
		if b.Purpose == event.WarmUp {
			return
		}
		t.releaseNotes()
		t.begin(cmp.Or(purposes[b.Purpose], "Summing up"), e.Time)
		t.streaming = b.Purpose == event.Work
	case event.CallEnded:
		t.begin("", e.Time)
		if b.Purpose == event.Work && b.Message != nil {
			t.addReply(b.Message)
		}
	case event.CallFailed:
		t.begin("", e.Time)
	case event.ToolStarted:
		call := unboxed(b.Call)
		t.begin(call.Name+" "+subject(call), e.Time)
		if !sendsCard(call) {
			t.releaseNotes()
		}
	case event.ToolEnded:
		t.begin("", e.Time)
		if call, known := t.calls[b.Result.CallID]; known && (!sendsCard(call) || b.Result.Failed) {
			t.step(t.toolCall(call, b))
		}
	case event.Worked:
		t.addWorker(b, e.Time)
	case event.CheckStarted:
		t.begin("Checking "+b.Check.Command, e.Time)
	case event.CheckEnded:
		t.begin("", e.Time)
		if !b.Stopped {
			t.step(t.check(b))
		}
	case event.SetupStarted:
		t.begin("Setting up: "+b.Command, e.Time)
	case event.JudgeStarted:
		t.begin("Judging", e.Time)
	case event.JudgeEnded, event.SetupRan:
		t.begin("", e.Time)
	case event.Waiting:
		t.retrying = b.For == event.ForRetry
		t.step(t.note(faint, waiting(b)))
	default:
		t.addMishap(b)
	}
}

func (t *transcript) addReply(reply *model.Message) {
	t.notes, t.calls = strings.TrimSpace(reply.Text()), map[string]model.Call{}
	for _, call := range reply.Calls() {
		t.calls[call.ID] = unboxed(call)
	}
}

// addWorker draws a worker's own step as it begins, since the worker may never report its end.
func (t *transcript) addWorker(b event.Worked, at time.Time) {
	switch {
	case b.Call != nil:
		t.begin(b.Call.Name+" "+subject(*b.Call), at)
		t.step(t.toolCall(*b.Call, event.ToolEnded{}))
	case b.Result != nil:
		t.begin(purposes[event.Work], at)
	case b.Text != "":
		t.step(t.workingNotes(b.Text))
	}
}

func (t *transcript) addMishap(body event.Body) {
	switch b := body.(type) {
	case event.TurnEnded:
		if b.Failure != "" {
			t.say(t.problem(b.Failure))
		}
	case event.SetAside:
		t.say(t.problem(b.Reason))
	case event.Stopped:
		t.step(t.note(yellow, "Stopped."))
	case event.HooksEnded:
		for _, run := range b.Runs {
			if said := cmp.Or(run.Failure, run.Shown, run.Said); said != "" {
				t.step(t.note(yellow, "Hook: "+said))
			}
		}
	case event.Recovered:
		t.step(t.note(yellow, "Recovering from a crash."))
	case event.ModelChanged:
		t.step(t.note(yellow, "Switching to "+b.Model+": "+b.Reason))
	case event.Compacted:
		t.step(t.note(faint, "History compacted."))
	case event.TaskStarted:
		t.step(t.note(cyan, "Task: "+b.Title))
	case event.TaskEnding:
		t.step(t.note(cyan, cmp.Or(b.Stuck, "The task is done.")))
	case event.Restarted:
		t.step(t.note(yellow, "Trying once with an empty context: "+b.Reason))
	case event.RolledBack:
		t.step(t.note(yellow, "Rolled back, because "+b.Reason))
	case event.HistoryKept:
		if b.Asked {
			t.say(t.problem("The history stays as it is: " + b.Reason))
		}
	case event.Delegated:
		t.step(t.fit(t.note(faint, "Sub-agent: "+oneLine(b.Task))))
	case event.ChildEnded:
		t.step(t.note(faint, "Sub-agent "+b.Session+" ended. "+b.Failure))
	}
}

func (p pen) problem(text string) string { return p.marked(red, "!", p.words(red, text)) }

func waiting(b event.Waiting) string {
	if b.Until.IsZero() {
		return "Waiting: " + b.Reason
	}
	return "Waiting until " + b.Until.Local().Format(time.Stamp) + ": " + b.Reason
}

// toolCall folds a call to one line, unless it failed.
func (p pen) toolCall(call model.Call, b event.ToolEnded) string {
	bullet, detail := faint, ""
	if b.Result.Failed {
		bullet, detail = red, p.tail(b.Result.Text, 5)
	}
	line := p.paint(bullet, "• ") + p.paint(cyan, oneLine(call.Name)) + " " + p.paint(faint, oneLine(subject(call)))
	return p.marked(plain, " ", p.fit(line+p.took(b.Took))+detail)
}

// subject is the argument that says most about a call.
func subject(call model.Call) string {
	var args map[string]any
	if json.Unmarshal([]byte(call.Args), &args) != nil {
		return call.Args
	}
	for _, key := range []string{"command", "pattern", "path", "glob", "name", "action", "reason", "for", "until"} {
		if text, ok := args[key].(string); ok {
			return text
		}
	}
	return ""
}

func (p pen) check(b event.CheckEnded) string {
	line, detail := p.verdict(b.Passed)+oneLine(checkName(b.Check))+p.took(b.Took), ""
	switch {
	case b.Reading != nil:
		detail = p.tail(b.Reading.Line, 1)
	case !b.Passed:
		detail = p.tail(b.Output, 5) + p.tail(b.Problem, 1)
	}
	return p.marked(plain, " ", p.fit(line)+detail)
}
