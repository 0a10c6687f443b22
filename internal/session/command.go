package session

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// Command is an order from the owner. Nothing else can set a goal or a limit.
type Command interface {
	decide(*State) ([]event.Body, error)
}

// SetGoal starts a goal in a session that has none unfinished.
type SetGoal struct {
	Contract event.Contract
	Limits   event.Limits
}

// EditGoal replaces the goal's contract.
type EditGoal struct{ Contract event.Contract }

// SetLimits changes the limits that are not zero in it.
type SetLimits struct{ Limits event.Limits }

// Pause stops the goal at once, at the step where it is.
type Pause struct{}

// Resume makes the goal active.
type Resume struct{}

// Clear abandons the goal.
type Clear struct{}

// Say gives the agent a message, which also answers its question.
type Say struct{ Text string }

// Errors of Decide.
var (
	ErrNoGoal   = errors.New("this session has no goal; start one with `dogged run`")
	ErrComplete = errors.New("the goal is already complete; start another with `dogged run`")
	ErrUnpriced = errors.New("a limit in USD needs the model's price")
)

// Decide returns the events that carry out a command. A command that changes
// nothing gives none.
func (s *State) Decide(c Command) ([]event.Body, error) { return c.decide(s) }

func (c SetGoal) decide(s *State) ([]event.Body, error) {
	if s.Goal.Unfinished() || s.Turn != nil || s.Call != nil || s.Judge != "" {
		return nil, fmt.Errorf("this session is still on %q; clear that goal first", s.Goal.Contract.Objective)
	}
	if err := cmp.Or(validContract(c.Contract), s.validLimits(c.Limits)); err != nil {
		return nil, err
	}
	return []event.Body{event.GoalSet(c)}, nil
}

func (c EditGoal) decide(s *State) ([]event.Body, error) {
	if err := cmp.Or(s.needGoal(), validContract(c.Contract)); err != nil {
		return nil, err
	}
	return []event.Body{event.GoalEdited(c)}, nil
}

func (c SetLimits) decide(s *State) ([]event.Body, error) {
	if err := s.needGoal(); err != nil {
		return nil, err
	}
	if c.Limits.USD > 0 && !Priced(s.Settings) {
		return nil, ErrUnpriced
	}
	old := s.Goal.Limits
	limits := event.Limits{
		USD:    cmp.Or(c.Limits.USD, old.USD),
		Tokens: cmp.Or(c.Limits.Tokens, old.Tokens),
		Rounds: cmp.Or(c.Limits.Rounds, old.Rounds),
		Time:   cmp.Or(c.Limits.Time, old.Time),
	}
	if err := s.validLimits(limits); err != nil || limits == old {
		return nil, err
	}
	return []event.Body{event.LimitsSet{Limits: limits}}, nil
}

func (Pause) decide(s *State) ([]event.Body, error) {
	if err := s.needGoal(); err != nil || s.Goal.State != event.Active {
		return nil, err
	}
	return []event.Body{event.GoalPaused{}}, nil
}

func (Resume) decide(s *State) ([]event.Body, error) {
	if err := s.needGoal(); err != nil || s.Goal.State == event.Active && s.Wait == nil {
		return nil, err
	}
	return []event.Body{event.GoalResumed{}}, nil
}

func (Clear) decide(s *State) ([]event.Body, error) {
	if s.Goal == nil || s.Goal.over() {
		return nil, nil
	}
	return []event.Body{event.GoalCleared{}}, nil
}

func (c Say) decide(s *State) ([]event.Body, error) {
	if strings.TrimSpace(c.Text) == "" {
		return nil, errors.New("the message is empty")
	}
	if err := s.needGoal(); err != nil {
		return nil, err
	}
	return []event.Body{event.MessageReceived{Text: c.Text}}, nil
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
		return errors.New("the goal needs an objective")
	}
	seen := map[event.Check]bool{}
	for _, check := range c.Checks {
		if seen[check] {
			return fmt.Errorf("the check `%s` is given twice", check.Command)
		}
		seen[check] = true
	}
	return nil
}

// validLimits holds that whatever a model call uses is bounded by some limit.
func (s *State) validLimits(l event.Limits) error {
	switch {
	case l.USD < 0 || l.Tokens < 0 || l.Rounds < 0 || l.Time < 0:
		return errors.New("a limit cannot be negative")
	case l.Tokens == 0 && !Priced(s.Settings):
		return errors.New("a model with no price needs a limit in tokens")
	case l.Tokens == 0 && l.USD == 0:
		return errors.New("the goal needs a limit in USD or in tokens")
	default:
		return nil
	}
}

// Priced reports whether every model that a session may call has a price.
func Priced(s event.Settings) bool {
	return s.Model.Price != nil && (s.Fallback == nil || s.Fallback.Price != nil)
}
