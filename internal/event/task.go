package event

// Spec is the file that a goal's tasks are in, and how they are to be worked.
type Spec struct {
	// Path is absolute. For prose it is where the tasks go once they are approved.
	Path    string `json:"path"`
	Context string `json:"context,omitempty"`
	// Objective is the file's. While the contract has the same, another spec's takes its place.
	Objective string `json:"objective,omitempty"`
	// Prose means that there are no tasks yet, and the agent is to propose some.
	Prose bool `json:"prose,omitempty"`
	// Plain means that it has no tasks, and is worked as any goal is.
	Plain    bool     `json:"plain,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Approved is the file of the approved tasks, which the runtime creates.
	Approved string `json:"approved,omitempty"`
	// Tasks, if set, replace the goal's. From then on TasksRead changes them.
	Tasks []Task `json:"tasks,omitempty"`
	// Commands are those of the contract's checks that the file gave, which are reviewed as
	// a task's are. With AtEnd they prove the whole, and are not asked of each task.
	Commands []string `json:"commands,omitempty"`
	AtEnd    bool     `json:"at_end,omitempty"`

	// Commit means that each task is committed, by Author and on Branch if that is set.
	Commit   bool   `json:"commit,omitempty"`
	Author   Author `json:"author,omitzero"`
	Branch   string `json:"branch,omitempty"`
	Parallel int    `json:"parallel,omitempty"`
}

// Listed reports whether there is a spec, and it has tasks.
func (s *Spec) Listed() bool { return s != nil && !s.Prose && !s.Plain }

// Author is a git identity.
type Author struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// Task is a task as its file has it.
type Task struct {
	ID       string   `json:"id"`
	Label    string   `json:"label,omitempty"` // what the file calls it, such as 1.2
	Title    string   `json:"title"`
	Text     string   `json:"text,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	Checks   []string `json:"checks,omitempty"`
	Done     bool     `json:"done,omitempty"`
	Blocked  string   `json:"blocked,omitempty"` // why the file holds it back

	Priority  float64  `json:"priority,omitempty"` // lowest first
	DependsOn []string `json:"depends_on,omitempty"`
	After     int      `json:"after,omitempty"` // it waits for this many at the start of the list
}

// TasksRead is an edit of the spec's file.
type TasksRead struct {
	Order   []string `json:"order,omitzero"` // of all ids, if that has changed
	Changed []Task   `json:"changed,omitempty"`
	// Doubtful means that the agent may have made it, so nothing in it lowers the bar.
	Doubtful bool `json:"doubtful,omitempty"`
}

// Branched says that the spec's branch is checked out.
type Branched struct {
	Branch string `json:"branch"`
}

// TaskStarted makes a task the current one. With no id it is the goal as a whole,
// which is proven last.
type TaskStarted struct {
	Task  string `json:"task"`
	Title string `json:"title"`
}

// Merged says that a sub-agent's work on the current task is in the workspace.
type Merged struct {
	// Conflict is what git said, if the agent must finish the merge.
	Conflict string `json:"conflict,omitempty"`
}

// TaskEnding is the intent to tick and commit the current task or, if it is Stuck, to take its changes back.
type TaskEnding struct {
	Proof   Proof  `json:"proof,omitempty"`
	Summary string `json:"summary,omitempty"`
	Stuck   string `json:"stuck,omitempty"`
}

// TaskEnded says that the files are in step. Without a TaskEnding before it, a person has ticked or removed the task.
type TaskEnded struct {
	Task   string `json:"task"`
	Commit string `json:"commit,omitempty"`
	Patch  string `json:"patch,omitempty"` // the file that keeps what was taken back
}

// Vetted says that a check from a spec has passed review.
type Vetted struct {
	Command string `json:"command"`
}

// Restarted gives a stalled goal one round with an empty context.
type Restarted struct {
	Reason string `json:"reason"`
}

// RolledBack says that the last round's changes have been taken back.
type RolledBack struct {
	Reason string `json:"reason"`
}

// Type implements Body.
func (TasksRead) Type() string { return "tasks_read" }

// Type implements Body.
func (Branched) Type() string { return "branched" }

// Type implements Body.
func (TaskStarted) Type() string { return "task_started" }

// Type implements Body.
func (Merged) Type() string { return "merged" }

// Type implements Body.
func (TaskEnding) Type() string { return "task_ending" }

// Type implements Body.
func (TaskEnded) Type() string { return "task_ended" }

// Type implements Body.
func (Vetted) Type() string { return "vetted" }

// Type implements Body.
func (Restarted) Type() string { return "restarted" }

// Type implements Body.
func (RolledBack) Type() string { return "rolled_back" }
