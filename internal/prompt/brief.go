package prompt

import (
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
)

// JudgeBrief is the contract of the judge of s's claim. Patch is the agent's changes.
func JudgeBrief(s *session.State, patch string) event.Contract {
	g := s.Goal
	criteria := session.Criteria(g.Aim())
	var w writer
	w.para("Judge the work against these criteria.")
	for i, criterion := range criteria {
		w.para("%d. %s", i+1, criterion)
	}
	if g.Task() != nil {
		w.para("It is one task toward a larger goal, whose other parts are not to be judged:")
		w.block("goal", output.Clip(g.Contract.Objective, s.Room()/8))
	}
	for _, c := range g.Checks {
		before := "It passed before the work too, so it shows only that nothing broke."
		switch {
		case c.AddedLater && g.Task() == nil:
			before = "It was added after the work had begun."
		case g.Task() != nil && slices.Contains(g.Contract.Checks, c.Check):
			before = "Every task must pass it, so it shows little of this one."
		case c.FailedAtStart:
			before = "It failed before the work."
		}
		w.para("The runtime ran `%s`, which passes%s. %s", c.Command, value(c), before)
	}
	var tests []string
	for _, f := range g.Files.Changes.Tests {
		tests = append(tests, f.Path+" ("+f.Note+")")
	}
	w.list("The agent touched these tests or their configuration:", tests)
	w.para("The agent claims:")
	w.block("claim", output.Clip(g.Claim.Summary, s.Room()/4))
	if patch == "" {
		w.para("It changed no file.")
	} else {
		w.para("Its changes:")
		w.block("diff", patch)
	}
	return event.Contract{Objective: w.String(), Criteria: criteria, Attachments: g.Contract.Attachments}
}
