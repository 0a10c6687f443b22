package spec

import (
	"cmp"
	"slices"
)

// Ticked is the set of tasks that the file says are done.
func (s *Spec) Ticked() map[string]bool {
	done := map[string]bool{}
	for _, t := range s.Tasks {
		if t.Done {
			done[t.ID] = true
		}
	}
	return done
}

// Ready lists the tasks that can start, by priority and then in the file's order.
// Only done says what is done, since anyone can tick a box: start it from Ticked.
// What waits for a task that is blocked or set aside is not ready.
func (s *Spec) Ready(done, aside map[string]bool) []Task {
	open := func(id string) bool { return !done[id] }
	firstOpen := slices.IndexFunc(s.Tasks, func(t Task) bool { return open(t.ID) })
	var ready []Task
	for _, t := range s.Tasks {
		if open(t.ID) && !aside[t.ID] && t.Blocked == "" && t.After <= firstOpen && !slices.ContainsFunc(t.DependsOn, open) {
			ready = append(ready, t)
		}
	}
	slices.SortStableFunc(ready, func(a, b Task) int { return cmp.Compare(a.Priority, b.Priority) })
	return ready
}
