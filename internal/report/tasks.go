package report

import (
	"cmp"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// maxListed bounds the tasks in a Result, which is sent at every change.
const maxListed = 500

// Task is a part of a goal. A goal given on the command line has none.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Done  bool   `json:"done"`

	Label  string    `json:"label,omitempty"` // what its file calls it
	State  TaskState `json:"state"`
	Reason string    `json:"reason,omitempty"` // why it is set aside or blocked
	Checks []string  `json:"checks,omitempty"`
	Commit string    `json:"commit,omitempty"`
}

// TaskState is where a task stands.
type TaskState string

// The states.
const (
	TaskOpen    TaskState = "open"
	TaskWorking TaskState = "working"
	TaskDone    TaskState = "done"
	TaskAside   TaskState = "aside"
	TaskBlocked TaskState = "blocked" // by its file
)

// Tasks is a goal's progress through its spec.
type Tasks struct {
	Spec   string `json:"spec"`
	Branch string `json:"branch,omitempty"`
	Total  int    `json:"total"`
	Done   int    `json:"done"`
	// Parallel and NoCommit are how they are worked.
	Parallel int  `json:"parallel,omitempty"`
	NoCommit bool `json:"no_commit,omitempty"`
	// List is in the file's order. Of a very long one, it starts near the first that is not done.
	List []Task `json:"list"`
}

func taskOf(t session.Task, working bool) Task {
	out := Task{ID: t.ID, Title: t.Title, Done: t.Done, Label: t.Label, State: TaskOpen, Checks: t.Checks, Commit: t.Commit}
	switch {
	case t.Done:
		out.State = TaskDone
	case working:
		out.State = TaskWorking
	case t.Aside != "":
		out.State, out.Reason = TaskAside, t.Aside
	case t.Blocked != "":
		out.State, out.Reason = TaskBlocked, t.Blocked
	}
	return out
}

func tasksOf(s *session.State) *Tasks {
	g := s.Goal
	list := g.Tasks.List
	if len(list) == 0 {
		return nil
	}
	all := &Tasks{Spec: g.Contract.Spec.Path, Branch: g.Tasks.Branch, Total: len(list), Done: len(list) - list.Open()}
	all.Parallel, all.NoCommit = g.Contract.Spec.Parallel, !g.Contract.Spec.Commit
	current := cmp.Or(g.Task(), &session.Current{})
	from := max(0, min(slices.IndexFunc(list, func(t session.Task) bool { return !t.Done })-maxListed/10, len(list)-maxListed))
	for _, t := range list[from:min(len(list), from+maxListed)] {
		attempting := slices.ContainsFunc(s.Children.Running, func(c session.Child) bool { return c.Attempt == t.ID })
		all.List = append(all.List, taskOf(t, attempting || t.ID == current.ID))
	}
	return all
}

// AllTasks lists a goal's tasks, however many.
func AllTasks(s *session.State) (all []Task) {
	for _, t := range s.Goal.Tasks.List {
		all = append(all, taskOf(t, false))
	}
	return all
}

func understoodTasks(spec *event.Spec) []Task {
	tasks := []Task{}
	if spec != nil {
		for _, t := range spec.Tasks {
			tasks = append(tasks, taskOf(session.Task{Task: t}, false))
		}
	}
	return tasks
}
