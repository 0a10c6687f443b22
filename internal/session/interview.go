package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

const (
	// maxCritiques is how often the critic is called before the person sees a plan.
	maxCritiques  = 2
	maxObjections = 8
	// critiqueRoom is the bytes that a critique's prompt has beside the plan.
	critiqueRoom   = 12000
	critiqueOutput = 4096
	keptAnswers    = 40
)

// SaveSpec writes an approved plan into the workspace: SpecSaved.
type SaveSpec struct{ Plan event.Plan }

func (SaveSpec) action() {}

// Interview is plan mode in which the agent asks until the task is clear.
type Interview struct {
	On bool
	// Read means that the agent has read the workspace, and Looked that it has been shown the result.
	Read, Looked bool
	Said         []string // the task, and the latest answers

	Draft     *Draft
	Critiques int         // since the person last saw a plan
	Unsaved   *event.Plan // approved
}

// Draft is a plan that the person has not seen yet.
type Draft struct {
	Plan       event.Plan
	Reviewed   bool
	Objections []string
	Failure    string // why there is no review
	Returned   bool   // the agent has been told the objections
}

// applyToInterview needs the inbox, the cards and the turn as they were before the event.
func (s *State) applyToInterview(body event.Body) {
	in := &s.Interview
	switch b := body.(type) {
	case event.ModeSet:
		*in = Interview{On: b.Interview, Unsaved: in.Unsaved}
	case event.CardAnswered:
		if p := s.Cards.find(b.Card).Plan; p != nil && p.Interview && (b.Decision == event.Approve || b.Decision == event.ApproveAsGoal) {
			in.Unsaved = p
		}
	case event.SpecSaved:
		in.Unsaved = nil
	}
	if in.On {
		s.applyToAsking(body)
		in.applyToDraft(body)
	}
}

func (s *State) applyToAsking(body event.Body) {
	in := &s.Interview
	switch b := body.(type) {
	case event.Delivered:
		for _, id := range b.IDs {
			in.hear(*s.Inbox.find(id))
		}
	case event.ToolEnded:
		name := s.Turn.Pending[s.Turn.find(b.Result.CallID)].Call.Name
		in.Read = in.Read || !b.Result.Failed && (name == "read" || name == "search" || name == "shell")
	case event.ChildEnded:
		in.Read = in.Read || b.Failure == ""
	case event.CallStarted:
		in.Looked = in.Read
	}
}

func (in *Interview) hear(it Item) {
	if it.From.Outside != "" || it.Text == "" {
		return
	}
	said := clip(it.Text, requestBytes)
	if it.Answers != nil {
		said = fmt.Sprintf("(to %q) %s", clip(Gist(*it.Answers), requestBytes/3), said)
	}
	if in.Said = append(in.Said, said); len(in.Said) > keptAnswers {
		in.Said = slices.Delete(in.Said, 1, 2)
	}
}

func (in *Interview) applyToDraft(body event.Body) {
	switch b := body.(type) {
	case event.PlanDrafted:
		in.Draft = &Draft{Plan: b.Plan}
	case event.CardSent:
		if b.Card.Kind == event.PlanCard {
			in.Draft, in.Critiques = nil, 0
		} else if b.Card.Kind == event.QuestionCard && in.Draft != nil && in.Draft.Returned {
			in.Draft = nil // the answer will outdate it
		}
	}
	d := in.Draft
	if d == nil {
		return
	}
	switch b := body.(type) {
	case event.CallStarted:
		if b.Purpose == event.Critique {
			in.Critiques++
		}
	case event.CallEnded:
		if b.Purpose == event.Critique {
			d.hear(words(b.Message))
		}
	case event.CallFailed:
		if b.Purpose == event.Critique && b.Fault != model.Stopped { // as after a crash, when it is called again
			d.Failure = "its call failed: " + b.Error
		}
	case event.Told:
		d.Returned = d.Returned || b.Notice == event.Objected
	}
}

