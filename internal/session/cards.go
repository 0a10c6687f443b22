package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
)

// maxPending bounds the cards that wait for an answer.
const maxPending = 20

// ErrAnswered refuses a second answer.
var ErrAnswered = errors.New("that card is not pending; it has been answered or closed")

// Cards is the cards that are not done with.
type Cards struct {
	Pending []PendingCard
	// Drafts holds, by card, the text that was approved and has not been sent.
	Drafts map[string]string
}

// PendingCard is a card that waits for its answer.
type PendingCard struct {
	event.Card
	Notified bool
	// Blocks means that the goal waits for it: the owner has not spoken since it was sent.
	Blocks bool
}

func (c *Cards) apply(body event.Body) {
	switch b := body.(type) {
	case event.CardSent:
		if b.Card.Kind.NeedsAnswer() {
			c.Pending = append(c.Pending, PendingCard{Card: b.Card, Blocks: b.Card.Proposal == nil})
		}
	case event.CardAnswered:
		if c.find(b.Card).Kind == event.DraftCard && b.Decision == event.Approve {
			if c.Drafts == nil {
				c.Drafts = map[string]string{}
			}
			c.Drafts[b.Card] = b.Text
		}
		c.remove(b.Card)
	case event.CardClosed:
		c.remove(b.Card)
	case event.DraftUsed:
		delete(c.Drafts, b.Card)
	case event.Notified:
		for i := range c.Pending {
			c.Pending[i].Notified = c.Pending[i].Notified || c.Pending[i].ID == b.Card
		}
	case event.MessageReceived:
		if b.From.Owner {
			c.unblock()
		}
	case event.GoalResumed:
		if b.Unanswered {
			c.unblock()
		}
	case event.GoalSet, event.GoalEdited:
		c.unblock()
	}
}

func (c *Cards) unblock() {
	for i := range c.Pending {
		c.Pending[i].Blocks = false
	}
}

func (c *Cards) remove(id string) {
	c.Pending = slices.DeleteFunc(c.Pending, func(p PendingCard) bool { return p.ID == id })
}

// first returns a copy of the oldest pending card that matches, or nil.
func (c *Cards) first(match func(PendingCard) bool) *event.Card {
	if i := slices.IndexFunc(c.Pending, match); i >= 0 {
		return new(c.Pending[i].Card)
	}
	return nil
}

func (c *Cards) find(id string) *event.Card {
	return c.first(func(p PendingCard) bool { return p.ID == id })
}

// Blocking returns the oldest card that the goal waits for, or nil.
func (c *Cards) Blocking() *event.Card { return c.first(func(p PendingCard) bool { return p.Blocks }) }

func (c *Cards) unnotified() *event.Card {
	return c.first(func(p PendingCard) bool { return !p.Notified })
}

// Card returns a pending card, or ErrAnswered.
func (s *State) Card(id string) (event.Card, error) {
	if card := s.Cards.find(id); card != nil {
		return *card, nil
	}
	return event.Card{}, ErrAnswered
}

// close returns the events that close every pending card of a kind.
func (c *Cards) close(kind event.CardKind, reason string) (events []event.Body) {
	for _, p := range c.Pending {
		if p.Kind == kind {
			events = append(events, event.CardClosed{Card: p.ID, Reason: reason})
		}
	}
	return events
}

// closeProposals does the same for proposals, which were made about the goal as it was.
func (c *Cards) closeProposals(except string) (events []event.Body) {
	for _, p := range c.Pending {
		if p.Proposal != nil && p.ID != except {
			events = append(events, event.CardClosed{Card: p.ID, Reason: "the goal has changed since"})
		}
	}
	return events
}

// send gives a card its id, which no other card can have unless two are sent from one state.
func (s *State) send(card event.Card) event.CardSent {
	card.ID = fmt.Sprint("c", s.Seq+1)
	return event.CardSent{Card: card}
}

// Gist is a card in a line or two.
func Gist(card event.Card) string {
	switch card.Kind {
	case event.PlanCard:
		return "plan awaiting review: " + card.Plan.Title
	case event.PaymentCard:
		return fmt.Sprintf("pay %s to %s", card.Payment.Amount, card.Payment.Payee)
	default:
		return card.Text
	}
}

// PlanContract is the contract that a plan becomes when it is approved as a goal.
func PlanContract(p *event.Plan) event.Contract {
	c := event.Contract{
		Objective: p.Objective, Scope: p.Scope, Constraints: p.Constraints,
		Attachments: []event.Attachment{{Name: "the approved plan", Text: p.Markdown}},
	}
	for _, command := range p.Checks {
		c.Checks = append(c.Checks, event.Check{Command: command})
	}
	return c
}

// Answer answers a pending card. Members may answer only questions.
type Answer struct {
	Card     string
	Decision event.Decision
	Text     string
	// Goal is what a plan becomes with ApproveAsGoal.
	Goal *SetGoal
}

// decisions lists how each kind of card can be answered.
var decisions = map[event.CardKind][]event.Decision{
	event.QuestionCard: {event.Reply, event.Decline},
	event.ApprovalCard: {event.Approve, event.Decline},
	event.DraftCard:    {event.Approve, event.Reply, event.Decline},
	event.SecretCard:   {event.Approve, event.Decline},
	event.PaymentCard:  {event.Approve, event.Decline},
	event.PlanCard:     {event.Approve, event.ApproveAsGoal, event.Reply, event.Decline},
}

func (c Answer) decide(s *State, by event.Person) ([]event.Body, error) {
	card, err := s.Card(c.Card)
	if err != nil {
		return nil, err
	}
	if !by.Owner && card.Kind != event.QuestionCard {
		return nil, fmt.Errorf("%w: only the owner answers a card of kind %s", ErrForbidden, card.Kind)
	}
	if !slices.Contains(decisions[card.Kind], c.Decision) {
		return nil, Invalid("a card of kind %s takes the decisions %v", card.Kind, decisions[card.Kind])
	}
	switch {
	case card.Kind == event.SecretCard:
		c.Text = ""
	case card.Kind == event.DraftCard && c.Decision == event.Approve && c.Text == "":
		c.Text = card.Draft
	case c.Decision == event.Reply || c.Text != "":
		if err := validText(c.Text); err != nil {
			return nil, err
		}
	}
	consequences, err := c.consequences(s, card)
	answered := event.CardAnswered{Card: c.Card, From: by, Decision: c.Decision, Text: c.Text}
	return slices.Concat(s.rehost(by), []event.Body{answered}, consequences), err
}

func (c Answer) consequences(s *State, card event.Card) ([]event.Body, error) {
	switch p := card.Proposal; {
	case c.Decision == event.ApproveAsGoal:
		events, err := c.Goal.events(s, "")
		return append(events, event.ModeSet{Mode: event.WorkMode}), err
	case c.Decision != event.Approve:
		return nil, nil
	case card.Kind == event.PlanCard:
		return []event.Body{event.ModeSet{Mode: event.WorkMode}}, nil
	case p == nil:
		return nil, nil
	case p.Limits != nil:
		return SetGoal{Contract: p.Contract, Limits: *p.Limits, Replace: true}.events(s, card.ID)
	default:
		return EditGoal{Contract: p.Contract}.events(s, card.ID)
	}
}
