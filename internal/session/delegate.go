package session

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// Limits on sub-agents.
const (
	MaxDepth    = 2
	MaxChildren = 8  // of one session, at once
	maxPerTurn  = 64 // of one session
	// leastCalls is how many calls of the smallest size a sub-agent's share must cover.
	leastCalls = 3
)

// Delegate hands tasks to sub-agents. Their Limits are set here: each is lent an equal
// share of what is left, and the parent keeps one, so together they cannot overdraw it.
type Delegate struct{ Tasks []event.Delegated }

// DismissChildren stops every sub-agent.
type DismissChildren struct{}

func (r Delegate) grant(s *State) ([]event.Body, error) {
	switch n := len(r.Tasks); {
	case s.Rights.Depth >= MaxDepth:
		return nil, fmt.Errorf("sub-agents go only %d deep; do it yourself", MaxDepth)
	case len(s.Children.Running)+n > MaxChildren:
		return nil, fmt.Errorf("at most %d sub-agents work at once, and %d do now; hand over fewer tasks", MaxChildren, len(s.Children.Running))
	case s.Turn.Delegated+n > maxPerTurn:
		return nil, fmt.Errorf("a turn has at most %d sub-agents; do the rest yourself", maxPerTurn)
	case s.turnHalted() || s.Turn.ForGoal && s.Goal.Ending != nil:
		return nil, errors.New("the goal has stopped")
	}
	share := s.share(len(r.Tasks) + 1)
	var events []event.Body
	for _, task := range r.Tasks {
		task.Limits, task.ReadOnly = share, task.ReadOnly || s.ReadOnly()
		if !s.affords(task) {
			return nil, errors.New("what is left of the budget is too little to share; hand over fewer tasks, or do the work yourself")
		}
		events = append(events, task)
	}
	return events, nil
}

func (s *State) affords(task event.Delegated) bool {
	opening := newContext(0, s.SessionCreated).New
	input := opening.Bytes + opening.Tokens + len(task.Task)
	return unspent(task.Limits, event.Spend{}).covers(s.ChildSettings(task).Model, leastCalls*input, leastCalls*MinOutput)
}

func (DismissChildren) grant(s *State) ([]event.Body, error) {
	if s.Children.inTurn() == 0 {
		return nil, errors.New("no sub-agent is at work")
	}
	return []event.Body{event.ChildrenDismissed{}}, nil
}

// share is one of so many equal parts of what is left. Time is not divided, since they work at once.
func (s *State) share(parts int) (share event.Limits) {
	limits, _ := s.account()
	left := s.left()
	if limits.USD > 0 {
		share.USD = max(1, left.usd/model.Money(parts))
	}
	if limits.Tokens > 0 {
		share.Tokens = max(1, left.tokens/parts)
	}
	if s.timeLeft() < math.MaxInt64 {
		share.Time = max(1, s.timeLeft())
	}
	return share
}

// lent is what sub-agents may yet turn out to have spent.
func (c *Children) lent(forGoal bool) (all event.Spend) {
	for _, child := range c.Running {
		if child.ForGoal == forGoal {
			all = all.Plus(event.Spend{USD: child.Limits.USD, Usage: model.Usage{Input: child.Limits.Tokens}})
		}
	}
	return all
}

// ChildSettings are those of a task's sub-agent. Nobody can answer it, so what would need
// a person is denied and reported.
func (s *State) ChildSettings(task event.Delegated) event.Settings {
	settings := s.Settings
	settings.Limits, settings.Unattended = task.Limits, true
	if task.Cheap && settings.Cheap != nil {
		settings.Model = *settings.Cheap
	}
	if worker, ok := s.Worker(task.Worker); ok {
		settings.Model, settings.Fallback = worker, nil
	}
	return settings
}

// ChildRights are those of a task's sub-agent, given the paths that the goal protects.
func (s *State) ChildRights(task event.Delegated, protect []string) event.Rights {
	r := event.Rights{
		Depth: s.Rights.Depth + 1, ReadOnly: task.ReadOnly, Protect: protect, Project: s.Rights.Project,
		Hosts: s.Trust.Hosts, Exposed: s.Trust.Exposed, Group: s.Trust.Group, Rules: s.StandingRules(), Requests: s.Trust.Requests,
	}
	if s.Job != nil {
		r.Requests = slices.Concat([]string{clip(s.Job.Task, requestBytes)}, r.Requests)
	}
	if s.ForGoal() {
		r.Rules = slices.Concat(r.Rules, s.Goal.Contract.Constraints)
		r.Requests = slices.Concat([]string{clip(s.Goal.Contract.Objective, requestBytes)}, r.Requests)
	}
	return r
}

// ReadOnly reports whether nothing may be changed.
func (s *State) ReadOnly() bool { return s.Planning || s.Rights.ReadOnly || s.Goal.Splitting() }

func (s *State) assign(b event.Assigned) {
	r := b.Rights
	s.Rights, s.Opening = r, firstLine(b.Text)
	s.Trust = Trust{Exposed: r.Exposed, Group: r.Group, Private: s.Trust.Private, Hosts: slices.Clone(r.Hosts), Rules: slices.Clone(r.Rules), Requests: r.Requests}
	s.Turn = &Turn{Input: &event.Delivered{Text: b.Text}}
}

// forgo notes what was denied for want of a person: for a sub-agent's report, or else for the goal's.
func (s *State) forgo(f event.Forgone, forGoal bool) {
	list := &s.Forgone
	switch {
	case forGoal:
		list = &s.Goal.Forgone
	case s.Role != event.Child:
		return
	}
	if f.What = clip(f.What, 1000); len(*list) < maxForgone && !slices.Contains(*list, f) {
		*list = append(*list, f)
	}
}
