package engine

import (
	"context"
	"errors"
	"time"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/session"
)

// Why a step is stopped. The model reads these.
var (
	errInterrupted = errors.New("the person stopped the work")
	errOutOfTime   = errors.New("the goal's time ran out")
)

// watchAfter spares quick steps the cost of being watched.
const watchAfter = 20 * time.Millisecond

// beginStep returns the context for a step whose intent is committed. It ends
// after limit of waking time, or when someone appends an event that interrupts.
// Calling end releases it and returns the time that the step took.
func (d *Driver) beginStep(ctx context.Context, limit time.Duration) (_ context.Context, end func() time.Duration) {
	ctx, interrupt := context.WithCancelCause(ctx)
	id, seq := d.state.ID, d.state.Seq
	watch := time.AfterFunc(watchAfter, func() { d.engine.watch(ctx, id, seq, interrupt) })
	timed, stop := awake.WithTimeout(ctx, limit, errOutOfTime)
	return timed, func() time.Duration {
		watch.Stop()
		interrupt(nil)
		return stop()
	}
}

// watch follows a log from seq until ctx ends. It gives up on an error, which
// the step's own commit will meet and report.
func (e *Engine) watch(ctx context.Context, id string, seq int64, interrupt context.CancelCauseFunc) {
	for e.Store.Await(ctx, id, seq) == nil {
		for next, err := range e.Store.Events(ctx, id, seq) {
			if err != nil {
				return
			}
			if seq = next.Seq; session.Interrupts(next.Body) {
				interrupt(errInterrupted)
			}
		}
	}
}
