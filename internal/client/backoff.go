package client

import (
	"context"
	"time"
)

const (
	firstPause   = 25 * time.Millisecond
	longestPause = time.Second
)

// backoff spaces out attempts. The zero value is ready for use.
type backoff struct{ last time.Duration }

// wait pauses for twice as long as before. It reports false if ctx ended first.
func (b *backoff) wait(ctx context.Context) bool {
	b.last = min(max(2*b.last, firstPause), longestPause)
	select {
	case <-ctx.Done():
		return false
	case <-time.After(b.last):
		return true
	}
}
