package session

import (
	"math"
	"time"

	"github.com/dogged/dogged/internal/event"
)

const (
	// worthWarming is the shortest history, in tokens, whose reading a person would notice.
	worthWarming = 8000
	// warmUpShare bounds what a warm-up adds to the bill. It makes the write that the
	// message would have made, and the message then pays for a read as well.
	warmUpShare = 0.1
	// warmUpOutput is the least allowance that services take. None of it is used.
	warmUpOutput = 16
	warmUpTime   = 2 * time.Minute
	// typingFor is how long a message is taken to be on its way.
	typingFor = time.Minute
)

// Typing says that the owner has begun a message. It gives no event unless a warm-up should follow.
type Typing struct{ Now time.Time }

func (c Typing) decide(s *State, _ event.Person) ([]event.Body, error) {
	if s.Cache.Tried || s.Cache.Warm(c.Now) || !s.Hosted || !s.warmUpPays() || !s.awaitsMessage(c.Now) {
		return nil, nil
	}
	if _, fits := s.warmUpCall(c.Now); !fits {
		return nil, nil
	}
	return []event.Body{event.Typed{}}, nil
}

func (s *State) warmUpPays() bool {
	m, c := s.Model(), &s.Context
	cheap := m.Price != nil && m.Price.CacheRead <= warmUpShare*m.Price.CacheWrite
	aboutToGo := s.windowFull() || s.mustScrub() || c.Asked != nil
	return m.Cache.Prewarm && cheap && c.Inputs > 0 && c.Likely() >= worthWarming && !aboutToGo
}

// awaitsMessage reports whether the session is at rest, with a history that can be
// sent and a service that has not asked to be left alone.
func (s *State) awaitsMessage(now time.Time) bool {
	_, idle := s.Next(now).(Idle)
	return idle && len(s.Children.Running) == 0 && (s.Turn == nil || len(s.Turn.Pending) == 0) && (s.Wait == nil || s.Asleep())
}

// warmUpCall fits only if the funds would cover the message's call as well. A limit
// in tokens would count the history twice.
func (s *State) warmUpCall(now time.Time) (call CallModel, fits bool) {
	limits, spend := s.Settings.Limits, s.Errand
	if s.warmsForGoal() {
		limits, spend = s.Goal.Limits, s.Goal.Spend
	}
	half := funds{usd: math.MaxInt64}
	if limits.USD > 0 {
		half.usd = (limits.USD - spend.USD) / 2
	}
	call = CallModel{Purpose: event.WarmUp, Model: s.Model(), Input: s.Context.Worst(), MaxOutput: warmUpOutput, Time: warmUpTime}
	call = s.lengthen(call, half, now)
	return call, limits.Tokens == 0 && call.Worst().USD <= half.usd
}

func (s *State) warmsForGoal() bool { return s.goalRuns() && s.ForGoal() }

// warmUp answers Typed. Any later event would have withdrawn that, so only the time has changed.
func (s *State) warmUp(now time.Time) Action {
	call, fits := s.warmUpCall(now)
	if !fits || now.Sub(s.Cache.Typed) > typingFor {
		return record(event.WarmUpSkipped{Reason: "it came too late"})
	}
	return call
}

// WarmingUp reports whether a warm-up, which is not work, is all that the session is doing.
func (s *State) WarmingUp() bool {
	return !s.Cache.Typed.IsZero() || s.Call != nil && s.Call.Purpose == event.WarmUp && s.Cache.Undisturbed
}

// applyToWarmUp reports whether an event is part of a warm-up. Those cost money and
// fill the cache, and change nothing else: not a sleep, a failure or State.Updated.
func (s *State) applyToWarmUp(e event.Event) bool {
	c, open := &s.Cache, s.Call != nil && s.Call.Purpose == event.WarmUp
	c.Typed = time.Time{}
	switch b := e.Body.(type) {
	case event.Typed:
		c.Typed, c.Tried = e.Time, true
		return true
	case event.WarmUpSkipped, event.CacheMissed:
		return true
	case event.CallStarted:
		if b.Purpose != event.WarmUp {
			return false
		}
		s.Call, c.Undisturbed = &Call{Purpose: b.Purpose, Reserved: b.Reserved, At: e.Time, ForGoal: s.warmsForGoal()}, true
	case event.CallEnded:
		if !open {
			return false
		}
		s.endWarmUp(b.Spend)
	case event.CallFailed:
		if !open {
			return false
		}
		s.endWarmUp(b.Spend)
	default:
		c.Undisturbed = false
		return false
	}
	s.applyToCache(e)
	return true
}

func (s *State) endWarmUp(spend event.Spend) {
	if spend.Took = 0; s.Call.ForGoal { // the goal's clock stands still while it waits
		s.Goal.Spend = s.Goal.Spend.Plus(spend)
	}
	s.endCall(spend)
}
