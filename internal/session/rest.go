package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/dogged/dogged/internal/event"
)

// This file holds the compactions that work could go on without: one that the owner
// asks for, and one when a long session goes idle. Each has one try.

const (
	// longHistory is the tokens from which an idle session is compacted, as it is at half its window.
	longHistory = 30000
	// beforeExpiry leaves the summary's call time to reach the cache.
	beforeExpiry = time.Minute
	maxFocus     = 2000
)

// AskCompaction has the history compacted at the next chance.
type AskCompaction struct{ Focus string }

func (c AskCompaction) decide(s *State, _ event.Person) ([]event.Body, error) {
	switch {
	case s.Context.Replies == 0:
		return nil, errors.New("there is nothing to compact yet")
	case len(c.Focus) > maxFocus:
		return nil, Invalid("say what the summary should dwell on in under %d bytes", maxFocus)
	default:
		return []event.Body{event.CompactionAsked(c)}, nil
	}
}

// optional reports whether a compaction under way now could be done without.
func (s *State) optional() bool { return s.Context.Asked != nil || s.Turn == nil || s.Asleep() }

// mayCompact reports whether the history can be sent, and the service is not to be left alone.
func (s *State) mayCompact() bool {
	return !s.turnHalted() && (s.Turn == nil || len(s.Turn.Pending) == 0) && s.Judge == nil &&
		(s.Wait == nil || s.Asleep()) && s.Service.Failure == nil && s.timeLeft() > 0 && !s.mustScrub()
}

// compactByChoice returns the next step of an optional compaction that has been asked for or begun, or nil.
func (s *State) compactByChoice(now time.Time) Action {
	c := &s.Context
	begun, asked := c.Compaction != notCompacting, c.Asked != nil
	switch {
	case !asked && (!begun || !s.optional()), asked && !s.mayCompact():
		return nil
	case !asked && !s.mayRest():
		return s.keepHistory("the session is no longer idle")
	case c.Compaction == summarised && c.Summary != "":
		return Compact{Summary: c.Summary}
	case c.Compaction == summarised || c.Compaction == digesting && !c.Overflowed:
		return s.keepHistory("the summary failed: " + cmp.Or(c.Failure, "the model wrote none"))
	case !asked && !s.Cache.Warm(now):
		return s.keepHistory("its cache had expired")
	}
	call, fits := s.summaryCall()
	switch {
	case fits && !begun:
		return Tell{event.Summarise}
	case fits && c.Compaction == summarising:
		return call
	}
	if call, fits := s.digestCall(); fits && asked {
		return call
	}
	return s.keepHistory("the budget cannot cover a summary")
}

func (s *State) keepHistory(reason string) Action {
	return record(event.HistoryKept{Reason: reason, Asked: s.Context.Asked != nil})
}

// mayRest reports whether an idle session may be compacted. After a stop or a pause no
// call starts, and a run in the foreground does not stay for one.
func (s *State) mayRest() bool {
	return s.mayCompact() && !s.Inbox.Held && len(s.Inbox.Items) == 0 && (s.Asleep() || s.Hosted && !s.Label.Archived && s.Turn == nil)
}

// rest has a long history summed up while its cache is warm, unless the session wakes in time to use that.
// It does not wait out a long lifetime: a history that is never summed up costs more to read than that saves.
func (s *State) rest(idle Idle, now time.Time) Action {
	expires := s.Cache.Expires()
	wakesInTime := !idle.Until.IsZero() && idle.Until.Before(expires)
	if s.Settings.KeepHistory || s.Context.Rested || expires.IsZero() || wakesInTime || !s.mayRest() || !s.worthResting() {
		return idle
	}
	switch at := s.Cache.Entry.At.Add(s.Model().Cache.Lifetime(false) - beforeExpiry); {
	case now.Before(at):
		idle.Until = at
		return idle
	case s.Cache.Warm(now):
		return Tell{event.Summarise}
	default:
		return s.keepHistory("its cache had expired")
	}
}

func (s *State) worthResting() bool {
	c := &s.Context
	if c.Replies == 0 || c.Likely() < min(longHistory, s.Model().Window/2) || c.Likely() < 2*c.Opening/bytesPerToken {
		return false
	}
	call, fits := s.summaryCall()
	if s.Parting.ForGoal && !s.ForGoal() { // the goal's limits were all that the owner agreed to
		return fits && unspent(s.Goal.Limits, s.Goal.Spend).covers(call.Model, call.Input, call.MaxOutput)
	}
	return fits
}

// mustScrub reports whether the owner's private memory is in a history that members now talk to.
func (s *State) mustScrub() bool { return s.Trust.Group && s.Trust.Private }
