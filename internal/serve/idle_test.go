package serve

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestIdlePeriodStartsAfterTheLastActivity(t *testing.T) {
	const period = 8 * time.Minute
	for name, test := range map[string]struct{ requestAt, requestFor, workFor, lastActive time.Duration }{
		"a request at the start": {},
		"a late request":         {requestAt: 7 * time.Minute, lastActive: 7 * time.Minute},
		"an open stream":         {requestFor: 61 * time.Minute, lastActive: 61 * time.Minute},
		"work or a timer":        {workFor: 61 * time.Minute, lastActive: 61 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var traffic traffic
				start := time.Now()
				time.AfterFunc(test.requestAt, func() {
					traffic.observe(1)
					time.AfterFunc(test.requestFor, func() { traffic.observe(0) })
				})

				traffic.awaitIdle(t.Context(), period, func(context.Context) bool { return time.Since(start) >= test.workFor })
				if idle := time.Since(start) - test.lastActive; idle < period || idle > period+period/idleLooks {
					t.Errorf("exited after %v idle, want %v", idle, period)
				}
			})
		})
	}
}
