package session

import (
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
)

// Preparation is what happens on a goal's computer before anything is spent.
type Preparation struct {
	Commands []string        // of the set-up
	Done     int             // how many have succeeded
	Failed   *event.SetupRan // the latest, until a person has had the chance to mend it

	// Refused are the hosts that Command, which failed, was kept from, and that
	// the owner has not been asked about.
	Command string
	Refused []string
	Asked   []string
}

func (g *Goal) applyPreparation(body event.Body, cards *Cards) {
	p := &g.Preparation
	switch b := body.(type) {
	case event.SetupRan:
		g.Spend.Took += b.Took
		switch {
		case b.Stopped:
		case b.Failure != "":
			p.Failed = &b
			p.refuse(b.Command, b.Refused)
		default:
			p.Done++
			g.makeChecksDue()
		}
	case event.CheckEnded:
		if g.Rounds == 0 && !b.Passed && !b.Stopped {
			p.refuse(b.Check.Command, b.Refused)
		}
	case event.CardSent, event.Forgone:
		if g.Rounds == 0 && len(p.Refused) > 0 {
			p.Asked, p.Refused = append(p.Asked, p.Refused[0]), p.Refused[1:]
		}
	case event.CardAnswered:
		if card := cards.find(b.Card); g.Rounds == 0 && card.Host != "" && b.Decision != event.Decline {
			// A check that failed for want of the network has not shown the goal to be unmet.
			p.Failed, p.Refused, g.Checks = nil, nil, nil
			g.adopt(g.Contract)
		}
	case event.GoalResumed:
		p.Failed = nil
	case event.SetupSet:
		p.Commands, p.Done, p.Failed = b.Commands, 0, nil
	}
}

func (p *Preparation) refuse(command string, hosts []string) {
	p.Command = command
	p.Refused = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return slices.Contains(p.Asked, host) })
}

// MayPrepare reports whether a goal is between rounds, where its set-up can run.
func (s *State) MayPrepare() bool {
	return s.goalRuns() && s.Turn == nil && s.Judge == nil && s.Goal.Ending == nil && !s.judging()
}

// outdatedCards closes what was asked in preparation or about a check, once the goal has got past that.
func (s *State) outdatedCards() []event.Body {
	if moot := s.Cards.closeIf(func(card event.Card) bool { return card.HoldsCall() && s.reviewBehind(card.ID) == nil }, "the command will not be run"); moot != nil {
		return moot
	}
	if g := s.Goal; g == nil || g.Rounds == 0 && !g.over() {
		return nil
	}
	return s.Cards.closeIf(func(card event.Card) bool { return card.Host != "" && card.FromRuntime() }, "the goal has gone on without it")
}

// prepare returns the next step of a goal's preparation, or nil if there is none.
func (s *State) prepare() Action {
	g, p := s.Goal, s.Goal.Preparation
	if !s.MayPrepare() {
		return nil
	}
	switch card := s.Cards.Blocking(); {
	case g.Rounds == 0 && card != nil && card.Host != "":
		return s.deliver()
	case g.Rounds == 0 && len(p.Refused) > 0:
		why := fmt.Sprintf("`%s` failed, and was kept from %s; --allow %[2]s lifts that", firstLine(p.Command), p.Refused[0])
		if s.Settings.Unattended {
			return record(event.Forgone{What: "network access to " + p.Refused[0], Reason: why})
		}
		return record(s.send(event.Card{Kind: event.ApprovalCard, Text: why + ". Allow it now?", Host: p.Refused[0], Command: p.Command}))
	case p.Failed != nil:
		return stop(event.Blocked, fmt.Sprintf("the set-up `%s` failed: %s\n%s", p.Failed.Command, p.Failed.Failure, p.Failed.Output))
	case p.Done < len(p.Commands) && s.timeLeft() > 0:
		return RunSetup{Command: p.Commands[p.Done], Time: s.timeLeft()}
	default:
		return nil
	}
}
