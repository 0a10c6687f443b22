package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/dogged/dogged/internal/event"
)

// longWait is a wait in which a person may well edit files, which must not be
// taken for the agent's changes.
const longWait = time.Minute

func (s *State) applyToWait(body event.Body) {
	switch b := body.(type) {
	case event.Waiting:
		s.Wait, s.Service.Failure = &b, nil
	case event.TurnEnded, event.JudgeEnded, event.Woken:
		s.Wait, s.Service.Failure = nil, nil
	case event.CallStarted:
		s.Service.Failure = nil
		s.stopBackingOff()
	case event.SettingsSet:
		s.stopBackingOff()
	case event.GoalStopped:
		s.Service.Failure = nil
	case event.MessageReceived:
		if b.From.Owner {
			s.stopBackingOff()
		}
	case event.GoalResumed:
		// The limit may have been raised, and looking again is free.
		if s.Wait != nil && s.Wait.For == event.ForDailyLimit {
			s.Wait = nil
		}
	}
}

// stopBackingOff leaves a sleep alone, which only a Woken ends.
func (s *State) stopBackingOff() {
	if !s.Asleep() {
		s.Wait = nil
	}
}

func (s *State) waits(now time.Time) bool {
	return s.Wait != nil && (s.Wait.Until.IsZero() || now.Before(s.Wait.Until))
}

// Asleep reports whether the wait is one that the agent chose.
func (s *State) Asleep() bool {
	return s.Wait != nil && slices.Contains([]event.WaitFor{event.ForTime, event.ForProcess, event.ForFile, event.ForChildren, event.ForWebhook}, s.Wait.For)
}

// awayForLong is false of a wait for a process or beside sub-agents: what those write is the agent's doing.
func (s *State) awayForLong(now time.Time) bool {
	return s.waits(now) && s.Wait.For != event.ForProcess && !s.Children.any() && !s.Inbox.anyWaits() &&
		(s.Wait.Until.IsZero() || s.Wait.Until.Sub(now) > longWait)
}

func (s *State) sleepOn(now time.Time) Action {
	switch {
	case !s.Turn.ForGoal && s.goalRuns():
		return s.closeTurn("") // a goal does not wait behind a chat's nap
	case s.goalNews():
		return record(event.Woken{Reason: "the goal has changed"})
	case s.Inbox.anyWaits() && s.Wait.For == event.ForChildren:
		return record(event.Woken{})
	case s.Inbox.anyWaits():
		return record(event.Woken{Reason: "a message arrived, so sleep again if you still need to"})
	case s.Children.reportsDue() && s.Turn.Calls < MaxCalls || s.Wait.For == event.ForChildren && s.Children.inTurn() == 0:
		return record(event.Woken{})
	case !s.waits(now) && s.Wait.For == event.ForTime:
		return record(event.Woken{Reason: "the time has come"})
	case !s.waits(now):
		return record(event.Woken{Reason: fmt.Sprintf("the time ran out, with no change in %s", s.Wait.Subject)})
	case s.Wait.For != event.ForProcess && s.Wait.For != event.ForFile:
		return Idle{Until: s.Wait.Until}
	default:
		return Idle{Until: s.Wait.Until, Watch: s.Wait}
	}
}

// WaitsFor is what the session waits for now, whether stored or derived, or nil.
func (s *State) WaitsFor(now time.Time) *event.Waiting {
	if s.waits(now) && !s.turnHalted() {
		return s.Wait
	}
	card := s.heldCard()
	if s.Turn == nil && !s.Inbox.ownerWaits() {
		card = s.Cards.Blocking()
	}
	if card != nil {
		return &event.Waiting{For: event.ForPerson, Reason: Gist(*card)}
	}
	return nil
}

// GoalStatus is the goal's state as people see it, the reason for it, and what
// it waits for. Driven says whether some process is looking after the session.
func (s *State) GoalStatus(now time.Time, driven bool) (event.GoalState, event.Waiting) {
	g, wait := s.Goal, s.WaitsFor(now)
	switch {
	case g == nil:
		return event.Cleared, event.Waiting{}
	case g.State != event.Active:
		return g.State, event.Waiting{Reason: g.Stopped.Reason}
	case s.Planning:
		return event.Waits, event.Waiting{For: event.ForPlan, Reason: "plan mode is on; approve a plan, or send /plan off"}
	case wait != nil && (driven || wait.For == event.ForPerson):
		return event.Waits, *wait
	case !driven:
		return event.Inactive, event.Waiting{Reason: s.WhyUndriven()}
	default:
		return event.Active, event.Waiting{}
	}
}

// WhyUndriven explains a session that has work to do and no driver.
func (s *State) WhyUndriven() string {
	switch {
	case s.Aside != "":
		return s.Aside
	case s.Hosted:
		return "the server is not running"
	default:
		return "no process is driving it"
	}
}
