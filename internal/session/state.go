// Package session holds the rules of a session, with no I/O, clock or goroutine.
//
// A session is a log of events. Apply folds the log into a State. Decide turns
// a person's command into events, and Next says what the driver should do now.
// Only Apply changes a State.
package session

import (
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// CheckpointVersion names the shape of State and the behaviour of Apply. Raise it
// with any change to either, and stored checkpoints are folded afresh.
const CheckpointVersion = 1

// State is the fold of a log. The zero State is that of the empty log. All of it
// survives a round trip through JSON, which is how it is checkpointed.
type State struct {
	event.SessionCreated
	Seq int64 // of the last event applied

	Goal    *Goal // the latest goal, even if it is over
	Turn    *Turn // nil between turns
	Call    *Call // the model call under way
	Judge   string
	Wait    *event.Waiting
	Inbox   []string
	Context Context
	Service Service
}

// Apply folds the log's next event into the state.
func (s *State) Apply(e event.Event) {
	s.Seq = e.Seq
	if _, restarts := e.Body.(event.Compacted); restarts {
		s.Context = newContext(e.Seq, s.SessionCreated)
	}
	s.applyToSession(e)
	s.applyToStep(e)
	if s.Goal != nil {
		s.Goal.apply(e.Body, s.Turn != nil)
	}
	if message := event.Message(e.Body); message != nil {
		s.Context.add(message)
	}
}

func (s *State) applyToSession(e event.Event) {
	switch b := e.Body.(type) {
	case event.SessionCreated:
		s.SessionCreated = b
		s.Context = newContext(e.Seq, b)
	case event.GoalSet:
		s.Goal = newGoal(b)
		s.fresh()
	case event.GoalResumed:
		s.fresh()
	case event.GoalEdited:
		s.stopWaitingForPerson()
	case event.MessageReceived:
		s.Inbox = append(s.Inbox, b.Text)
		s.stopWaitingForPerson()
	case event.Waiting:
		s.Wait, s.Service.Failure = &b, nil
	case event.GoalStopped, event.GoalCleared:
		s.Wait, s.Service.Failure = nil, nil
	case event.ModelChanged:
		s.Service.change(b)
		s.Context.forgetCounts()
	case event.JudgeStarted:
		s.Judge = b.Session
	case event.JudgeEnded:
		s.Judge, s.Wait = "", nil
	}
}

func (s *State) applyToStep(e event.Event) {
	switch b := e.Body.(type) {
	case event.RoundStarted:
		s.Turn = &Turn{}
	case event.TurnEnded:
		s.Turn = nil
	case event.CallStarted:
		s.Call, s.Wait = &Call{Purpose: b.Purpose, Reserved: b.Reserved, At: e.Time}, nil
		s.Context.open(b)
	case event.CallEnded:
		s.Call = nil
		s.Service.answer()
		s.Context.answer(b)
	case event.CallFailed:
		s.fail(b, e)
	case event.Told:
		if b.Notice == event.NewMessages {
			s.Inbox = nil
		}
		if b.Notice == event.Summarise {
			s.Context.Compaction = summarising
		}
	}
	if s.Turn != nil {
		s.Turn.apply(e.Body)
	}
}

func (s *State) fail(failure event.CallFailed, e event.Event) {
	purpose := s.Call.Purpose
	s.Call = nil
	switch {
	case failure.Fault == model.Stopped:
	case purpose == event.HandOff: // the log can supply one, so it is not retried
	case failure.Fault == model.Overflow && s.Context.Replies > 0:
		s.Context.overflow(purpose)
	default:
		s.Service.fail(failure, e.Time)
	}
}

// fresh forgets what a person's order to go on makes irrelevant.
func (s *State) fresh() {
	s.Wait = nil
	s.Service.forgive()
	if s.Turn != nil {
		s.Turn.Repeats = Repeats{}
	}
}

func (s *State) stopWaitingForPerson() {
	if s.Wait != nil && s.Wait.For == event.ForPerson {
		s.Wait = nil
	}
}

// Model is the endpoint that the next call goes to.
func (s *State) Model() model.Endpoint {
	if s.Service.OnFallback {
		return *s.Settings.Fallback
	}
	return s.Settings.Model
}

func (s *State) judging() bool { return s.Role == event.Judge }
