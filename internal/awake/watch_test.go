package awake

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// pass lets time go by on the fake clock.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestWatchExpiresOnceAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 10*time.Second + time.Millisecond
		var expired atomic.Int32
		w := Start(limit, func() { expired.Add(1) })
		defer w.Stop()

		pass(limit / 2)
		w.Reset()
		pass(limit - 1)
		if expired.Load() != 0 {
			t.Error("expired early")
		}
		pass(1)
		if expired.Load() != 1 {
			t.Error("did not expire at the limit")
		}
		pass(time.Minute)
		if expired.Load() != 1 {
			t.Error("expired again")
		}
	})
}

func TestStoppedWatchKeepsItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ran = 1100 * time.Millisecond
		w := Start(2*time.Second, func() { t.Error("expired after Stop") })
		pass(ran)
		first := w.Stop()
		pass(time.Minute)
		if second := w.Stop(); first != ran || second != ran {
			t.Errorf("Stop = %v and then %v, want %v", first, second, ran)
		}
	})
}

func TestSuspensionIsNotCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slept atomic.Int64
		now := func() time.Time { return time.Now().Add(time.Duration(slept.Load())) }
		w := start(now, time.Minute, func() { t.Error("expired in its sleep") })

		pass(time.Second)
		slept.Add(int64(8 * time.Hour))
		pass(time.Second)
		if got := w.Stop(); got != 2*time.Second {
			t.Errorf("Stop = %v, want 2s", got)
		}
	})
}

func TestWithTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tooSlow := errors.New("too slow")
		ctx, stop := WithTimeout(t.Context(), time.Minute, tooSlow)
		<-ctx.Done()
		if took, cause := stop(), context.Cause(ctx); took != time.Minute || !errors.Is(cause, tooSlow) {
			t.Errorf("ended after %v with %v", took, cause)
		}

		ctx, stop = WithTimeout(t.Context(), time.Minute, tooSlow)
		pass(time.Second)
		if took, cause := stop(), context.Cause(ctx); took != time.Second || !errors.Is(cause, context.Canceled) {
			t.Errorf("stopped after %v with %v", took, cause)
		}
	})
}
