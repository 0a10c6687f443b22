package session

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// ProposeTasks asks the owner to approve the tasks that prose was split into. File is their spec.
type ProposeTasks struct {
	File  string
	Tasks []event.Task
}

// Splitting reports whether the goal is prose that has no approved tasks yet. Nothing may change until it has.
func (g *Goal) Splitting() bool {
	return g.Unfinished() && g.Contract.Spec != nil && g.Contract.Spec.Prose
}

func (r ProposeTasks) grant(s *State) ([]event.Body, error) {
	if !s.Turn.ForGoal || !s.Goal.Splitting() {
		return nil, errors.New("there is no prose to split into tasks; go on with your work")
	}
	contract := s.Goal.Contract
	contract.Spec = new(*contract.Spec)
	contract.Spec.Prose, contract.Spec.Approved, contract.Spec.Tasks = false, r.File, r.Tasks
	var text strings.Builder
	fmt.Fprintf(&text, "Work through %s? They are saved as `%s`, where you can edit them. Decline with a reason to have others proposed.\n",
		count(len(r.Tasks), "task"), contract.Spec.Path)
	for i, t := range r.Tasks {
		fmt.Fprintf(&text, "\n%d. **%s** %s", i+1, t.Title, t.Text)
		for _, criterion := range t.Criteria {
			text.WriteString("\n   - " + criterion)
		}
		for _, check := range t.Checks {
			text.WriteString("\n   - check: `" + check + "`")
		}
	}
	return s.propose(text.String(), event.Proposal{Contract: contract}), nil
}

// proposesTasks reports whether a card is that of ProposeTasks, which the goal waits for.
func proposesTasks(card event.Card) bool {
	p := card.Proposal
	return p != nil && p.Limits == nil && p.Contract.Spec != nil && p.Contract.Spec.Tasks != nil
}

// tasksDeclined passes the owner's reason on to the agent. With none there is nothing to try next.
func (s *State) tasksDeclined(by event.Person, reason string) []event.Body {
	if reason == "" {
		return []event.Body{event.GoalPaused{}}
	}
	return []event.Body{event.MessageReceived{ID: fmt.Sprint("#", s.Seq+1), From: by, Text: "I decline those tasks. " + reason}}
}
