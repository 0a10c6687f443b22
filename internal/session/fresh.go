package session

import (
	"fmt"
	"math"

	"github.com/dogged/dogged/internal/event"
)

// What a round with an empty context is told of those before it.
const (
	keptNotes = 5
	noteBytes = 1500
)

// Restart is the one fresh round that a stall gets.
type Restart struct {
	Tried  bool
	Reason string // until that round begins
}

func (g *Goal) applyToFreshness(body event.Body) {
	switch b := body.(type) {
	case event.Restarted:
		g.Restart, g.Ending = Restart{Tried: true, Reason: b.Reason}, nil
	case event.RoundStarted:
		g.Restart.Reason = ""
		g.Notes = lastFew(g.Notes, g.PartingNote())
	case event.CardSent:
		if b.Card.Kind == event.QuestionCard {
			g.Asked = clip(b.Card.Text, noteBytes/3)
		}
	case event.Delivered:
		if b.Direct && g.Asked != "" { // an answer on the card has the question already
			b.Text = fmt.Sprintf("You asked %q. %s", g.Asked, b.Text)
		}
		if g.Asked = ""; b.ForGoal {
			g.Heard = lastFew(g.Heard, b.Text)
		}
	case event.RolledBack:
		g.Round.LastWords = g.PartingNote()
		g.Round.RolledBack, g.Claim = b.Reason, nil
		g.makeChecksDue()
	}
}

// PartingNote is what the agent said as the latest round ended.
func (g *Goal) PartingNote() string {
	note := g.Round.LastWords
	if g.Claim != nil && g.Round.Start.ID != "" {
		note = g.Claim.Summary
	}
	if note != "" && g.Round.RolledBack != "" {
		note = "(rolled back) " + note
	}
	return note
}

func lastFew(notes []string, note string) []string {
	if note == "" {
		return notes
	}
	notes = append(notes, clip(note, noteBytes))
	return notes[max(0, len(notes)-keptNotes):]
}

// wantsFresh reports whether the history is to be dropped before the next round.
func (s *State) wantsFresh() bool {
	return (s.Goal.Contract.Fresh || s.Goal.Restart.Reason != "") && s.Context.Replies > 0
}

// worsened is the reason to take the last round back, if there is one.
func (g *Goal) worsened() string {
	if r := g.Round; !g.Contract.Rollback || !r.Counts || !r.ChangedFiles || r.RolledBack != "" {
		return ""
	}
	for _, c := range g.Checks {
		switch {
		case c.ValueBefore == nil || c.Due || c.Last.Passed:
		case c.Last.Reading == nil:
			return fmt.Sprintf("`%s` gave %v before it, and no value after", c.Command, *c.ValueBefore)
		case math.Abs(c.Last.Reading.Value-c.Target) > math.Abs(*c.ValueBefore-c.Target) || Meets(c.Check, *c.ValueBefore):
			return fmt.Sprintf("it took `%s` from %v to %v", c.Command, *c.ValueBefore, c.Last.Reading.Value)
		}
	}
	return ""
}
