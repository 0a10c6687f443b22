package session

import (
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/tool"
)

// longWait is a wait in which a person may well edit files, which must not be
// taken for the agent's changes.
const longWait = time.Minute

// Next says what the driver should do now. The driver asks only between
// actions, so a step that is still open was lost in a crash.
func (s *State) Next(now time.Time) Action {
	if lost := s.lostSteps(); lost != nil {
		return Recover{Events: lost}
	}
	g := s.Goal
	if g == nil {
		return Idle{}
	}
	active, waiting := g.State == event.Active, s.waits(now)
	switch {
	case s.Judge != "" && (!active || !waiting):
		return RunJudge{Session: s.Judge}
	case s.Turn != nil && (g.Ending != nil || g.over()):
		return s.closeTurn()
	case g.Files.AgentAtWork && (s.Turn == nil || !active || waiting && s.Wait.Until.Sub(now) > longWait):
		return Snapshot{event.AfterWork}
	case !active:
		return Idle{}
	case waiting:
		return Idle{Until: s.Wait.Until}
	case s.Service.Failure != nil:
		return s.afterFailure(now)
	case s.Turn != nil:
		return s.nextInTurn()
	default:
		return s.nextBetweenRounds()
	}
}

func (s *State) waits(now time.Time) bool {
	return s.Wait != nil && (s.Wait.Until.IsZero() || now.Before(s.Wait.Until))
}

// lostSteps returns the events that close whatever a crash left open, or nil.
func (s *State) lostSteps() []event.Body {
	lost := s.Goal != nil && s.Goal.Checking
	events := []event.Body{event.Recovered{}}
	if s.Call != nil {
		lost = true
		// The service may have done all the work, so the worst case is charged.
		events = append(events, event.CallFailed{Fault: model.Stopped, Error: "lost in a crash", Spend: s.Call.Reserved})
	}
	if s.Turn != nil {
		for _, p := range s.Turn.Pending {
			lost = lost || p.Running != ""
			if p.Running == tool.Once {
				events = append(events, unanswered(p.Call, outcomeUnknown))
			}
		}
	}
	if !lost {
		return nil
	}
	return events
}

// Status is the goal's state as people see it, and the reason for it. Driven
// says whether some process is looking after the session.
func (s *State) Status(now time.Time, driven bool) (event.GoalState, string) {
	switch g := s.Goal; {
	case g == nil:
		return event.Cleared, ""
	case g.State != event.Active:
		return g.State, g.Stopped.Reason
	case s.waits(now) && (driven || s.Wait.For == event.ForPerson):
		return event.Waits, s.Wait.Reason
	case !driven:
		return event.Inactive, "no process is driving it"
	default:
		return event.Active, ""
	}
}
