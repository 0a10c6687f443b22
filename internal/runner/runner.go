// Package runner decides when a session is advanced, in this process.
package runner

import (
	"context"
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
		if err != nil || wake.IsZero() {
			return err
		}
		if err := sleep(ctx, e, d.State(), wake); err != nil {
			return err
		}
	}
}

// sleep returns early if a command arrives.
func sleep(ctx context.Context, e *engine.Engine, s *session.State, wake time.Time) error {
	nap, cancel := context.WithTimeout(ctx, min(wake.Sub(e.Now()), longestNap))
	defer cancel()
	if err := e.Store.Await(nap, s.ID, s.Seq); nap.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}
