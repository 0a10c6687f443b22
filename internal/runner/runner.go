// Package runner decides when sessions are advanced, in this process: one in the
// foreground with Run, or all of a server's with a Host.
package runner

import (
	"context"
	"errors"
	"time"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/session"
)

// longestNap bounds a sleep, because timers stand still while the machine is
// suspended and a wake time is by the wall clock.
const longestNap = 30 * time.Second

// Run advances a session, sleeping through its timed waits, until only a person
// can move it on or ctx ends.
func Run(ctx context.Context, e *engine.Engine, d *engine.Driver) error {
	for {
		release := awake.Hold()
		wake, err := d.Advance(ctx)
		release()
		if err != nil || wake.Never() {
			return err
		}
		if err := sleep(ctx, e, d.State(), wake); err != nil {
			return err
		}
	}
}

// sleep returns when the session is due, or a command arrives.
func sleep(ctx context.Context, e *engine.Engine, s *session.State, wake engine.Wake) error {
	for !wake.Due(e.Now()) && ctx.Err() == nil {
		longest := min(wake.At.Sub(e.Now()), longestNap)
		if wake.Stirred != nil {
			longest = lookEvery
		}
		nap, cancel := context.WithTimeout(ctx, longest)
		err := e.Store.Await(nap, s.ID, s.Seq)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	return context.Cause(ctx)
}
