package session

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// TaskList is a goal's tasks. It follows their file, but is itself the truth: a task is
// done once the runtime has proven it, or a person has ticked it.
type TaskList []Task

// Task is a task and how far it has come.
type Task struct {
	event.Task
	Seen      string // a digest of it as the file last had it; empty if the file has lost it
	Forged    bool   // the file says that it is done, and it is not
	Doubted   bool   // the agent may have written its checks, so they prove nothing alone
	Aside     string // why it was given up
	Commit    string
	Attempted bool // a sub-agent has had its try
}

// Name is what people call the task.
func (t Task) Name() string { return strings.TrimSpace(t.Label + " " + t.Title) }

func newTaskList(tasks []event.Task) TaskList {
	list := make(TaskList, len(tasks))
	for i, t := range tasks {
		list[i] = Task{Task: t, Seen: digest(t)}
	}
	return list
}

// digest leaves out the task's place in the order, which an edit of another can change.
func digest(t event.Task) string {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q %q %q %q %v %q", t.Title, t.Text, t.Criteria, t.Checks, t.Done, t.Blocked)
	return fmt.Sprintf("%x", hash.Sum64())
}

// placed returns t in the place that f has.
func (t Task) placed(f event.Task) Task {
	t.Label, t.Priority, t.DependsOn, t.After = f.Label, f.Priority, f.DependsOn, f.After
	return t
}

func (t Task) isAsIn(f event.Task) bool {
	return t.Seen == digest(f) && t.Label == f.Label && t.Priority == f.Priority && t.After == f.After &&
		slices.Equal(t.DependsOn, f.DependsOn)
}

// Find returns a task by its id, or nil.
func (l TaskList) Find(id string) *Task {
	if i := slices.IndexFunc(l, func(t Task) bool { return t.ID == id }); i >= 0 {
		return &l[i]
	}
	return nil
}

func (l TaskList) byID() map[string]Task {
	tasks := make(map[string]Task, len(l))
	for _, t := range l {
		tasks[t.ID] = t
	}
	return tasks
}

func (l TaskList) inFile() (ids []string) {
	for _, t := range l {
		if t.Seen != "" {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// Edit returns the event for what the file now says, and whether that is news.
func (l TaskList) Edit(file []event.Task, doubtful bool) (event.TasksRead, bool) {
	edit, known := event.TasksRead{Order: []string{}, Doubtful: doubtful}, l.byID()
	for _, f := range file {
		if edit.Order = append(edit.Order, f.ID); !known[f.ID].isAsIn(f) {
			edit.Changed = append(edit.Changed, f)
		}
	}
	if slices.Equal(edit.Order, l.inFile()) {
		edit.Order = nil
	}
	return edit, edit.Order != nil || edit.Changed != nil
}

func (l TaskList) edited(b event.TasksRead) (list TaskList) {
	known, order := l.byID(), b.Order
	if order == nil {
		order = l.inFile()
	}
	for _, f := range b.Changed {
		known[f.ID] = known[f.ID].edited(f, b.Doubtful)
	}
	for _, id := range order {
		list = append(list, known[id])
		delete(known, id)
	}
	for _, t := range l {
		if _, gone := known[t.ID]; gone && !t.Done && (b.Doubtful || t.Seen == "") {
			t.Seen, t.Forged, t.After = "", false, min(t.After, len(order))
			list = append(list, t)
		}
	}
	return list
}

// edited takes a person's edit whole. Of a doubtful one it takes only what asks for more.
func (t Task) edited(f event.Task, doubtful bool) Task {
	switch seen := digest(f); {
	case seen == t.Seen:
	case !doubtful:
		t = Task{Task: f, Seen: seen, Commit: t.Commit, Attempted: t.Attempted}
	case t.ID == "":
		t = Task{Task: f, Seen: seen, Forged: f.Done, Doubted: true}
		t.Done = false
	default:
		t.Seen, t.Forged = seen, f.Done && !t.Done
		t.Doubted = t.Doubted || len(union(t.Checks, f.Checks)) > len(t.Checks)
		t.Criteria, t.Checks = union(t.Criteria, f.Criteria), union(t.Checks, f.Checks)
		if strings.Contains(f.Text, t.Text) {
			t.Text = f.Text
		} else if !strings.Contains(t.Text, f.Text) {
			t.Text += "\n\nThe file now also says:\n" + f.Text
		}
	}
	return t.placed(f)
}

func union(list, more []string) []string {
	return append(slices.Clip(list), slices.DeleteFunc(slices.Clone(more), func(s string) bool { return slices.Contains(list, s) })...)
}

// Open counts the tasks that are not done.
func (l TaskList) Open() (n int) {
	for _, t := range l {
		if !t.Done {
			n++
		}
	}
	return n
}

// Ready lists the tasks that can start, by priority and then in the file's order.
func (l TaskList) Ready() (ready []Task) {
	open := map[string]bool{}
	for _, t := range l {
		open[t.ID] = !t.Done
	}
	firstOpen := slices.IndexFunc(l, func(t Task) bool { return !t.Done })
	for _, t := range l {
		waits := t.After > firstOpen || slices.ContainsFunc(t.DependsOn, func(id string) bool { return open[id] })
		if !t.Done && t.Aside == "" && t.Blocked == "" && !waits {
			ready = append(ready, t)
		}
	}
	slices.SortStableFunc(ready, func(a, b Task) int { return cmp.Compare(a.Priority, b.Priority) })
	return ready
}

// whyUnfinished says what keeps the open tasks from being done.
func (l TaskList) whyUnfinished() string {
	const most = 5
	why := []string{fmt.Sprintf("%d of %s are not done", l.Open(), count(len(l), "task"))}
	for _, t := range l {
		if reason := cmp.Or(t.Aside, t.Blocked); !t.Done && reason != "" && len(why) <= most {
			why = append(why, t.Name()+": "+reason)
		}
	}
	return strings.Join(why, "\n")
}
