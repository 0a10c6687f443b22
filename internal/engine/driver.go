package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/tool/toolbox"
)

// Driver is the one holder of a session. It has no goroutine of its own between
// calls, and is not safe for concurrent use. After an error it can only be closed.
type Driver struct {
	*journal
	lease *store.Lease

	// These are opened when an action first needs them.
	computer computer.Computer
	tools    *toolbox.Box
	clients  map[string]model.Client

	// dayLeft is why the last reservation was refused, for the next one to heed.
	dayLeft *store.DailyLimitError
}

// Drive takes hold of a session, or fails with store.ErrDriven.
func (e *Engine) Drive(ctx context.Context, id string) (*Driver, error) {
	lease, err := e.Store.Acquire(ctx, id)
	if err != nil {
		return nil, err
	}
	j, err := e.loadJournal(ctx, id)
	if err == nil {
		j.epoch = lease.Epoch
		err = j.loadHistory(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, lease.Release())
	}
	return &Driver{journal: j, lease: lease, clients: map[string]model.Client{}}, nil
}

// Close ends the session's processes and lets go of it.
func (d *Driver) Close() (err error) {
	if d.computer != nil {
		err = d.computer.Close()
	}
	return errors.Join(err, d.lease.Release())
}

// State is the session as the driver last saw it. It must not be changed.
func (d *Driver) State() *session.State { return d.state }

// Advance acts until the session has nothing to do, and returns when it next
// will: the zero time means when a command arrives. If ctx ends, the step under
// way is stopped and recorded, the goal stays active, and the cause is returned.
func (d *Driver) Advance(ctx context.Context) (wake time.Time, err error) {
	return d.advanceWhile(ctx, func() bool { return true })
}

// Settle tidies up after a goal that is no longer active, and starts no work.
func (d *Driver) Settle(ctx context.Context) error {
	_, err := d.advanceWhile(ctx, func() bool { return d.state.Goal != nil && d.state.Goal.State != event.Active })
	return err
}

func (d *Driver) advanceWhile(ctx context.Context, wanted func() bool) (time.Time, error) {
	if err := d.CatchUp(ctx); err != nil {
		return time.Time{}, err
	}
	for {
		var action session.Action = session.Idle{}
		if ctx.Err() == nil && wanted() {
			action = d.state.Next(d.engine.Now())
		}
		err := d.perform(ctx, action)
		if errors.Is(err, errRethink) {
			continue
		}
		if err != nil && !errors.Is(err, context.Cause(ctx)) {
			return time.Time{}, err
		}
		if idle, ok := action.(session.Idle); ok {
			return idle.Until, context.Cause(ctx)
		}
	}
}

func (d *Driver) perform(ctx context.Context, action session.Action) error {
	switch a := action.(type) {
	case session.Idle:
		return d.commit(ctx)
	case session.Record:
		d.decide(event.Runtime, a.Events...)
	case session.StartRound:
		d.decide(event.Runtime, prompt.Round(d.state))
	case session.Tell:
		d.decide(event.Runtime, prompt.Notice(d.state, a.Notice))
	case session.Compact:
		d.decide(event.Runtime, prompt.Compaction(d.state, d.history, a.Summary))
	case session.HandOff:
		d.handOff(a)
	case session.Recover:
		return d.recover(ctx, a)
	case session.CallModel:
		return d.callModel(ctx, a)
	case session.RunTools:
		return d.runTools(ctx, a)
	case session.RunCheck:
		return d.runCheck(ctx, a)
	case session.Snapshot:
		return d.snapshot(ctx, a)
	case session.StartJudge:
		return d.startJudge(ctx, a)
	case session.RunJudge:
		return d.runJudge(ctx, a)
	default:
		return fmt.Errorf("the engine cannot perform a %T", action)
	}
	return nil
}

func (d *Driver) handOff(a session.HandOff) {
	if a.Text == "" {
		a.Text = prompt.HandOffFromLog(d.state.Goal)
	}
	d.decide(event.Runtime, event.GoalStopped{State: event.Spent, Reason: a.Reason, Summary: a.Text})
}

func (d *Driver) recover(ctx context.Context, a session.Recover) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	d.decide(event.Runtime, a.Events...)
	return nil
}

// openComputer also ends whatever an earlier driver left running, before
// anything is told or rerun.
func (d *Driver) openComputer(ctx context.Context) error {
	if d.computer != nil {
		return nil
	}
	c, err := d.engine.OpenComputer(d.state.SessionCreated)
	if err != nil {
		return err
	}
	d.computer = c
	if d.lease.Epoch == 1 {
		return nil
	}
	return c.EndLeftovers(ctx)
}
