package session_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// tasksIn reads tasks such as "a,b<a,c:own,d+": b needs a, c has a check of its own, and d is ticked.
func tasksIn(text string) (tasks []event.Task) {
	for word := range strings.SplitSeq(text, ",") {
		word, done := strings.CutSuffix(word, "+")
		word, check, _ := strings.Cut(word, ":")
		id, needs, _ := strings.Cut(word, "<")
		tasks = append(tasks, event.Task{ID: id, Title: id, Done: done, Checks: strings.Fields(check), DependsOn: strings.Fields(needs)})
	}
	return tasks
}

func withSpec(c event.Contract, o map[string]string) event.Contract {
	_, c.Fresh = o["fresh"]
	if _, c.Rollback = o["rollback"]; c.Rollback {
		c.Checks = append(c.Checks, event.Check{Command: "count", Op: ">=", Target: 75})
	}
	if _, prose := o["prose"]; prose {
		c.Spec = &event.Spec{Path: "idea.prd.json", Prose: true}
	}
	if o["tasks"] != "" {
		c.Spec = &event.Spec{Tasks: tasksIn(o["tasks"]), Branch: o["branch"], Parallel: number(o["parallel"]), Commands: strings.Fields(o["final"]), AtEnd: true}
		for _, command := range c.Spec.Commands {
			c.Checks = append(c.Checks, event.Check{Command: command})
		}
	}
	return c
}

// editSpec saves the spec with these tasks.
func (s *sim) editSpec(tasks string, byAgent bool) {
	if g := s.state.Goal; g != nil && g.Contract.Spec.Listed() && s.state.Call == nil {
		if edit, isNews := g.Tasks.List.Edit(tasksIn(tasks), byAgent); isNews {
			s.append(edit)
		}
	}
}

// performForTasks reports whether the action was one about tasks.
func (s *sim) performForTasks(action session.Action) bool {
	switch a := action.(type) {
	case session.VetCheck:
		x := session.Screening{Command: a.Command, Denied: cmp.Or(s.newRule, map[string]string{"rm": "rm *"}[a.Command])}
		if a.Command != "make" {
			x.Skip = "read-only"
		}
		events, run := s.state.Screen(x)
		if s.append(events...); run {
			s.append(event.Vetted(a))
		}
	case session.Branch:
		s.append(event.Branched{Branch: a.Name})
	case session.Merge:
		s.changeFiles()
		s.append(event.Merged{Conflict: s.conflict})
	case session.RollBack:
		s.changeFiles()
		s.append(event.RolledBack{Reason: a.Reason})
	case session.FinishTask:
		s.append(event.TaskEnded{Task: s.state.Goal.Tasks.Current.ID})
	default:
		return false
	}
	return true
}

func (s *sim) changeFiles() {
	s.append(event.Snapshotted{ID: fmt.Sprint("files", s.files), Goal: s.state.Goal.ID, Moment: event.BeforeWork})
	s.files++
}

func (s *sim) listTasks() string {
	var names []string
	for _, t := range s.state.Goal.Tasks.List {
		marks := map[string]bool{"done": t.Done, "aside": t.Aside != "", "forged": t.Forged}
		words := slices.DeleteFunc([]string{"done", "aside", "forged"}, func(mark string) bool { return !marks[mark] })
		names = append(names, strings.Join(slices.Concat([]string{t.ID}, t.Checks, words), " "))
	}
	return strings.Join(names, ", ")
}

func describeTasks(body event.Body) string {
	switch b := body.(type) {
	case event.Branched:
		return "on the branch " + b.Branch
	case event.TaskStarted:
		return "TASK " + b.Title
	case event.Merged:
		return strings.TrimSpace("merged " + b.Conflict)
	case event.TaskEnding:
		if b.Stuck != "" {
			return "set aside: " + b.Stuck
		}
		return "proven, " + string(b.Proof)
	case event.Restarted:
		return "restarted: " + b.Reason
	case event.RolledBack:
		return "rolled back: " + b.Reason
	default:
		return describeJob(body)
	}
}
