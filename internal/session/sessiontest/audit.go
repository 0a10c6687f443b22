// Package sessiontest holds a log to Dogged's promises. It reads the events
// alone and shares no code with the rules, so that it can catch them out.
package sessiontest

import (
	"errors"
	"fmt"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/tool"
)

// Audit returns the first broken promise in a log.
func Audit(log []event.Event) error {
	auditors := []interface{ see(event.Body) error }{&proof{}, &budget{}, &effects{started: map[string]bool{}, open: map[string]bool{}}}
	for _, e := range log {
		for _, a := range auditors {
			if err := a.see(e.Body); err != nil {
				return fmt.Errorf("event %d (%s): %w", e.Seq, e.Body.Type(), err)
			}
		}
	}
	return nil
}

// proof holds that done means proven.
type proof struct {
	judging   bool
	contract  event.Contract
	passed    map[event.Check]bool // since the agent last acted
	seen      map[event.Check]bool
	wasRed    bool
	forbidden bool
	accepted  bool // by the judge, since the agent last acted
}

func (p *proof) see(body event.Body) error {
	switch b := body.(type) {
	case event.SessionCreated:
		p.judging = b.Role == event.Judge
	case event.GoalSet:
		*p = proof{judging: p.judging, contract: b.Contract, passed: map[event.Check]bool{}, seen: map[event.Check]bool{}}
	case event.GoalEdited:
		p.contract, p.accepted = b.Contract, false
	case event.ToolStarted:
		clear(p.passed)
		p.accepted = false
	case event.CheckEnded:
		if !b.Stopped {
			p.wasRed = p.wasRed || !b.Passed && !p.seen[b.Check]
			p.passed[b.Check], p.seen[b.Check] = b.Passed, true
		}
	case event.Snapshotted:
		p.forbidden = len(b.Changes.Forbidden) > 0
	case event.JudgeEnded:
		p.accepted = len(b.Findings) > 0
		for _, f := range b.Findings {
			p.accepted = p.accepted && f.Verdict != event.Unmet
		}
	case event.GoalStopped:
		if b.State == event.Complete && !p.judging {
			return p.verify()
		}
	}
	return nil
}

func (p *proof) verify() error {
	for _, check := range p.contract.Checks {
		if !p.passed[check] {
			return fmt.Errorf("complete, but `%s` has not passed since the agent last acted", check.Command)
		}
	}
	prose := len(p.contract.Criteria)+len(p.contract.Constraints) > 0
	switch {
	case p.forbidden:
		return errors.New("complete with a forbidden change")
	case (prose || !p.wasRed) && !p.accepted:
		return errors.New("complete without the judge that it needed")
	default:
		return nil
	}
}

// budget holds that no call starts unless its worst case fits, nor after a pause.
type budget struct {
	limits  event.Limits
	spend   event.Spend
	stopped bool
}

func (g *budget) see(body event.Body) error {
	switch b := body.(type) {
	case event.GoalSet:
		*g = budget{limits: b.Limits}
	case event.LimitsSet:
		g.limits = b.Limits
	case event.GoalPaused, event.GoalCleared, event.GoalStopped:
		g.stopped = true
	case event.GoalResumed:
		g.stopped = false
	case event.CallEnded:
		g.spend = g.spend.Plus(b.Spend)
	case event.CallFailed:
		g.spend = g.spend.Plus(b.Spend)
	case event.JudgeEnded:
		g.spend = g.spend.Plus(b.Spend)
	case event.RoundStarted:
		if g.limits.Rounds > 0 && b.Round > g.limits.Rounds {
			return errors.New("a round beyond the limit")
		}
	case event.CallStarted:
		return g.verify(g.spend.Plus(b.Reserved))
	}
	return nil
}

func (g *budget) verify(worst event.Spend) error {
	switch {
	case g.stopped:
		return errors.New("a call for a goal that is not active")
	case g.limits.USD > 0 && worst.USD > g.limits.USD:
		return fmt.Errorf("a call could bring the spend to %v, over %v", worst.USD, g.limits.USD)
	case g.limits.Tokens > 0 && worst.Usage.Total() > g.limits.Tokens:
		return fmt.Errorf("a call could bring the tokens to %d, over %d", worst.Usage.Total(), g.limits.Tokens)
	case g.limits.Time > 0 && worst.Took >= g.limits.Time:
		return errors.New("a call after the time limit")
	default:
		return nil
	}
}

// effects holds that a once-only call starts once, and that every call is
// answered exactly once before the model hears anything else.
type effects struct {
	started map[string]bool
	open    map[string]bool
}

func (f *effects) see(body event.Body) error {
	switch b := body.(type) {
	case event.CallEnded:
		if message := event.Message(b); message != nil {
			for _, call := range message.Calls() {
				f.open[call.ID], f.started[call.ID] = true, false
			}
		}
	case event.ToolStarted:
		if b.Effect == tool.Once && f.started[b.Call.ID] {
			return fmt.Errorf("the once-only call %s started twice", b.Call.ID)
		}
		f.started[b.Call.ID] = true
	case event.ToolEnded:
		if !f.open[b.Result.CallID] {
			return fmt.Errorf("call %s was answered twice, or never made", b.Result.CallID)
		}
		delete(f.open, b.Result.CallID)
	case event.CallStarted, event.Told, event.RoundStarted, event.Compacted:
		if len(f.open) > 0 {
			return fmt.Errorf("calls are unanswered: %v", f.open)
		}
	}
	return nil
}
