package sessiontest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// tasks holds that a spec's task is done only once it is proven or a person has ticked it, that its
// goal is complete only when all are, and that no check from a spec runs unreviewed.
type tasks struct {
	contract event.Contract
	all      map[string]event.Task // that are open, as a person last had them
	known    map[string]bool
	current  string
	proven   bool
	vetted   []string
	passed   map[string]bool // since the files last changed
	wasRed   map[string]bool
	accepted bool

	conflicted bool // in the current task's merge
}

func (t *tasks) see(body event.Body) error {
	switch b := body.(type) {
	case event.GoalSet:
		*t = tasks{passed: map[string]bool{}, wasRed: map[string]bool{}}
		t.adopt(b.Contract)
	case event.GoalEdited:
		t.adopt(b.Contract)
	}
	if !t.contract.Spec.Listed() {
		return nil
	}
	switch b := body.(type) {
	case event.TasksRead:
		t.read(b)
	case event.TaskStarted:
		t.current, t.accepted, t.proven, t.conflicted = b.Task, false, false, false
	case event.TaskEnding:
		if t.proven = b.Stuck == ""; t.proven {
			return t.verify()
		}
	case event.TaskEnded:
		if t.proven {
			delete(t.all, b.Task)
		}
	case event.GoalStopped:
		if b.State == event.Complete && (len(t.all) > 0 || t.current != "" || !t.proven) {
			return fmt.Errorf("complete with %d tasks open, or unproven as a whole", len(t.all))
		}
	default:
		return t.seeEvidence(body)
	}
	return nil
}

func (t *tasks) adopt(c event.Contract) {
	if t.contract = c; c.Spec != nil && c.Spec.Tasks != nil {
		t.all, t.known = map[string]event.Task{}, map[string]bool{}
		t.read(event.TasksRead{Changed: c.Spec.Tasks})
	}
}

func (t *tasks) read(b event.TasksRead) {
	for _, task := range b.Changed {
		known := t.known[task.ID]
		switch t.known[task.ID] = true; {
		case b.Doubtful && known:
		case b.Doubtful:
			task.Criteria = []string{"the judge must accept what the agent set itself"}
			t.all[task.ID] = task
		case task.Done:
			delete(t.all, task.ID)
		default:
			t.all[task.ID] = task
		}
	}
	for id := range t.all {
		if !b.Doubtful && b.Order != nil && !slices.Contains(b.Order, id) {
			delete(t.all, id)
		}
	}
}

func (t *tasks) seeEvidence(body event.Body) error {
	if b, ok := body.(event.Merged); ok {
		t.conflicted = b.Conflict != ""
	}
	switch b := body.(type) {
	case event.Vetted:
		t.vetted = append(t.vetted, b.Command)
	case event.CheckStarted:
		owners := slices.Contains(t.contract.Checks, b.Check) && !slices.Contains(t.contract.Spec.Commands, b.Check.Command)
		runtimes := t.conflicted && strings.HasPrefix(b.Check.Command, "! git grep -n '^>>>>>>> refs/dogged/")
		if !owners && !runtimes && !slices.Contains(t.vetted, b.Check.Command) {
			return fmt.Errorf("the spec's check `%s` ran unreviewed", b.Check.Command)
		}
	case event.CheckEnded:
		t.passed[b.Check.Command] = b.Passed
		t.wasRed[b.Check.Command] = t.wasRed[b.Check.Command] || !b.Passed
	case event.ToolStarted, event.Merged, event.RolledBack:
		clear(t.passed)
		t.accepted = false
	case event.JudgeEnded:
		t.accepted = len(b.Findings) > 0 && !slices.ContainsFunc(b.Findings, func(f event.Finding) bool { return f.Verdict == event.Unmet })
	}
	return nil
}

func (t *tasks) verify() error {
	task := t.all[t.current]
	needed := slices.Clone(task.Checks)
	for _, check := range t.contract.Checks {
		if t.current == "" || !t.contract.Spec.AtEnd || !slices.Contains(t.contract.Spec.Commands, check.Command) {
			needed = append(needed, check.Command)
		}
	}
	for _, command := range needed {
		if !t.passed[command] {
			return fmt.Errorf("task %q is done, but `%s` has not passed since the files changed", t.current, command)
		}
	}
	ownWasRed := slices.ContainsFunc(task.Checks, func(command string) bool { return t.wasRed[command] })
	if t.current != "" && !t.accepted && (len(task.Criteria) > 0 || !ownWasRed) {
		return errors.New("a task is done without the judge that it needed")
	}
	return nil
}
