package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// Errors of the commands about goals.
var (
	ErrNoGoal     = errors.New("this session has no goal; set one with /goal or `dogged run`")
	ErrComplete   = errors.New("the goal is already complete; set another with /goal or `dogged run`")
	ErrUnfinished = errors.New("the session has an unfinished goal")
	ErrUnpriced   = Invalid("a limit in USD needs the model's price")
)

// SetGoal starts a goal. It fails with ErrUnfinished unless it may replace the present one.
type SetGoal struct {
	Contract event.Contract
	Limits   event.Limits
	Replace  bool
}

// ProposeGoal asks, with a card, whether to start this goal, in place of any unfinished one.
type ProposeGoal struct {
	Contract event.Contract
	Limits   event.Limits
}

// EditGoal replaces the goal's contract.
type EditGoal struct{ Contract event.Contract }

// SetLimits changes the limits that are not zero in it.
type SetLimits struct{ Limits event.Limits }

// Pause stops the goal at once, at the step where it is.
type Pause struct{}

// Resume makes the goal active. With Unanswered, one that is active already goes
// on without the answers that it waits for.
type Resume struct{ Unanswered bool }

// Clear abandons the goal.
type Clear struct{}

func (c SetGoal) decide(s *State, by event.Person) ([]event.Body, error) {
	events, err := c.events(s, "")
	return append(s.rehost(by), events...), err
}

// events closes every proposal but the one that is being answered.
func (c SetGoal) events(s *State, answering string) ([]event.Body, error) {
	if s.Job != nil {
		return nil, errors.New("a job has no goal; set it in another session")
	}
	if err := cmp.Or(validContract(c.Contract), validLimits(c.Limits, s.Settings)); err != nil {
		return nil, err
	}
	events := s.Cards.closeProposals(answering)
	if s.Goal.Unfinished() {
		if !c.Replace {
			return nil, fmt.Errorf("%w, %q; clear it first, or ask to replace it", ErrUnfinished, s.Goal.Contract.Objective)
		}
		events = append(events, event.GoalCleared{})
	}
	return append(events, event.GoalSet{Contract: c.Contract, Limits: c.Limits}), nil
}

func (c ProposeGoal) decide(s *State, _ event.Person) ([]event.Body, error) { return c.events(s) }

func (c ProposeGoal) events(s *State) ([]event.Body, error) {
	if err := cmp.Or(validContract(c.Contract), validLimits(c.Limits, s.Settings)); err != nil {
		return nil, err
	}
	question := fmt.Sprintf("Start the goal %q?", c.Contract.Objective)
	if s.Goal.Unfinished() {
		question = fmt.Sprintf("Replace the unfinished goal %q with %q?", s.Goal.Contract.Objective, c.Contract.Objective)
	}
	return s.propose(question+listChecks(c.Contract), event.Proposal{Contract: c.Contract, Limits: &c.Limits}), nil
}

func (s *State) propose(text string, p event.Proposal) []event.Body {
	return append(s.Cards.closeProposals(""), s.send(event.Card{Kind: event.ApprovalCard, Text: text, Proposal: &p}))
}

func listChecks(c event.Contract) string {
	var list strings.Builder
	for _, check := range c.Checks {
		list.WriteString("\n- check: `" + check.Command + "`")
	}
	return list.String()
}

func (c EditGoal) decide(s *State, _ event.Person) ([]event.Body, error) { return c.events(s, "") }

func (c EditGoal) events(s *State, answering string) ([]event.Body, error) {
	return append(s.Cards.closeProposals(answering), event.GoalEdited(c)), cmp.Or(s.needGoal(), validContract(c.Contract))
}

func (c SetLimits) decide(s *State, _ event.Person) ([]event.Body, error) {
	if err := s.needGoal(); err != nil {
		return nil, err
	}
	if c.Limits.USD > 0 && !Priced(s.Settings) {
		return nil, ErrUnpriced
	}
	limits := Override(s.Goal.Limits, c.Limits)
	if err := validLimits(limits, s.Settings); err != nil || limits == s.Goal.Limits {
		return nil, err
	}
	return []event.Body{event.LimitsSet{Limits: limits}}, nil
}

// Override returns limits with those that are not zero in given put in their place.
func Override(limits, given event.Limits) event.Limits {
	return event.Limits{
		USD:    cmp.Or(given.USD, limits.USD),
		Tokens: cmp.Or(given.Tokens, limits.Tokens),
		Rounds: cmp.Or(given.Rounds, limits.Rounds),
		Time:   cmp.Or(given.Time, limits.Time),
	}
}

func (Pause) decide(s *State, _ event.Person) ([]event.Body, error) {
	if err := s.needGoal(); err != nil || s.Goal.State != event.Active {
		return nil, err
	}
	return []event.Body{event.GoalPaused{}}, nil
}

func (c Resume) decide(s *State, by event.Person) ([]event.Body, error) {
	if err := s.needGoal(); err != nil {
		return nil, err
	}
	events := s.rehost(by)
	switch {
	case s.Goal.State != event.Active || s.Wait != nil && s.Wait.For == event.ForDailyLimit:
		return append(events, event.GoalResumed{}), nil
	case c.Unanswered && s.Cards.Blocking() != nil:
		moot := func(card event.Card) bool { return card.Kind == event.QuestionCard || card.Command != "" }
		events = append(events, s.Cards.closeIf(moot, "the goal was resumed without an answer")...)
		return append(events, event.GoalResumed{Unanswered: true}), nil
	default:
		return events, nil
	}
}

func (Clear) decide(s *State, _ event.Person) ([]event.Body, error) {
	if s.Goal == nil || s.Goal.over() {
		return nil, nil
	}
	return slices.Concat(s.Cards.closeProposals(""), s.Cards.close(event.QuestionCard, "the goal was cleared"),
		[]event.Body{event.GoalCleared{}}), nil
}

func (s *State) needGoal() error {
	switch {
	case s.Goal == nil || s.Goal.State == event.Cleared:
		return ErrNoGoal
	case s.Goal.State == event.Complete:
		return ErrComplete
	default:
		return nil
	}
}

func validContract(c event.Contract) error {
	if strings.TrimSpace(c.Objective) == "" {
		return Invalid("the goal needs an objective")
	}
	seen := map[event.Check]bool{}
	for _, check := range c.Checks {
		if seen[check] {
			return Invalid("the check `%s` is given twice", check.Command)
		}
		seen[check] = true
	}
	return nil
}

// validLimits holds that whatever a model call uses is bounded by some limit.
func validLimits(l event.Limits, settings event.Settings) error {
	switch {
	case l.USD < 0 || l.Tokens < 0 || l.Rounds < 0 || l.Time < 0:
		return Invalid("a limit cannot be negative")
	case l.Tokens == 0 && !Priced(settings):
		return Invalid("a model with no price needs a limit in tokens")
	case l.Tokens == 0 && l.USD == 0:
		return Invalid("the goal needs a limit in USD or in tokens")
	default:
		return nil
	}
}

// Priced reports whether every model that a session may call has a price.
func Priced(s event.Settings) bool {
	unpriced := func(m *model.Endpoint) bool { return m != nil && m.Price == nil }
	return !slices.ContainsFunc([]*model.Endpoint{&s.Model, s.Fallback, s.Reviewer, s.Cheap, s.Judge}, unpriced)
}
