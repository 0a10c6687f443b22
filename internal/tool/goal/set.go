package goal

import (
	"cmp"
	"context"
	_ "embed" // for the description
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed set_goal.md
var setDescription string

// SetRequest asks the engine to verify a contract and then to set or edit the goal.
type SetRequest struct {
	Edit        bool     `json:"edit,omitempty"`
	Objective   string   `json:"objective,omitempty"`
	Checks      []string `json:"checks,omitempty" doc:"shell commands that exit 0 once it is done"`
	Constraints []string `json:"constraints,omitempty"`
	Scope       []string `json:"scope,omitempty" doc:"globs of the only files that may change"`
}

// ShellCommands are the proposed checks, which the runtime would run.
func (r SetRequest) ShellCommands() []string { return r.Checks }

// Set is the tool for a goal asked for in words. The engine writes its result.
func Set() tool.Tool {
	return typed.New("set_goal", setDescription, tool.Read, func(_ context.Context, _ tool.Call, args SetRequest) (tool.Result, error) {
		return tool.Result{Request: args}, nil
	})
}

// Onto returns a contract with the parts that the request gives replaced.
func (r SetRequest) Onto(c event.Contract) event.Contract {
	c.Objective = cmp.Or(r.Objective, c.Objective)
	if r.Checks != nil {
		c.Checks = slices.DeleteFunc(slices.Clone(c.Checks), func(check event.Check) bool { return check.Op == "" })
		for _, command := range r.Checks {
			c.Checks = append(c.Checks, event.Check{Command: command})
		}
	}
	if r.Constraints != nil {
		c.Constraints = r.Constraints
	}
	if r.Scope != nil {
		c.Scope = r.Scope
	}
	return c
}
