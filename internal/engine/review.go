package engine

import (
	"fmt"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
)

// screen holds a command to the owner's rules as they are now, stages what follows,
// and reports whether the command may run.
func (d *Driver) screen(command string) bool {
	x := session.Screening{Command: command}
	if rules, err := guard.LoadRules(d.engine.Store.Home()); err != nil {
		x.Denied = fmt.Sprint("the rules cannot be read, so nothing runs until the owner mends them: ", err)
	} else {
		found := rules.Examine(command)
		x.Denied, x.Skip, x.Outward = found.Denied, found.Skip, found.Outward
	}
	events, run := d.state.Screen(x)
	d.decide(event.Runtime, events...)
	return run
}

// freshPrompt is the whole input of a call in a fresh context.
func (d *Driver) freshPrompt(call session.CallModel) (system, text string) {
	if call.Purpose != event.Review {
		return prompt.SideSystem, prompt.Side(d.state, d.history, call.Purpose, call.Room)
	}
	rules, _ := guard.LoadRules(d.engine.Store.Home()) // the command is screened again before it runs
	return prompt.ReviewSystem, prompt.Review(d.state, rules.Notes, call.Room)
}
