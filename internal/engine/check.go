package engine

import (
	"context"
	"path/filepath"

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
	ended := contract.Run(ctx, d.computer, a.Check, contract.RunOptions{
		Timeout: d.state.Goal.Contract.CheckTimeout,
		Room:    a.Room,
		SaveAs:  filepath.Join(d.engine.Store.OutputDir(d.state.ID), d.outputID()),
	})
	ended.Took = end()
	d.fact(event.Runtime, ended)
	return nil
}
