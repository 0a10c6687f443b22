package event

// Delegated sets a part of the budget aside for a sub-agent's task.
type Delegated struct {
	Task   string `json:"task"`
	Limits Limits `json:"limits"`
	// Cheap asks for the session's cheaper model, if it has one.
	Cheap    bool `json:"cheap,omitempty"`
	ReadOnly bool `json:"read_only,omitempty"`
	// Worker names one of Settings.Workers, to do the task in the place of a model.
	Worker string `json:"worker,omitempty"`
	// Background means that the parent goes on working meanwhile.
	Background bool `json:"background,omitempty"`
	// Attempt is the id of the spec's task, if the runtime hands that out to be done in a worktree.
	Attempt string `json:"attempt,omitempty"`
}

// ChildStarted gives a session to the oldest task that has none. It is committed with that session's first events.
type ChildStarted struct {
	Session string `json:"child"`
}

// ChildrenDismissed stops all of a session's sub-agents, as the agent asked.
type ChildrenDismissed struct{}

// ChildEnded takes a sub-agent's report, and the rest of its budget back.
type ChildEnded struct {
	Session string    `json:"child"`
	Report  string    `json:"report,omitempty"`
	Failure string    `json:"failure,omitempty"` // why it did not finish
	Forgone []Forgone `json:"forgone,omitempty"`
	// Spend has only the time for which the parent did nothing but wait.
	Spend   Spend `json:"spend"`
	Private bool  `json:"private,omitempty"`
}

// Assigned opens a sub-agent's one turn.
type Assigned struct {
	Text   string `json:"text"`
	Rights Rights `json:"rights"`
}

// Rights are what a sub-agent takes over from its parent. None is wider than the parent's.
type Rights struct {
	Depth    int      `json:"depth"` // 1 for the child of an agent
	ReadOnly bool     `json:"read_only,omitempty"`
	Protect  []string `json:"protect,omitempty"`
	Hosts    []string `json:"hosts,omitempty"`
	Exposed  bool     `json:"exposed,omitempty"`
	Group    bool     `json:"group,omitempty"`
	// Project is the workspace whose settings apply, if it works in a worktree of that.
	Project string `json:"project,omitempty"`
	// Rules and Requests are the owner's own words, which are all that a reviewer goes by.
	Rules    []string `json:"rules,omitempty"`
	Requests []string `json:"requests,omitempty"`
}

// Type implements Body.
func (Delegated) Type() string { return "delegated" }

// Type implements Body.
func (ChildStarted) Type() string { return "child_started" }

// Type implements Body.
func (ChildrenDismissed) Type() string { return "children_dismissed" }

// Type implements Body.
func (ChildEnded) Type() string { return "child_ended" }

// Type implements Body.
func (Assigned) Type() string { return "assigned" }
