package session

import (
	"math"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// A worker is another agent's program in the place of a model. One call to it holds any
// number of its own steps, which change files as a tool's do.

// applyToWorker comes after the context is folded.
func (s *State) applyToWorker(body event.Body) {
	b, ok := body.(event.Worked)
	if !ok {
		return
	}
	s.Trust.Exposed = true
	if b.Thread != nil {
		s.Context.Thread = *b.Thread
	}
	if g := s.Goal; g != nil && !g.over() {
		g.makeChecksDue()
		g.Round.UsedTools = g.Round.UsedTools || b.Call != nil && s.ForGoal()
	}
}

// sized is a reply as it bears on the history's size. A worker's usage is the sum
// of many calls, and says nothing of that.
func (s *State) sized(b event.CallEnded) event.CallEnded {
	if s.Model().IsWorker() {
		b.Spend.Usage, b.Estimated = model.Usage{}, true
	}
	return b
}

// Thread is the conversation that the session's worker would continue.
func (s *State) Thread() event.Thread {
	if id := s.Model().ID(); s.Context.Thread.Model != id {
		return event.Thread{Model: id}
	}
	return s.Context.Thread
}

// turnDone is false while a worker waits for a result: it reports its usage only
// as it exits, and must not be at work beside the checks.
func (s *State) turnDone() bool { return s.Turn.Done && s.Thread().Phase != event.Calling }

// MoneyLeft is what work may still spend, if a limit in USD bounds it.
func (s *State) MoneyLeft() (usd model.Money, limited bool) {
	if limits, _ := s.account(); limits.USD == 0 {
		return math.MaxInt64, false
	}
	return s.left().usd, true
}

// JudgeSettings are those of the session's judge.
func (s *State) JudgeSettings() event.Settings {
	settings := s.Settings
	if settings.Judge != nil {
		settings.Model = *settings.Judge
	}
	return settings
}

// Worker finds one of the workers to which the session may hand tasks.
func (s *State) Worker(name string) (model.Endpoint, bool) {
	for _, w := range s.Settings.Workers {
		if w.Name == name {
			return w, true
		}
	}
	return model.Endpoint{}, false
}
