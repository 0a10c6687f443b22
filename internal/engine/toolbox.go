package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/card"
	"github.com/dogged/dogged/internal/tool/files"
	"github.com/dogged/dogged/internal/tool/goal"
	"github.com/dogged/dogged/internal/tool/search"
	"github.com/dogged/dogged/internal/tool/shell"
	"github.com/dogged/dogged/internal/tool/sleep"
	"github.com/dogged/dogged/internal/tool/toolbox"
	"github.com/dogged/dogged/internal/tool/typed"
)

func (e *Engine) agentTools(c computer.Computer, id string) (*toolbox.Box, *shell.Shell) {
	sh, masked := shell.New(c, e.Store.OutputDir(id)), e.Vault.MaskFiles(c)
	return &toolbox.Box{
		Core:   []tool.Tool{sh.Tool(), files.Read(masked), files.Write(c), files.Edit(c), search.New(masked), trusted(goal.Tool()), trusted(card.Tool(masked))},
		Extras: append(sh.Extras(), trusted(sleep.Tool(c, e.Now)), goal.Revert(), trusted(goal.Set()), card.Plan(c), card.SendDraft(), trusted(card.AllowHost())),
	}, sh
}

// trusted marks a tool whose results hold only the runtime's own words.
func trusted(t tool.Tool) tool.Tool {
	t.Trusted = true
	return t
}

func judgeTools(c computer.Files, criteria []string) *toolbox.Box {
	return &toolbox.Box{Core: []tool.Tool{files.Read(c), search.New(c), goal.Findings(criteria)}}
}

func (d *Driver) openTools(ctx context.Context) error {
	if err := d.openComputer(ctx); err != nil || d.tools != nil {
		return err
	}
	if d.state.Role == event.Judge {
		d.tools = judgeTools(d.engine.Vault.MaskFiles(d.computer), d.state.Goal.Contract.Criteria)
	} else {
		d.tools, d.shell = d.engine.agentTools(d.computer, d.state.ID)
	}
	for _, kit := range d.openKits() {
		d.tools.Add(kit)
	}
	return nil
}

// readOnly returns t if the call can change nothing, and otherwise a tool that refuses it.
func readOnly(t tool.Tool, args string) tool.Tool {
	if t.Effect == tool.Read {
		return t
	}
	refusal := errors.New("nothing may change until the person approves your plan")
	switch commands := commandsOf(t, args); {
	case len(commands) == 1 && t.Connector != nil:
		refusal = guard.ReadOnlyConnector(commands[0], t.Connector.Outward)
	case len(commands) == 1 && t.Name == "shell":
		refusal = guard.ReadOnly(commands[0])
	}
	if refusal == nil {
		return t
	}
	return tool.Tool{Effect: tool.Read, Trusted: true, Run: func(context.Context, tool.Call) tool.Result {
		return typed.Fail(fmt.Errorf("%s was not run, because plan mode is on: %w", t.Name, refusal))
	}}
}
