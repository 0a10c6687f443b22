package session

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

const (
	firstBackOff   = 500 * time.Millisecond
	longestBackOff = 5 * time.Minute
	longestOutage  = 48 * time.Hour
	// triesPerModel is how often a model fails before the other one is tried.
	triesPerModel = 3
	// triesToConnect gives an address that has never answered about a minute. It
	// is more likely mistyped than down.
	triesToConnect = 8
)

// Service is how the model's service has been behaving.
type Service struct {
	Answered       bool // some call has succeeded
	OnFallback     bool
	OtherAbandoned bool // the model not in use needs a person first

	Failure      *event.CallFailed // the latest, until it has been acted on
	Failures     int               // in a row
	FailingSince time.Time
}

func (v *Service) answer() {
	v.Answered, v.Failures = true, 0
}

func (v *Service) fail(failure event.CallFailed, at time.Time) {
	if v.Failures == 0 || failure.Fault == model.Quota {
		v.FailingSince = at.Add(failure.RetryAfter)
	}
	v.Failure = &failure
	v.Failures++
}

func (v *Service) change(b event.ModelChanged) {
	v.OnFallback, v.OtherAbandoned, v.Failure = b.Fallback, b.Abandoned, nil
}

func (v *Service) forgive() {
	v.Failure, v.Failures, v.OtherAbandoned = nil, 0, false
}

// afterFailure answers a failed call: with the other model, a wait, or a block.
func (s *State) afterFailure(now time.Time) Action {
	v, f := s.Service, s.Service.Failure
	switch {
	case s.shouldSwitch():
		other := s.Settings.Model
		if !v.OnFallback {
			other = *s.Settings.Fallback
		}
		return record(event.ModelChanged{Model: other.ID(), Fallback: !v.OnFallback, Reason: f.Error, Abandoned: !passes(f.Fault)})
	case f.Fault == model.Overflow:
		return s.block("the goal or the message alone does not fit the model's window; shorten it or its attachments, or choose a larger model: " + f.Error)
	case !passes(f.Fault):
		return s.block(f.Error)
	case f.Fault == model.Unreachable && !v.Answered && v.Failures >= triesToConnect:
		return s.block("the model has never answered; check its address: " + f.Error)
	case now.Sub(v.FailingSince) > longestOutage:
		return s.block(fmt.Sprintf("the model has been failing for %.0f hours: %s", longestOutage.Hours(), f.Error))
	}
	wait := event.Waiting{For: event.ForRetry, Reason: f.Error, Until: now.Add(max(f.RetryAfter, s.backOff()))}
	if f.Fault == model.Quota {
		wait.For = event.ForQuota
	}
	return record(wait)
}

// passes reports whether a fault may go away by itself.
func passes(f model.Fault) bool {
	return f == model.Transient || f == model.Unreachable || f == model.Quota
}

func (s *State) shouldSwitch() bool {
	v := s.Service
	if s.Settings.Fallback == nil || v.OtherAbandoned {
		return false
	}
	switch v.Failure.Fault {
	case model.Transient, model.Unreachable:
		return v.Failures%triesPerModel == 0
	case model.Quota:
		return !v.OnFallback
	case model.NoCredit:
		return true
	default:
		// A mistake in the main model's set-up is for the person to hear of at once.
		return v.OnFallback
	}
}

// backOff doubles with each failure. It is shortened by up to a quarter, by the
// session's name, so that sessions that failed together do not retry together.
func (s *State) backOff() time.Duration {
	wait := min(firstBackOff<<min(s.Service.Failures-1, 20), longestBackOff)
	hash := fnv.New32a()
	hash.Write([]byte(s.ID))
	return wait - wait/400*time.Duration(hash.Sum32()%100)
}
