// Package awake deals with a machine that sleeps: it measures time without the
// suspensions, and keeps the machine from dozing off while there is work.
package awake

import (
	"context"
	"sync"
	"time"
)

// A Watch looks at the clock every tick. A gap longer than longestGap means that
// the machine or the process was suspended, and counts as one tick. Monotonic
// clocks alone are not enough: they run on through Ctrl-Z and a frozen VM.
const (
	tick       = 250 * time.Millisecond
	longestGap = 2 * time.Second
)

// Watch measures the time for which the process was awake.
type Watch struct {
	now    func() time.Time
	limit  time.Duration
	expire func()

	mu      sync.Mutex
	timer   *time.Timer // nil once stopped
	looked  time.Time
	elapsed time.Duration
}

// Start starts a Watch that calls expire, once, when it reaches limit.
func Start(limit time.Duration, expire func()) *Watch {
	return start(time.Now, limit, expire)
}

func start(now func() time.Time, limit time.Duration, expire func()) *Watch {
	w := &Watch{now: now, limit: limit, expire: expire, looked: now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(min(tick, limit), w.onTick)
	return w
}

// Reset sets the time back to zero.
func (w *Watch) Reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.looked, w.elapsed = w.now(), 0
}

// Stop stops the Watch and returns its time.
func (w *Watch) Stop() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.look()
		w.timer.Stop()
		w.timer = nil
	}
	return w.elapsed
}

func (w *Watch) onTick() {
	if w.reachedLimit() {
		w.expire()
	}
}

func (w *Watch) reachedLimit() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer == nil {
		return false
	}
	w.look()
	if w.elapsed >= w.limit {
		return true
	}
	w.timer.Reset(min(tick, w.limit-w.elapsed))
	return false
}

func (w *Watch) look() {
	now := w.now()
	gap := now.Sub(w.looked)
	if gap > longestGap {
		gap = tick
	}
	w.looked, w.elapsed = now, w.elapsed+gap
}

// WithTimeout returns a context that ends with cause after limit of waking time.
// Calling stop releases it and returns the waking time that has passed.
func WithTimeout(parent context.Context, limit time.Duration, cause error) (ctx context.Context, stop func() time.Duration) {
	ctx, cancel := context.WithCancelCause(parent)
	w := Start(limit, func() { cancel(cause) })
	return ctx, func() time.Duration {
		defer cancel(nil)
		return w.Stop()
	}
}
