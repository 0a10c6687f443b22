package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/dogged/dogged/internal/contract"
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
	case goal.RevertRequest:
		result, err = d.revert(ctx, r)
	case goal.SetRequest:
		result, err = d.orderGoal(ctx, r)
	case card.FileRequest:
		result, err = d.sendFile(r)
	case card.DraftRequest:
		result, err = d.sendDraft(ctx, run.call, r)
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

func (d *Driver) sendDraft(ctx context.Context, call tool.Call, r card.DraftRequest) (tool.Result, error) {
	text, approved := d.state.Cards.Drafts[r.Card]
	if !approved {
		return tool.Result{}, fmt.Errorf("%q is not a draft that is approved and unsent; send the person a draft card", r.Card)
	}
	args, err := json.Marshal(map[string]string{"command": "printf %s " + contract.Quote(text) + " | (\n" + r.Command + "\n)"})
	if err != nil {
		return tool.Result{}, err
	}
	call.Args = string(args)
	result := d.shell.Tool().Run(ctx, call)
	if !result.Failed {
		result.Request = session.UseDraft{Card: r.Card}
	}
	return result, nil
}
