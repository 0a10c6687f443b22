package session

import (
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
)

// flakyPasses is how many times running a flaky check must pass.
const flakyPasses = 3

// Check is a check and its results so far.
type Check struct {
	event.Check
	Last          *event.CheckEnded
	Due           bool // it must run before anything is concluded
	FailedAtStart bool
	AddedLater    bool     // it first ran after the work had begun
	History       []Sample // of a metric

	// Flaky means that it once flipped with no file changed.
	Flaky        bool
	FilesChanged bool // since its last run
	Passes       int  // in a row, since it fell due

	PrintedBefore string   // the fingerprint of its output when the round began
	ValueBefore   *float64 // of a metric, likewise
	SameBefore    int      // rounds in a row before this one that ended with that output
}

// Sample is a metric's value after a round. Round 0 is the baseline.
type Sample struct {
	Round int     `json:"round"`
	Value float64 `json:"value"`
}

// Passed reports whether the check passes on the workspace as it is now.
func (c *Check) Passed() bool { return !c.Due && c.Last != nil && c.Last.Passed }

func (c Check) unreadable() bool { return c.Last != nil && c.Last.Unreadable }

func (c *Check) record(run event.CheckEnded, round int) {
	if c.Last == nil {
		c.FailedAtStart, c.AddedLater = !run.Passed, round > 0
	} else if c.Last.Passed != run.Passed && !c.FilesChanged {
		c.Flaky = true
	}
	c.Last, c.FilesChanged = &run, false
	if run.Passed {
		c.Passes++
	}
	c.Due = run.Passed && c.Flaky && c.Passes < flakyPasses
	if run.Reading != nil {
		c.History = slices.DeleteFunc(c.History, func(s Sample) bool { return s.Round == round })
		c.History = append(c.History, Sample{Round: round, Value: run.Reading.Value})
	}
}

// adopt makes contract the goal's. Checks that it keeps retain their history.
func (g *Goal) adopt(contract event.Contract) {
	g.Contract = contract
	g.adoptSpec()
	g.aim()
}

// aim brings the checks in line with Aim, which the model is then to be shown.
func (g *Goal) aim() {
	aimed := g.Aim().Checks
	checks := make([]Check, len(aimed))
	for i, spec := range aimed {
		checks[i] = Check{Check: spec, Due: true}
		if known := g.check(spec); known != nil {
			checks[i] = *known
		}
	}
	g.Checks, g.Announced = checks, false
}

func (g *Goal) check(spec event.Check) *Check {
	for i := range g.Checks {
		if g.Checks[i].Check == spec {
			return &g.Checks[i]
		}
	}
	return nil
}

func (g *Goal) makeChecksDue() {
	for i := range g.Checks {
		g.Checks[i].Due, g.Checks[i].Passes = true, 0
	}
}

func (g *Goal) dueCheck() *Check {
	if i := slices.IndexFunc(g.Checks, func(c Check) bool { return c.Due }); i >= 0 {
		return &g.Checks[i]
	}
	return nil
}

func (g *Goal) checksPass() bool {
	return !slices.ContainsFunc(g.Checks, func(c Check) bool { return !c.Passed() })
}

// Meets reports whether a metric's value is on target.
func Meets(c event.Check, value float64) bool {
	switch c.Op {
	case ">=":
		return value >= c.Target
	case ">":
		return value > c.Target
	case "<=":
		return value <= c.Target
	case "<":
		return value < c.Target
	default:
		return value == c.Target
	}
}

// Failure says in a few words why a run of a check failed.
func Failure(run event.CheckEnded) string {
	switch {
	case run.Problem != "":
		return run.Problem
	case run.ExitCode == 0 && run.Reading != nil:
		return fmt.Sprintf("the value is %v, and must be %s %v", run.Reading.Value, run.Check.Op, run.Check.Target)
	default:
		return fmt.Sprintf("exit status %d", run.ExitCode)
	}
}
