// Package delegate holds the tools with which an agent starts and stops sub-agents.
package delegate

import (
	"context"
	_ "embed" // for the descriptions
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

var (
	//go:embed delegate.md
	delegateDescription string
	//go:embed dismiss.md
	dismissDescription string
)

type args struct {
	Tasks      []string `json:"tasks"`
	Cheap      bool     `json:"cheap,omitempty" doc:"use a cheaper model, if there is one"`
	ReadOnly   bool     `json:"read_only,omitempty"`
	Worker     string   `json:"worker,omitempty" doc:"another agent's program to do the tasks, if one is offered"`
	Background bool     `json:"background,omitempty" doc:"go on working, and be told as each ends"`
}

// Kit returns the tools. They only ask the rules, which hold a sub-agent to its parent's rights.
func Kit(workers []model.Endpoint) tool.Kit {
	var offered []string
	for _, w := range workers {
		offered = append(offered, w.Name)
	}
	offer := "No worker is offered."
	if offered != nil {
		offer = "The workers that are offered: " + strings.Join(offered, ", ") + "."
	}
	delegate := func(ctx context.Context, call tool.Call, a args) (tool.Result, error) {
		if a.Worker != "" && !slices.Contains(offered, a.Worker) {
			return tool.Result{}, fmt.Errorf("there is no worker %q. %s", a.Worker, offer)
		}
		return start(ctx, call, a)
	}
	tools := []tool.Tool{
		typed.New("delegate", delegateDescription+offer, tool.Read, delegate),
		typed.New("dismiss", dismissDescription, tool.Read, dismiss),
	}
	for i := range tools {
		tools[i].Trusted = true
	}
	return tool.Kit{Tools: tools}
}

func start(_ context.Context, call tool.Call, a args) (tool.Result, error) {
	if len(a.Tasks) == 0 {
		return tool.Result{}, errors.New(`give at least one of "tasks"`)
	}
	var request session.Delegate
	for i, task := range a.Tasks {
		if task = strings.TrimSpace(task); task == "" || len(task) > call.Room {
			return tool.Result{}, fmt.Errorf("task %d must have from 1 to %d bytes; put what is longer in a file, and name that", i+1, call.Room)
		}
		request.Tasks = append(request.Tasks, event.Delegated{Task: task, Cheap: a.Cheap, Worker: a.Worker, ReadOnly: a.ReadOnly, Background: a.Background})
	}
	if a.Background {
		return tool.Result{Text: "Started. Go on, or end your turn: you are told as each one ends.", Request: request}, nil
	}
	return tool.Result{Text: "Started. The reports follow.", Request: request}, nil
}

func dismiss(context.Context, tool.Call, struct{}) (tool.Result, error) {
	return tool.Result{Text: "They are being stopped.", Request: session.DismissChildren{}}, nil
}
