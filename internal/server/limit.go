package server

import (
	"sync"

	"golang.org/x/time/rate"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// limits are there to stop a runaway client. Real use stays far below them.
type limits struct {
	requests, failures         rate.Limit // a second: for each person, and for all strangers together
	requestBurst, failureBurst int
	streams                    int // event streams and downloads that one person may have open
}

var defaultLimits = limits{requests: 1000, requestBurst: 5000, failures: 10, failureBurst: 100, streams: 1024}

// limiter refuses at once; it never makes a request wait. It keeps nothing for
// strangers, so they cannot make it grow.
type limiter struct {
	limits   limits
	failures *rate.Limiter

	mu       sync.Mutex
	requests map[event.Person]*rate.Limiter
	streams  map[event.Person]int
}

func newLimiter(l limits) *limiter {
	return &limiter{
		limits:   l,
		failures: rate.NewLimiter(l.failures, l.failureBurst),
		requests: map[event.Person]*rate.Limiter{},
		streams:  map[event.Person]int{},
	}
}

func (l *limiter) allowFailure() bool { return l.failures.Allow() }

func (l *limiter) allowRequest(p event.Person) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.requests[p] == nil {
		l.requests[p] = rate.NewLimiter(l.limits.requests, l.limits.requestBurst)
	}
	return l.requests[p].Allow()
}

// openStream must be paired with closeStream if it succeeds.
func (l *limiter) openStream(p event.Person) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams[p] >= l.limits.streams {
		return refuse(api.TooMany, "you have %d streams and downloads open, which is the limit: close one first", l.streams[p])
	}
	l.streams[p]++
	return nil
}

func (l *limiter) closeStream(p event.Person) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams[p]--
}
