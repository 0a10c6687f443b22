package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/dogged/dogged/internal/event"
)

// Children is a session's sub-agents. Those that the agent starts live within a turn: it stays
// open while they work, so what they change is the agent's doing and what they spend is the
// turn's. Those that attempt tasks belong to the goal, and change only their worktrees.
type Children struct {
	Running []Child
	Reports []Report  // that the model has not been shown
	Since   time.Time // from when the wait for them has not been charged
}

// Child is a task that has been handed over, and has not ended.
type Child struct {
	event.Delegated
	Session   string // empty until it starts
	ForGoal   bool
	Dismissed bool // it has been told to stop
}

// Report is what became of a task.
type Report struct {
	Task string // its first line
	event.ChildEnded
}

// applyToChildren needs the turn and the goal as they were before the event.
func (s *State) applyToChildren(e event.Event) {
	c := &s.Children
	switch b := e.Body.(type) {
	case event.Delegated:
		c.Running = append(c.Running, Child{Delegated: b, ForGoal: s.ForGoal()})
		c.Since = e.Time
	case event.ChildStarted:
		c.find("").Session = b.Session
	case event.ChildEnded:
		s.endChild(b)
		c.Since = e.Time
	case event.Waiting:
		c.Since = e.Time
	case event.Told:
		if b.Notice == event.Reported {
			s.Trust.Exposed = true
			s.Trust.Private = s.Trust.Private || !s.Trust.Group && slices.ContainsFunc(c.Reports, func(r Report) bool { return r.Private })
			c.Reports = nil
		}
	case event.Delivered: // whoever spoke must not wait for them
		c.each(func(child *Child) { child.Background = true })
	case event.Stopped:
		c.dismiss(func(Child) bool { return true })
	case event.TurnEnded, event.ChildrenDismissed:
		c.dismiss(func(child Child) bool { return child.Attempt == "" })
	case event.ModeSet:
		c.dismiss(func(child Child) bool { return b.Mode == event.PlanMode && (child.ForGoal || !child.ReadOnly) })
	case event.GoalPaused, event.GoalEnding, event.GoalStopped:
		c.dismiss(func(child Child) bool { return child.ForGoal })
	case event.GoalSet, event.GoalCleared:
		c.dismiss(func(child Child) bool { return child.ForGoal })
		if _, anew := b.(event.GoalSet); anew {
			c.each(func(child *Child) { child.ForGoal = false })
		}
	case event.LimitsSet: // what they were lent may no longer be there
		c.dismiss(func(child Child) bool { return child.ForGoal && lowers(s.Goal.Limits, b.Limits) })
	}
}

func lowers(old, set event.Limits) bool {
	return set.USD > 0 && (old.USD == 0 || set.USD < old.USD) || set.Tokens > 0 && (old.Tokens == 0 || set.Tokens < old.Tokens)
}

func (s *State) endChild(b event.ChildEnded) {
	c := &s.Children
	child := *c.find(b.Session)
	c.Running = slices.DeleteFunc(c.Running, func(other Child) bool { return other.Session == b.Session })
	if child.Attempt == "" {
		c.Reports = append(c.Reports, Report{Task: firstLine(child.Task), ChildEnded: b})
	} else if child.ForGoal {
		s.Goal.Tasks.addAttempt(child.Attempt, b)
	}
	if s.Spend = s.Spend.Plus(b.Spend); !child.ForGoal {
		s.Errand = s.Errand.Plus(b.Spend)
	} else {
		s.Goal.Spend = s.Goal.Spend.Plus(b.Spend)
		s.Goal.makeChecksDue()
	}
	for _, f := range b.Forgone {
		s.forgo(f, child.ForGoal && s.Settings.Unattended) // or else the agent can ask for it itself
	}
}

func (c *Children) find(session string) *Child {
	if i := slices.IndexFunc(c.Running, func(child Child) bool { return child.Session == session }); i >= 0 {
		return &c.Running[i]
	}
	return nil
}

func (c *Children) each(change func(*Child)) {
	for i := range c.Running {
		change(&c.Running[i])
	}
}

// dismiss forgets a task that has not started, since it has nothing to report.
func (c *Children) dismiss(match func(Child) bool) {
	c.each(func(child *Child) { child.Dismissed = child.Dismissed || match(*child) })
	c.Running = slices.DeleteFunc(c.Running, func(child Child) bool { return child.Dismissed && child.Session == "" })
}

// Dismissed lists the sessions of the sub-agents that are to stop.
func (c *Children) Dismissed() (sessions []string) {
	for _, child := range c.Running {
		if child.Dismissed {
			sessions = append(sessions, child.Session)
		}
	}
	return sessions
}

func (c *Children) attempting() (n int) {
	for _, child := range c.Running {
		if child.Attempt != "" {
			n++
		}
	}
	return n
}

func (c *Children) inTurn() int { return len(c.Running) - c.attempting() }

func (c *Children) inForeground() bool {
	return slices.ContainsFunc(c.Running, func(child Child) bool { return !child.Background && child.Attempt == "" })
}

// any reports whether there is, or will be, a report for the model.
func (c *Children) any() bool { return c.inTurn()+len(c.Reports) > 0 }

// reportsDue holds the reports of one call back until all are in.
func (c *Children) reportsDue() bool { return len(c.Reports) > 0 && !c.inForeground() }

// mustAwaitChildren reports whether the turn can do nothing until a sub-agent ends.
func (s *State) mustAwaitChildren() bool {
	t, c := s.Turn, &s.Children
	switch {
	case c.inTurn() == 0 || len(t.Pending) > 0:
		return false
	case t.Calls >= MaxCalls:
		return !s.Inbox.anyWaits() && !s.goalNews() // for which the turn ends
	default:
		hasNews := s.Inbox.steers() || t.Listening && s.Inbox.anyWaits() || s.goalNews()
		return !hasNews && (c.inForeground() || t.Done && len(c.Reports) == 0)
	}
}

// awaitChildren is a sleep, so a message wakes it and a long one is compacted.
func (s *State) awaitChildren() Action {
	wait := event.Waiting{For: event.ForChildren, Reason: count(s.Children.inTurn(), "sub-agent") + " at work"}
	if s.Turn.Done {
		return record(append(s.owedReply(), wait)...)
	}
	return record(wait)
}

// Collect turns the state of a sub-agent that has come to rest into its parent's event.
func (s *State) Collect(child *State, now time.Time) event.ChildEnded {
	ended := event.ChildEnded{
		Session: child.ID, Report: child.Parting.Words, Failure: child.Failure, Forgone: child.Forgone,
		Spend: child.Spend, Private: child.Trust.Private,
	}
	if child.Halted > 0 && !child.Parting.Done {
		ended.Failure = cmp.Or(ended.Failure, "it was stopped")
	}
	if ended.Spend.Took = 0; s.Turn == nil || s.Wait != nil && s.Wait.For == event.ForChildren {
		ended.Spend.Took = max(0, min(child.Spend.Took, now.Sub(s.Children.Since)))
	}
	return ended
}
