package api

// Order is the owner's command about a session's goal.
type Order struct {
	Action Action `json:"action"`
	// Goal is the new goal for Set, the parts to replace for Edit, and higher limits for Resume.
	Goal *Goal `json:"goal,omitempty"`
	// Replace lets Set drop an unfinished goal.
	Replace bool `json:"replace,omitempty"`
}

// Action is what an Order does.
type Action string

// The actions.
const (
	Set    Action = "set"
	Edit   Action = "edit"
	Pause  Action = "pause"
	Resume Action = "resume"
	Clear  Action = "clear"
	// Stop ends the running step and turn, and pauses the goal if there is one.
	Stop Action = "stop"
	// Run runs a job now. For a job, Pause and Resume are about its trigger.
	Run Action = "run"
)

// Goal is a goal as a person writes it. In an edit, a part that is nil or ""
// stays as it is, and an empty list or Metric removes that part.
type Goal struct {
	Objective    string   `json:"objective,omitempty"`
	Checks       []string `json:"checks,omitzero"`
	Metric       *Metric  `json:"metric,omitempty"`
	Criteria     []string `json:"criteria,omitzero"`
	Constraints  []string `json:"constraints,omitzero"`
	Scope        []string `json:"scope,omitzero"`
	Protect      []string `json:"protect,omitzero"`
	Files        []File   `json:"files,omitzero"`
	CheckTimeout string   `json:"check_timeout,omitempty"`
	Limits       Limits   `json:"limits,omitzero"`

	// Spec is a task list or a plan: a path on the server, absolute or in the workspace.
	Spec string `json:"spec,omitempty"`
	// Parallel and NoCommit go with Spec.
	Parallel string `json:"parallel,omitempty"`
	NoCommit bool   `json:"no_commit,omitempty"`
	// Fresh starts each round with an empty context, which is the default for tasks.
	Fresh *bool `json:"fresh,omitempty"`
	// Rollback takes back a round that makes the metric worse.
	Rollback *bool `json:"rollback,omitempty"`
}

// Metric is a command whose number must meet a target such as ">=75".
type Metric struct {
	Command string `json:"command,omitempty"`
	Target  string `json:"target,omitempty"`
	Regex   string `json:"regex,omitempty"`
}

// Limits are written as their flags are: "5", "2M", "20", "8h". One that is "" is not set.
type Limits struct {
	USD    string `json:"usd,omitempty"`
	Tokens string `json:"tokens,omitempty"`
	Rounds string `json:"rounds,omitempty"`
	Time   string `json:"time,omitempty"`
}
