package engine

import (
	"context"
	"errors"
	"time"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
)

// Why a step is stopped. The model reads these.
var (
	errInterrupted = errors.New("the person stopped the work")
	errOutOfTime   = errors.New("the goal's time ran out")
	// ErrShutDown is the cause with which a runner ends Advance.
	ErrShutDown = errors.New("the runtime was shut down")
)

const (
	// watchAfter spares quick steps the cost of being watched.
	watchAfter = 20 * time.Millisecond
	// yieldAfter lets a command that is nearly done finish in the foreground.
	yieldAfter = 500 * time.Millisecond
	// beatEvery is how closely the moment of a crash is known afterwards.
	beatEvery = 250 * time.Millisecond
)

// beginStep returns the context for a step whose intent is committed. It ends
// after limit of waking time, or when someone appends an event that interrupts.
// Calling end releases it and returns the time that the step took.
func (d *Driver) beginStep(ctx context.Context, action session.Action, limit time.Duration) (_ context.Context, end func() time.Duration) {
	ctx, interrupt := context.WithCancelCause(ctx)
	id, seq, forGoal := d.state.ID, d.state.Seq, d.state.ForGoal()
	watch := time.AfterFunc(watchAfter, func() {
		if _, writes := action.(session.RunTools); writes {
			go d.beat(ctx)
		}
		// An error is left for the step's own commit to meet and report.
		for e, err := range d.engine.Store.Follow(ctx, id, seq) {
			if err != nil {
				return
			}
			switch session.Interrupts(e.Body, action, forGoal) {
			case session.Halt:
				interrupt(errInterrupted)
			case session.Yield:
				time.AfterFunc(yieldAfter, func() { interrupt(tool.ErrYield) })
			}
		}
	})
	timed, stop := awake.WithTimeout(ctx, limit, errOutOfTime)
	return timed, func() time.Duration {
		watch.Stop()
		interrupt(nil)
		return stop()
	}
}

func (d *Driver) beat(ctx context.Context) {
	ticker := time.NewTicker(beatEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			d.lease.Beat()
		}
	}
}
