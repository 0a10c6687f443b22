package session

import (
	"cmp"

	"github.com/dogged/dogged/internal/event"
)

const (
	opinionRoom = 4000
	// opinionShare is how many opinions what is left of the budget must cover, for one to be worth it.
	opinionShare = 10
)

// Assess weighs the goal's fitness for a loop: ChecksDoubted, OpinionWanted or Assessed.
type Assess struct{}

func (Assess) action() {}

// Assessment is how far the verdict on the goal's fitness has come.
type Assessment struct {
	Due     bool
	Verdict *event.Fitness

	// FirstRuns are those of the checks that were then run again.
	FirstRuns []event.CheckEnded
	Wanted    bool // a model's opinion
	Tried     bool
	Opinion   string // as the model wrote it
}

func (s *State) applyToAssessment(body event.Body) {
	a := &s.Assessment
	switch b := body.(type) {
	case event.GoalSet, event.GoalEdited:
		*a = Assessment{Due: s.Role == event.Agent}
	case event.ChecksDoubted:
		for _, spec := range b.Checks {
			c := s.Goal.check(spec)
			a.FirstRuns = append(a.FirstRuns, *c.Last)
			c.Due, c.Passes = true, 0
		}
	case event.OpinionWanted:
		a.Wanted = true
	case event.CallStarted:
		a.Tried = a.Tried || b.Purpose == event.Opinion
	case event.CallEnded:
		if b.Purpose == event.Opinion && a.Tried { // or else it is about a goal that has changed since
			a.Opinion = words(b.Message)
		}
	case event.Assessed:
		*a = Assessment{Verdict: &b.Fitness}
	case event.RoundStarted: // early logs have no verdict
		a.Due = false
	}
}

// assess returns the next step toward the verdict, or nil if none is due. A model is asked at most once.
func (s *State) assess() Action {
	a := s.Assessment
	if !a.Due || s.Goal.Splitting() { // whose tasks, once approved, edit it
		return nil
	}
	if !a.Wanted || a.Tried {
		return Assess{}
	}
	call := s.freshCall(event.Opinion, opinionRoom, MinOutput)
	call.Model = *cmp.Or(s.Settings.Cheap, &call.Model)
	left := s.left()
	if share := (funds{usd: left.usd / opinionShare, tokens: left.tokens / opinionShare}); !share.covers(call.Model, call.Input, call.MaxOutput) {
		return Assess{}
	}
	call.Time = min(call.Time/opinionShare, handOffTime)
	return call
}
