package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/dogged/dogged/internal/event"
)

// Vetting is the review of the checks that come from a spec, which anyone could have written.
// Its events name no call.
type Vetting struct {
	Passed []string
	Review *Review
}

func (s *State) applyToVetting(body event.Body) {
	v := &s.Goal.Vetting
	switch b := body.(type) {
	case event.Vetted:
		v.Passed, v.Review = append(v.Passed, b.Command), nil
	case event.GoalResumed, event.GoalEdited, event.TaskEnding, event.TaskEnded:
		v.Review = nil
	case event.CardClosed: // it is asked again
		if v.Review != nil && v.Review.Card == b.Card {
			v.Review = nil
		}
	case event.Reviewed:
		if b.Call == "" {
			v.Review = v.Review.after(b)
		}
	default:
		if s.Turn == nil {
			v.Review = v.Review.after(b)
		}
	}
}

// FromSpec reports whether a check is neither the owner's nor the runtime's.
func (g *Goal) FromSpec(c event.Check) bool {
	spec := g.Contract.Spec
	return spec != nil && !slices.Contains(g.Task().markerCheck(), c.Command) && (slices.Contains(spec.Commands, c.Command) || !slices.Contains(g.Contract.Checks, c))
}

// vet returns the next step in a check's review, or nil if it may run.
func (s *State) vet(c event.Check, now time.Time) Action {
	g := s.Goal
	switch r := g.Vetting.Review; {
	case !g.FromSpec(c) || slices.Contains(g.Vetting.Passed, c.Command):
		return nil
	case g.Ending != nil:
		return s.finishEnding()
	case r == nil || r.Command != c.Command || r.Latest != nil && r.Latest.Verdict == event.Allow:
		return VetCheck{Command: c.Command}
	case r.Latest != nil && r.Latest.Verdict == event.Deny:
		reason := fmt.Sprintf("the spec's check `%s` was denied: %s", firstLine(c.Command), r.Latest.Reason)
		if slices.Contains(g.Contract.Checks, c) { // which every task needs
			return stop(event.Blocked, reason)
		}
		return s.stuck(reason, false)
	case s.Cards.find(r.Card) != nil:
		return s.deliver()
	default:
		return s.nextInReview(r, now)
	}
}

// Reviewing returns the review that the present step is for, or nil.
func (s *State) Reviewing() *Review {
	switch {
	case s.Turn != nil:
		return s.Turn.Review
	case s.Goal != nil:
		return s.Goal.Vetting.Review
	default:
		return nil
	}
}

// reviewBehind returns the review that asked a person with a card, or nil.
func (s *State) reviewBehind(card string) *Review {
	if s.Turn != nil && s.Turn.Review != nil && s.Turn.Review.Card == card {
		return s.Turn.Review
	}
	if g := s.Goal; g != nil && g.Vetting.Review != nil && g.Vetting.Review.Card == card {
		return g.Vetting.Review
	}
	return nil
}
