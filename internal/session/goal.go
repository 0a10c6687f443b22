package session

import (
	"time"

	"github.com/dogged/dogged/internal/event"
)

// Goal is a contract and how far the work on it has come.
type Goal struct {
	ID       int64 // the Seq of its GoalSet
	Contract event.Contract
	Limits   event.Limits
	State    event.GoalState
	Stopped  event.GoalStopped // why it is not active, if it stopped by itself
	Ending   *event.GoalEnding
	HandOff  HandOffNote
	Spend    event.Spend

	Tasks   Tasks
	Specs   []string // the paths of all task lists that it has had
	Vetting Vetting
	Restart Restart
	// Notes are the agent's last words in the latest rounds, and Heard the latest messages.
	Notes, Heard []string
	Asked        string // the agent's question, until a message follows it

	Preparation Preparation
	Forgone     []event.Forgone // the first few

	Rounds    int
	Round     Round // the latest
	Announced bool  // the model has been shown this contract
	Checks    []Check
	Checking  bool // a check is running
	Files     Files
	Undone    bool // a person has put files back since the checks ran
	UndoTold  bool

	Claim    *event.Claimed
	Ruling   *event.JudgeEnded // on the latest claim
	Refusals int               // claims that the judge has refused
}

// HandOffNote is the model's account of the work so far. It stands until there is more work.
type HandOffNote struct {
	Tried bool
	Text  string
}

// Round is what the rules need to know of one round.
type Round struct {
	Counts       bool // it is evidence: no person has stepped in since it began
	PassedBefore bool // every check passed when it began
	ChangedFiles bool
	UsedTools    bool
	LastWords    string // of the agent
	Start        Mark
	RolledBack   string // why, if it has been
	QuietBefore  int    // rounds in a row before it that changed nothing
}

// Files is what is known of the workspace.
type Files struct {
	event.Snapshotted // the latest
	// AgentAtWork means that whatever differs from the latest snapshot is the agent's doing.
	AgentAtWork bool
	// Stale means that a person may have changed files since the checks ran.
	Stale bool
	// JustChecked means that checks have run since it, with no pause in which a person would edit.
	JustChecked bool
	// AgentUntil is set if the agent's work ended with its driver, at about that time.
	AgentUntil time.Time
}

func newGoal(id int64, b event.GoalSet) *Goal {
	g := &Goal{ID: id, Limits: b.Limits, State: event.Active}
	g.adopt(b.Contract)
	return g
}

// over reports whether the goal can never be active again.
func (g *Goal) over() bool { return g.State == event.Complete || g.State == event.Cleared }

// Unfinished reports whether the goal still has a claim on its folder. One that
// is blocked or spent has stopped by itself, and gives way to a new goal.
func (g *Goal) Unfinished() bool {
	return g != nil && (g.State == event.Active || g.State == event.Paused)
}
