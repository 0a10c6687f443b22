package event

import "time"

// CheckStarted is the intent to run a check.
type CheckStarted struct {
	Check Check `json:"check"`
}

// CheckEnded is one run of a check.
type CheckEnded struct {
	Check  Check `json:"check"`
	Passed bool  `json:"passed"`
	// Stopped means that the run was interrupted, and proves nothing either way.
	Stopped  bool `json:"stopped,omitempty"`
	ExitCode int  `json:"exit_code"`
	// Problem is why it failed, when the exit code does not say.
	Problem string `json:"problem,omitempty"`
	// Unreadable means that a metric's command succeeded but gave no clear value.
	Unreadable bool `json:"unreadable,omitempty"`
	// Output is the head and tail of what it printed. If that is not all of it,
	// Saved names the file with the rest.
	Output      string        `json:"output"`
	Saved       string        `json:"saved,omitempty"`
	Fingerprint string        `json:"fingerprint"`
	Reading     *Reading      `json:"reading,omitempty"`
	Refused     []string      `json:"refused,omitempty"` // hosts that the network kept it from
	Took        time.Duration `json:"took_ns"`
}

// Reading is a metric's value and the line that it came from.
type Reading struct {
	Value float64 `json:"value"`
	Line  string  `json:"line"`
}

// Snapshotted records the workspace at one moment.
type Snapshotted struct {
	ID     string    `json:"id"`
	Moment Moment    `json:"moment"`
	Goal   int64     `json:"goal,omitempty"` // the Seq of the GoalSet that it was taken for
	Began  time.Time `json:"began,omitzero"` // by the clock that files' times are on
	// Base is the workspace as it would be without the agent. Its difference from
	// ID is all that the agent has changed for this goal, which Changes sums up.
	Base    string        `json:"base"`
	Changes Changes       `json:"changes"`
	Took    time.Duration `json:"took_ns"`
}

// Moment places a snapshot. Only what differs between a BeforeWork and the next
// AfterWork is the agent's doing. All else is that of checks and people.
type Moment string

// The moments.
const (
	BeforeWork Moment = "before_work"
	AfterWork  Moment = "after_work"
	AfterUndo  Moment = "after_undo"
	Aside      Moment = "aside"
)

// Changes sums up the agent's changes. Each list is capped, but never to nothing.
type Changes struct {
	Count     int    `json:"count"`
	Files     []File `json:"files,omitempty"`     // added, modified or deleted
	Forbidden []File `json:"forbidden,omitempty"` // protected, or out of scope
	Tests     []File `json:"tests,omitempty"`     // edited, deleted or skipped
}

// File is a path and a word on what happened to it.
type File struct {
	Path string `json:"path"`
	Note string `json:"note"`
}

// Undone is the intent to put some files back as they are in the Target snapshot.
// Before is the workspace just before. Redo means that Target precedes an earlier Undone.
type Undone struct {
	Before string `json:"before"`
	Target string `json:"target"`
	Redo   bool   `json:"redo,omitempty"`
}

// JudgeStarted hands the rest of the budget to a judge's session.
type JudgeStarted struct {
	Session string `json:"judge"`
}

// JudgeEnded takes the budget back. A judge that was interrupted has neither
// Findings nor a Failure.
type JudgeEnded struct {
	Findings []Finding `json:"findings,omitempty"`
	Failure  string    `json:"failure,omitempty"`
	Spend    Spend     `json:"spend"`
}

// Finding is the judge's verdict on one criterion.
type Finding struct {
	Criterion string  `json:"criterion"`
	Verdict   Verdict `json:"verdict"`
	Evidence  string  `json:"evidence"`
}

// Verdict is what the judge found.
type Verdict string

// The verdicts.
const (
	Met          Verdict = "met"
	Unmet        Verdict = "unmet"
	Unverifiable Verdict = "unverifiable"
)

// Type implements Body.
func (CheckStarted) Type() string { return "check_started" }

// Type implements Body.
func (CheckEnded) Type() string { return "check_ended" }

// Type implements Body.
func (Snapshotted) Type() string { return "snapshotted" }

// Type implements Body.
func (Undone) Type() string { return "undone" }

// Type implements Body.
func (JudgeStarted) Type() string { return "judge_started" }

// Type implements Body.
func (JudgeEnded) Type() string { return "judge_ended" }