func (d *Draft) hear(reply string) {
	var said struct{ Objections *[]string }
	_, object, _ := strings.Cut(reply, "{")
	if json.NewDecoder(strings.NewReader("{"+object)).Decode(&said) != nil || said.Objections == nil {
		d.Failure = "its reply was no review"
		return
	}
	d.Reviewed = true
	for _, objection := range *said.Objections {
		if objection = oneLine(objection); objection != "" && len(d.Objections) < maxObjections {
			d.Objections = append(d.Objections, objection)
		}
	}
}

// oneLine makes text safe among a plan's Markdown, where a tag could hide what follows.
func oneLine(text string) string {
	return clip(strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "<", "‹"), 600)
}

// inInterview holds a question or a plan to the interview's rules.
func (s *State) inInterview(card event.Card) ([]event.Body, error) {
	switch {
	case s.Cards.first(func(p PendingCard) bool { return p.Kind == event.QuestionCard }) != nil:
		return nil, errors.New("ask one question at a time; end your turn, and go on once it is answered")
	case card.Kind == event.PlanCard:
		return append(s.Cards.close(event.PlanCard, "replaced by a newer plan"), event.PlanDrafted{Plan: *card.Plan}), nil
	case !s.Interview.Looked:
		return nil, errors.New("look at the repository first, with read or search; then ask only what it cannot tell you")
	default:
		return []event.Body{s.send(card)}, nil
	}
}

// awaitsCritic reports whether the open turn has a draft that must be dealt with before it goes on.
func (s *State) awaitsCritic() bool {
	d := s.Interview.Draft
	return d != nil && !d.Returned && len(s.Turn.Pending) == 0
}

// criticise takes a draft to the critic, and from there back to the agent or on to the person.
func (s *State) criticise() Action {
	d, again := s.Interview.Draft, s.Interview.Critiques < maxCritiques && !s.Inbox.steers()
	switch {
	case len(d.Objections) > 0 && again:
		return Tell{event.Objected}
	case d.Reviewed || d.Failure != "" || !again:
		return s.showDraft("it was interrupted")
	}
	call := s.freshCall(event.Critique, critiqueRoom+len(d.Plan.Markdown), min(critiqueOutput, s.Model().MaxOutput))
	if call, fits := s.left().fit(call); fits {
		return call
	}
	return s.showDraft("the budget cannot cover it")
}

// showDraft sends the draft to the person, with what the critic left standing above its objective.
func (s *State) showDraft(unreviewed string) Action {
	d := s.Interview.Draft
	plan := d.Plan
	plan.Interview, plan.Objections = true, d.Objections
	var remarks strings.Builder
	for _, objection := range d.Objections {
		remarks.WriteString("\n**The critic objects:** " + objection + "\n")
	}
	if d.Failure != "" {
		unreviewed = oneLine(d.Failure)
	}
	if !d.Reviewed {
		plan.Unreviewed = unreviewed
		remarks.WriteString("\n**The critic has not reviewed this plan:** " + unreviewed + "\n")
	}
	const objective = "\n## Objective\n"
	plan.Markdown = strings.Replace(plan.Markdown, objective, remarks.String()+objective, 1)
	return record(s.send(event.Card{Kind: event.PlanCard, Text: plan.Summary, Plan: &plan}))
}

// SpecSaved returns the events for the outcome of a SaveSpec, of which the owner hears.
func (s *State) SpecSaved(path string, err error) []event.Body {
	saved := event.SpecSaved{Path: path}
	text := fmt.Sprintf("The plan is saved as `%s`. `dogged run --spec %[1]s` starts it as a goal.", path)
	if err != nil {
		saved = event.SpecSaved{Failure: err.Error()}
		text = fmt.Sprintf("The plan could not be saved as a spec: %v. `dogged export %s` has its text.", err, s.ID)
	} else if s.goalRuns() && s.Plan == "" {
		text = fmt.Sprintf("The plan is saved as `%s`.", path)
	}
	return []event.Body{s.send(event.Card{Kind: event.TextCard, Text: text}), saved}
}
