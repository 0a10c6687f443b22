package spec_test

import (
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tasklist"
)

func ticked(s *spec.Spec) map[string]bool {
	done := map[string]bool{}
	for _, t := range s.Tasks {
		if t.Done {
			done[t.ID] = true
		}
	}
	return done
}

// readyIn is what a goal would start next.
func readyIn(s *spec.Spec, done, aside map[string]bool) []session.Task {
	var list session.TaskList
	for _, t := range tasklist.Tasks(s) {
		task := session.Task{Task: t}
		if task.Done = done[t.ID]; aside[t.ID] {
			task.Aside = "stuck"
		}
		list = append(list, task)
	}
	return list.Ready()
}
