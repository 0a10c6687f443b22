package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
)

func commandsOf(t tool.Tool, args string) []string {
	if t.Commands == nil {
		return nil
	}
	return slices.DeleteFunc(t.Commands(args), func(command string) bool { return strings.TrimSpace(command) == "" })
}

// Examine holds commands to the owner's rules as they are now. Each is parsed by itself,
// as it will be run: joined, the end of one could hide the next.
func (e *Engine) Examine(commands []string) session.Screening {
	return e.examine(commands, guard.Rules.Examine)
}

func (e *Engine) examine(commands []string, judge func(guard.Rules, string) guard.Finding) session.Screening {
	x := session.Screening{Command: strings.Join(commands, "\n\n# and then, by itself:\n")}
	rules, err := guard.LoadRules(e.Store.Home())
	if err != nil {
		x.Denied = fmt.Sprint("the rules cannot be read, so nothing runs until the owner mends them: ", err)
		return x
	}
	for i, command := range commands {
		found := judge(rules, command)
		x.Denied, x.Outward = cmp.Or(x.Denied, found.Denied), cmp.Or(x.Outward, found.Outward)
		if i == 0 || x.Skip != "" {
			x.Skip = found.Skip
		}
	}
	return x
}

// screen stages what the rules say of a call's commands, and reports whether it may run.
func (d *Driver) screen(t tool.Tool, commands []string) bool {
	judge := guard.Rules.Examine
	if t.Connector != nil {
		judge = func(r guard.Rules, form string) guard.Finding { return r.ExamineConnector(form, t.Connector.Outward) }
	}
	events, run := d.state.Screen(d.engine.examine(commands, judge))
	d.decide(event.Runtime, events...)
	return run
}

// freshPrompt is the whole input of a call in a fresh context.
func (d *Driver) freshPrompt(call session.CallModel) (system, text string) {
	switch call.Purpose {
	case event.Review:
		rules, _ := guard.LoadRules(d.engine.Store.Home()) // the command is screened again before it runs
		return prompt.ReviewSystem, prompt.Review(d.state, rules.Notes, call.Room)
	case event.Opinion:
		return prompt.OpinionSystem, prompt.Opinion(d.state.Goal.Contract, call.Room)
	case event.Critique:
		return prompt.CriticSystem, prompt.Critique(d.state.Interview, call.Room)
	default:
		return prompt.SideSystem, prompt.Side(d.state, d.history, call.Purpose, call.Room)
	}
}
