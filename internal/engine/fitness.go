package engine

import (
	"context"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/fitness"
)

// assess only reads, so it records no intent.
func (d *Driver) assess(ctx context.Context) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	g, a := d.state.Goal, d.state.Assessment
	if g.Rounds == 0 && a.FirstRuns == nil {
		if again := fitness.WorthRerunning(d.computer, g.Checks); again != nil {
			d.decide(event.Runtime, event.ChecksDoubted{Checks: again})
			return nil
		}
	}
	tasks := make([]event.Task, len(g.Tasks.List))
	for i, t := range g.Tasks.List {
		tasks[i] = t.Task
	}
	facts := fitness.Read(d.computer, g.Contract, tasks, g.Limits, d.state.Settings)
	facts.Trial = &fitness.Trial{Checks: g.Checks, FirstRuns: a.FirstRuns}
	if facts.Trial.Unheld, facts.Trial.SnapshotFailure = d.workspace().Unheld(ctx, facts.Paths()); ctx.Err() != nil {
		return ctx.Err()
	}
	if verdict := facts.Verdict(a.Opinion); !a.Wanted && fitness.OpinionMatters(verdict) {
		d.decide(event.Runtime, event.OpinionWanted{})
	} else {
		d.decide(event.Runtime, event.Assessed{Fitness: verdict})
	}
	return nil
}
