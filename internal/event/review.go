package event

import "time"

// ReviewRequested sends the command of a pending tool call to the reviewing model.
type ReviewRequested struct {
	Call    string `json:"call"`
	Command string `json:"command"`
}

// Reviewed is a verdict on the command of a pending tool call.
type Reviewed struct {
	Call    string     `json:"call"`
	Command string     `json:"command"`
	Verdict Permission `json:"verdict"`
	By      Reviewer   `json:"by"`
	Reason  string     `json:"reason,omitempty"`
}

// Permission is a review's outcome.
type Permission string

// The permissions. Ask is followed by another verdict.
const (
	Allow Permission = "allow"
	Deny  Permission = "deny"
	Ask   Permission = "ask"
)

// Reviewer says who gave a verdict.
type Reviewer string

// The reviewers.
const (
	ByRule    Reviewer = "rule" // the owner's, or that the command only reads
	ByModel   Reviewer = "model"
	ByPerson  Reviewer = "person"
	ByRuntime Reviewer = "runtime"
)

// Forgone is something that needed a person, and was denied because the session is unattended.
type Forgone struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// SetupSet gives the goal the project's set-up commands, to run from the first.
type SetupSet struct {
	Commands []string `json:"commands"`
}

// SetupStarted is the intent to run one of the project's set-up commands.
type SetupStarted struct {
	Command string `json:"command"`
}

// SetupRan is one run of a set-up command.
type SetupRan struct {
	Command string `json:"command"`
	// Failure is why it failed, if it did. A run that was Stopped is made again.
	Failure string        `json:"failure,omitempty"`
	Stopped bool          `json:"stopped,omitempty"`
	Output  string        `json:"output"`
	Refused []string      `json:"refused,omitempty"` // hosts that the network kept it from
	Took    time.Duration `json:"took_ns"`
}

// Type implements Body.
func (ReviewRequested) Type() string { return "review_requested" }

// Type implements Body.
func (Reviewed) Type() string { return "reviewed" }

// Type implements Body.
func (Forgone) Type() string { return "forgone" }

// Type implements Body.
func (SetupSet) Type() string { return "setup_set" }

// Type implements Body.
func (SetupStarted) Type() string { return "setup_started" }

// Type implements Body.
func (SetupRan) Type() string { return "setup_ran" }
