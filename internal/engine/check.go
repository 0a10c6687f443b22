package engine

import (
	"context"
	"path/filepath"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

func (d *Driver) runCheck(ctx context.Context, a session.RunCheck) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	d.decide(event.Runtime, event.CheckStarted{Check: a.Check})
	if err := d.commit(ctx); err != nil {
		return err
	}
	ctx, end := d.beginStep(ctx, a, a.Time)
	d.spec.acted = true
	ended := contract.Run(ctx, d.computer, a.Check, contract.RunOptions{
		Timeout: d.state.Goal.Contract.CheckTimeout,
		Room:    a.Room,
		SaveAs:  d.outputPath(),
	})
	note, refused := d.explain(ended.Output, !ended.Passed)
	ended.Took, ended.Output, ended.Refused = end(), ended.Output+note, refused
	d.fact(event.Runtime, ended)
	return nil
}

// Bounds of a set-up command, which may download a great deal.
const (
	setupTimeout = time.Hour
	setupRoom    = 2000
)

func (d *Driver) runSetup(ctx context.Context, a session.RunSetup) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	d.decide(event.Runtime, event.SetupStarted{Command: a.Command})
	if err := d.commit(ctx); err != nil {
		return err
	}
	ctx, end := d.beginStep(ctx, a, a.Time)
	d.spec.acted = true
	run := contract.Run(ctx, d.computer, event.Check{Command: a.Command}, contract.RunOptions{
		Timeout: setupTimeout, Room: setupRoom, SaveAs: d.outputPath(), KeepProcesses: true,
	})
	if p := d.state.Goal.Preparation; run.Passed && p.Done+1 == len(p.Commands) {
		// Admitting the goal left this open, since the set-up might install them.
		if err := needPrograms(ctx, d.computer, d.state.Goal.Contract); err != nil {
			run.Passed, run.Stopped, run.Problem = false, ctx.Err() != nil, err.Error()
		}
	}
	note, refused := d.explain(run.Output, !run.Passed)
	ran := event.SetupRan{Command: a.Command, Stopped: run.Stopped, Output: run.Output + note, Refused: refused, Took: end()}
	if !run.Passed {
		ran.Failure = session.Failure(run)
	}
	d.fact(event.Runtime, ran)
	return nil
}

func needPrograms(ctx context.Context, c computer.Computer, goal event.Contract) error {
	programs, err := contract.Complete(c, &goal)
	if err != nil {
		return err
	}
	return contract.NeedPrograms(ctx, c, programs)
}

func (d *Driver) outputPath() string {
	return filepath.Join(d.engine.Store.OutputDir(d.state.ID), d.outputID())
}
