package session

import (
	"slices"

	"github.com/dogged/dogged/internal/event"
)

// Attempt is a sub-agent's try at a task, made in a worktree beside others. It proves nothing:
// once merged, it is checked and judged as the agent's own work would be.
type Attempt struct {
	Task            string
	Session         string
	Report, Failure string
	Merged          *event.Merged
}

// startAttempts hands out ready tasks, none of which waits for another. It returns nil if they
// are too few, the budget cannot be shared, or earlier attempts wait to be merged.
func (s *State) startAttempts(ready []Task) (events []event.Body) {
	g := s.Goal
	if g.Contract.Spec.Parallel < 2 || slices.ContainsFunc(ready, g.Tasks.hasAttempt) || ready[0].Attempted {
		return nil
	}
	ready = slices.DeleteFunc(slices.Clone(ready), func(t Task) bool { return t.Attempted })
	if ready = ready[:min(len(ready), g.Contract.Spec.Parallel, MaxChildren)]; len(ready) < 2 || s.timeLeft() <= 0 {
		return nil
	}
	share := s.share(len(ready) + 1)
	for _, t := range ready {
		task := event.Delegated{Task: t.Name(), Attempt: t.ID, Limits: share}
		if !s.affords(task) {
			return nil
		}
		events = append(events, task)
	}
	return events
}

func (ts *Tasks) hasAttempt(t Task) bool {
	return slices.ContainsFunc(ts.Attempts, func(d Attempt) bool { return d.Task == t.ID })
}

func (ts *Tasks) addAttempt(task string, b event.ChildEnded) {
	if t := ts.List.Find(task); t != nil {
		t.Attempted = true
		ts.Attempts = append(ts.Attempts, Attempt{Task: task, Session: b.Session, Report: b.Report, Failure: b.Failure})
	}
}

// unmerged returns the current task's attempt if it is still to be merged, or nil.
func (g *Goal) unmerged() *Attempt {
	if c := g.Task(); c != nil && c.Attempt != nil && c.Attempt.Merged == nil && g.Ending == nil {
		return c.Attempt
	}
	return nil
}

// merge takes the report of an attempt that went in cleanly as the claim.
func (g *Goal) merge(b event.Merged) {
	c := g.Task()
	if c == nil || c.Attempt == nil {
		return
	}
	c.Attempt.Merged = &b
	g.aim()
	if g.makeChecksDue(); b.Conflict == "" && c.Attempt.Failure == "" {
		g.Claim = &event.Claimed{Summary: c.Attempt.Report}
	}
}

// markerCheck is the runtime's own check, if one is needed, that a conflict is not committed as it stands.
func (c *Current) markerCheck() []string {
	if c == nil || c.Attempt == nil || c.Attempt.Merged == nil || c.Attempt.Merged.Conflict == "" {
		return nil
	}
	return []string{"! git grep -n '^>>>>>>> refs/dogged/" + c.Attempt.Session + "'"}
}
