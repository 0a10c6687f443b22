package serve

import (
	"context"
	"sync/atomic"
	"time"
)

// idleLooks is how many times in a row a server must be seen idle before it exits.
const idleLooks = 4

// traffic follows a server's requests. A stream is a request that stays open.
type traffic struct{ open, changes atomic.Int64 }

func (t *traffic) observe(open int) {
	t.open.Store(int64(open))
	t.changes.Add(1)
}

// awaitIdle returns once there has been no request and no work for the period, or ctx ends.
func (t *traffic) awaitIdle(ctx context.Context, period time.Duration, quiet func(context.Context) bool) {
	tick := time.Tick(max(period/idleLooks, time.Millisecond))
	for looks := 0; looks < idleLooks; {
		changes := t.changes.Load()
		wasIdle := t.open.Load() == 0 && quiet(ctx)
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if looks++; !wasIdle || t.changes.Load() != changes {
			looks = 0
		}
	}
}
