package goal

import (
	"context"
	_ "embed" // for the description
	"encoding/json"
	"fmt"

	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tasklist"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed propose_tasks.md
var proposeDescription string

// maxProposed is more than a person would read before approving.
const maxProposed = 100

type proposedTask struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Criteria    []string `json:"criteria,omitempty"`
	Checks      []string `json:"checks,omitempty"`
	After       []int    `json:"after,omitempty" doc:"the tasks that it needs, counted from 1"`
}

type proposeArgs struct {
	Tasks []proposedTask `json:"tasks"`
}

// story is a task in Ralph's prd.json.
type story struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Criteria    []string `json:"acceptanceCriteria,omitempty"`
	Checks      []string `json:"checks,omitempty"`
	DependsOn   []string `json:"dependsOn,omitempty"`
	Passes      bool     `json:"passes"`
}

// ProposeTasks is the tool that splits prose into tasks. What is approved is what their file reads back as.
func ProposeTasks() tool.Tool {
	return typed.New("propose_tasks", proposeDescription, tool.Read, func(_ context.Context, _ tool.Call, a proposeArgs) (tool.Result, error) {
		if len(a.Tasks) == 0 || len(a.Tasks) > maxProposed {
			return tool.Result{}, fmt.Errorf("give from 1 to %d tasks", maxProposed)
		}
		file, err := json.MarshalIndent(map[string][]story{"userStories": stories(a.Tasks)}, "", "  ")
		if err != nil {
			return tool.Result{}, err
		}
		parsed, err := spec.Parse("prd.json", file)
		if err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: "The owner has been asked.", Request: session.ProposeTasks{File: string(file) + "\n", Tasks: tasklist.Tasks(parsed)}}, nil
	})
}

func stories(tasks []proposedTask) (all []story) {
	id := func(n int) string { return fmt.Sprintf("US-%03d", n) }
	for i, t := range tasks {
		s := story{ID: id(i + 1), Title: t.Title, Description: t.Description, Criteria: t.Criteria, Checks: t.Checks}
		for _, n := range t.After {
			s.DependsOn = append(s.DependsOn, id(n))
		}
		all = append(all, s)
	}
	return all
}
