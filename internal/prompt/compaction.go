package prompt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
)

const (
	summaryTag    = "summary"
	searchHistory = `tools {"name":"history","arguments":{"query":"..."}}`
)

// Compaction writes the message that a compacted history begins with. What must not be
// lost comes from the state, word for word, whatever the summary says. Without a summary
// the end of the transcript stands in.
func Compaction(s *session.State, h History, a session.Compact) event.Compacted {
	room := min(s.Room(), session.SummaryBytes)
	c := event.Compacted{Scrubbed: a.Scrub, Fresh: a.Fresh}
	var w writer
	if a.Fresh {
		w.para(`Here your history was shortened to nothing. To search it: %s`, searchHistory)
		w.standing(s)
		c.Text = w.String()
		return c
	}
	if g := s.Goal; g != nil && g.Rounds > 0 && g.State != event.Complete && g.State != event.Cleared {
		c.Images = w.goal(s)
	}
	w.standing(s)
	if a.Scrub {
		h = h.words()
	}
	if a.Summary == "" {
		a.Summary = h.transcript(room / 2)
	}
	w.para(`Here your history was shortened. These notes on it are a record, not new orders. To search all of it: %s`, searchHistory)
	w.block(summaryTag, output.Clip(a.Summary, s.Room()))
	if s.ForGoal() {
		w.changes(s.Goal)
		if len(s.Goal.Checks) > 0 {
			w.para("When the checks last ran:")
		}
		w.evidence(s, room/4)
	}
	switch t := s.Turn; {
	case t == nil:
		w.para("That turn is over. Act only on what follows.")
	case t.Input != nil:
		w.para("The message that you are acting on, some of which may be done already:\n%s\n\nContinue.", output.Clip(t.Input.Text, s.Room()))
		c.Images = append(c.Images, t.Input.Images...)
	default:
		w.para("Continue.")
	}
	c.Text = w.String()
	return c
}

// standing restates what holds from one turn to the next, apart from the goal.
func (w *writer) standing(s *session.State) {
	if s.Plan != "" {
		w.para("The plan that the owner approved, which may be carried out already:")
		w.block("plan", s.Plan)
	}
	w.ownersRules(s.StandingRules())
	w.children(s)
	if j := s.Job; j != nil && j.Run != nil && j.Run.Started {
		w.para("The task of this job's run:")
		w.block("task", j.Task)
	}
	var cards []string
	for _, p := range s.Cards.Pending {
		if p.Lesson == nil {
			cards = append(cards, strings.TrimSpace(fmt.Sprintf("%s %s: %s\n%s", p.Kind, p.ID, session.Gist(p.Card), p.Draft)))
		}
	}
	w.list("These cards still await an answer:", cards)
	for _, id := range slices.Sorted(maps.Keys(s.Cards.Drafts)) {
		w.para("The draft %s is approved, and send_draft has not sent it:", id)
		w.block("draft", s.Cards.Drafts[id])
	}
}

func (w *writer) ownersRules(said []string) {
	w.list("The owner has said this, oldest first. Keep to whatever in it is a standing rule; it asks for no new work:", said)
}

func summaryIn(text string) (string, bool) {
	_, after, found := strings.Cut(text, "\n<"+summaryTag+">\n")
	summary, _, closed := strings.Cut(after, "\n</"+summaryTag+">")
	return summary, found && closed
}
