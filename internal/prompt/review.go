package prompt

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
)

// ReviewSystem is the system prompt of the reviewing model.
//
//go:embed review.md
var ReviewSystem string

// Review writes the prompt that asks for a verdict on the turn's command, given the
// owner's standing rules. With ReviewSystem it is at most room bytes. It holds no
// tool output and none of the agent's words, so neither can argue with the reviewer.
func Review(s *session.State, standing []string, room int) string {
	var last writer
	last.para("The command:")
	last.block("command", s.Reviewing().Command)
	room -= len(ReviewSystem) + last.b.Len() + len("\n\n")

	var w writer
	w.para("The workspace is %s. %s", s.Dir, isolation(s.Settings.Computer))
	rules := slices.Concat(standing, s.StandingRules())
	if s.ForGoal() {
		rules = append(rules, s.Goal.Contract.Constraints...)
	}
	if len(rules) > 0 {
		w.para("The owner's standing rules:")
		w.block("rules", output.Clip(strings.Join(rules, "\n"), room/3))
	}
	if s.ForGoal() {
		w.para("The owner's goal:")
		w.block("goal", output.Clip(goalInBrief(s.Goal.Contract), room/4))
	}
	if s.Turn == nil {
		w.para("The command is a check, from a task file that anyone could have written. A check should only test the work.")
	}
	if s.Job != nil {
		w.para("The owner's task for each run of this job:")
		w.block("task", output.Clip(s.Job.Task, room/4))
	}
	if said := s.Trust.Requests; len(said) > 0 {
		w.para("What the owner has said lately, oldest first:")
		w.block("messages", output.Clip(strings.Join(said, "\n---\n"), room/3))
	}
	return output.Clip(w.String(), max(0, room)) + "\n\n" + last.String()
}

func isolation(computer string) string {
	if computer == event.Host {
		return "Commands run as the owner, with all their files, keys and network."
	}
	return "Commands run isolated: they can change the workspace, and reach only allowed hosts."
}

func goalInBrief(c event.Contract) string {
	lines := []string{c.Objective}
	for _, check := range c.Checks {
		if c.Spec == nil || !slices.Contains(c.Spec.Commands, check.Command) { // which the owner did not give
			lines = append(lines, "Its check: "+check.Command)
		}
	}
	return strings.Join(lines, "\n")
}
