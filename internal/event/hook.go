package event

import "time"

// Occasion is when a hook runs. The names are Claude Code's, where it has one.
type Occasion string

// The occasions.
const (
	BeforeTool Occasion = "PreToolUse"
	AfterTool  Occasion = "PostToolUse"
	OnStop     Occasion = "Stop"
	OnGoalEnd  Occasion = "GoalEnd"
)

// Hook is a command that the owner, or a repository that they trust, has run on some occasion.
type Hook struct {
	Command    string `json:"command"`
	Repository bool   `json:"repository,omitempty"` // so it runs in the session's computer
}

// HooksStarted is the intent to run all the hooks of one occasion, side by side.
type HooksStarted struct {
	On    Occasion `json:"on"`
	Call  string   `json:"call,omitempty"` // the id of the tool call, if it is about one
	Hooks []Hook   `json:"hooks"`
}

// HooksEnded is what they answered.
type HooksEnded struct {
	On   Occasion  `json:"on"`
	Runs []HookRun `json:"runs"`
	// Held means that the turn, which was about to end, goes on.
	Held bool `json:"held,omitempty"`
	// Overruled is why it ends although a hook blocked that.
	Overruled string        `json:"overruled,omitempty"`
	Took      time.Duration `json:"took_ns"`
}

// HookRun is one hook's answer.
type HookRun struct {
	Hook    Hook   `json:"hook"`
	Blocks  bool   `json:"blocks,omitempty"`
	Said    string `json:"said,omitempty"`    // for the model
	Shown   string `json:"shown,omitempty"`   // for people
	Failure string `json:"failure,omitempty"` // which blocks nothing
	// Cut means that a stop or a crash ended it, so its answer is unknown.
	Cut bool `json:"cut,omitempty"`
}

// Hooked is the notice that passes on what hooks said.
const Hooked Notice = "hooked"

// Type implements Body.
func (HooksStarted) Type() string { return "hooks_started" }

// Type implements Body.
func (HooksEnded) Type() string { return "hooks_ended" }
