package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/card"
	"github.com/dogged/dogged/internal/tool/goal"
	"github.com/dogged/dogged/internal/tool/typed"
)

// serve does the I/O that a tool has asked for. What it returns may still hold a
// request for the rules.
func (d *Driver) serve(ctx context.Context, run *toolRun) tool.Result {
	var result tool.Result
	var err error
	switch r := run.result.Request.(type) {
	case session.Sleep:
		result, err = run.result, d.checkSleep(ctx, r)
	case goal.RevertRequest:
		result, err = d.revert(ctx, r)
	case goal.SetRequest:
		result, err = d.orderGoal(ctx, r)
	case card.FileRequest:
		result, err = d.sendFile(r)
	case card.DraftRequest:
		result, err = d.sendDraft(ctx, run, r)
	case session.SendCard:
		if result = run.result; r.Card.Plan != nil && d.state.Interview.On {
			result.Text, err = "Submitted. A critic sees it first, and then the person.", readsBack(r.Card.Plan)
		}
	default:
		return run.result
	}
	if err != nil {
		return typed.Fail(err)
	}
	return result
}

func (d *Driver) orderGoal(ctx context.Context, r goal.SetRequest) (tool.Result, error) {
	if err := d.state.MayOrderGoal(); err != nil {
		return tool.Result{}, err
	}
	draft := event.Contract{CheckTimeout: d.state.Settings.CheckTimeout}
	if r.Edit && d.state.Goal != nil {
		draft = d.state.Goal.Contract
	}
	draft = r.Onto(draft)
	if err := d.engine.admit(ctx, d.computer, d.state.Settings, &draft); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{
		Text:    "Recorded; the owner may be asked to confirm it. End your turn; rounds start by themselves.",
		Request: session.OrderGoal{Contract: draft, Edit: r.Edit},
	}, nil
}

func (d *Driver) sendFile(r card.FileRequest) (tool.Result, error) {
	blob, err := d.engine.Store.PutBlob(r.Data)
	r.Card.File = &event.Blob{Name: r.Name, Blob: blob, Size: len(r.Data)}
	return tool.Result{Text: card.Sent, Request: session.SendCard{Card: r.Card}}, err
}

// takeDraft stages the use of the draft that a call would send, along with the intent
// to run that call. So neither a crash nor a failure can lead to sending it twice.
func (d *Driver) takeDraft(ctx context.Context, run *toolRun) {
	r, _ := run.tool.Run(ctx, run.call).Request.(card.DraftRequest) // which only reads the arguments
	if text, approved := d.state.Cards.Drafts[r.Card]; approved {
		run.draft = text
		d.decide(event.Runtime, event.DraftUsed{Card: r.Card})
	}
}

func (d *Driver) sendDraft(ctx context.Context, run *toolRun, r card.DraftRequest) (tool.Result, error) {
	if run.draft == "" {
		return tool.Result{}, fmt.Errorf("%q is not a draft that is approved and untried; send the person a draft card", r.Card)
	}
	args, err := json.Marshal(map[string]string{"command": "printf %s " + computer.Quote(run.draft) + " | (\n" + r.Command + "\n)"})
	if err != nil {
		return tool.Result{}, err
	}
	call := run.call
	call.Args = string(args)
	return d.shell.Tool().Run(ctx, call), nil
}
