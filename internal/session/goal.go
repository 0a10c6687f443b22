package session

import (
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// Goal is a contract and how far the work on it has come.
type Goal struct {
	Contract event.Contract
	Limits   event.Limits
	State    event.GoalState
	Stopped  event.GoalStopped // why it is not active, if it stopped by itself
	Ending   *event.GoalEnding
	HandOff  HandOffNote
	Spend    event.Spend

	Rounds    int
	Round     Round // the latest
	Announced bool  // the model has been shown this contract
	Checks    []Check
	Checking  bool // a check is running
	Files     Files
	Undone    bool // a person has put files back, and the model has not been told

	Claim    *event.Claimed
	Question string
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
	QuietBefore  int    // rounds in a row before it that changed nothing
}

// Files is what is known of the workspace.
type Files struct {
	event.Snapshotted // the latest
	// AgentAtWork means that whatever differs from the latest snapshot is the agent's doing.
	AgentAtWork bool
	// Stale means that a person may have changed files since the checks ran.
	Stale bool
}

func newGoal(b event.GoalSet) *Goal {
	g := &Goal{Limits: b.Limits, State: event.Active}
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

func (g *Goal) apply(body event.Body, inTurn bool) {
	g.applyOrder(body, inTurn)
	g.applyWork(body)
	g.applyEvidence(body)
}

func (g *Goal) applyOrder(body event.Body, inTurn bool) {
	switch b := body.(type) {
	case event.GoalEdited:
		g.adopt(b.Contract)
		g.Claim, g.Question = nil, ""
		g.startOver()
		g.recheck(inTurn)
	case event.LimitsSet:
		g.Limits = b.Limits
		if g.Ending != nil && g.Ending.State == event.Spent {
			g.Ending = nil
		}
	case event.GoalPaused:
		g.State = event.Paused
	case event.GoalResumed:
		g.resume(inTurn)
	case event.GoalCleared:
		g.State, g.Stopped = event.Cleared, event.GoalStopped{}
	case event.MessageReceived:
		g.Question, g.Round.Counts = "", false
	case event.GoalEnding:
		g.Ending = &b
	case event.GoalStopped:
		g.State, g.Stopped, g.Ending = b.State, b, nil
	}
}

func (g *Goal) resume(inTurn bool) {
	if !inTurn {
		g.Question = ""
		g.recheck(false)
	}
	// A round that was only paused goes on, and is still evidence of completion.
	counts := g.Round.Counts && inTurn
	g.startOver()
	g.Round.Counts = counts
	g.State, g.Stopped = event.Active, event.GoalStopped{}
}

// startOver resets the counts that lead to a block.
func (g *Goal) startOver() {
	g.Round.Counts, g.Round.QuietBefore = false, 0
	g.Ruling, g.Refusals = nil, 0
	for i := range g.Checks {
		g.Checks[i].SameBefore = 0
	}
}

// recheck makes the evidence be gathered again. In a turn there is no need: it
// is gathered when the turn ends.
func (g *Goal) recheck(inTurn bool) {
	if !inTurn {
		g.Files.Stale = g.Files.ID != ""
		g.makeChecksDue()
	}
}

func (g *Goal) applyWork(body event.Body) {
	switch b := body.(type) {
	case event.RoundStarted:
		g.startRound(b.Round)
	case event.TurnEnded:
		g.makeChecksDue()
	case event.Compacted:
		g.Announced = true
	case event.Told:
		g.Announced = g.Announced || b.Notice == event.GoalChanged
		g.Undone = g.Undone && b.Notice != event.FilesUndone
		if b.Notice == event.NewMessages || b.Notice == event.GoalChanged {
			g.Claim, g.Question = nil, "" // they were made in ignorance of this
		}
	case event.CallStarted:
		g.HandOff = HandOffNote{Tried: b.Purpose == event.HandOff}
	case event.CallEnded:
		g.Spend = g.Spend.Plus(b.Spend)
		g.hear(b)
	case event.CallFailed:
		g.Spend = g.Spend.Plus(b.Spend)
	case event.ToolEnded:
		g.Spend.Took += b.Took
		g.Round.UsedTools = true
	case event.Claimed:
		g.Claim = &b
	case event.Asked:
		g.Question = b.Question
	}
}

func (g *Goal) startRound(n int) {
	next := Round{Counts: true, PassedBefore: g.checksPass(), QuietBefore: g.QuietRounds()}
	for i := range g.Checks {
		g.Checks[i].startRound(g.Round.Counts)
	}
	g.Rounds, g.Round, g.Announced = n, next, true
	g.Claim, g.Question, g.Ruling = nil, "", nil
}

func (g *Goal) hear(b event.CallEnded) {
	var words string
	if b.Message != nil {
		words = strings.TrimSpace(b.Message.Text())
	}
	switch b.Purpose {
	case event.Work:
		g.Round.LastWords = words
	case event.HandOff:
		g.HandOff.Text = words
	}
}

func (g *Goal) applyEvidence(body event.Body) {
	switch b := body.(type) {
	case event.CheckStarted:
		g.Checking = true
	case event.Recovered:
		g.Checking = false
	case event.CheckEnded:
		g.Checking = false
		g.Spend.Took += b.Took
		if c := g.check(b.Check); c != nil && !b.Stopped {
			c.record(b, g.Rounds)
		}
	case event.Snapshotted:
		g.Spend.Took += b.Took
		g.snapshot(b)
	case event.Undone:
		g.Claim, g.Undone = nil, !b.Redo
	case event.JudgeEnded:
		g.Spend = g.Spend.Plus(b.Spend)
		g.rule(b)
	}
}

func (g *Goal) snapshot(b event.Snapshotted) {
	changed := b.ID != g.Files.ID
	// What changes before work begins is what the checks themselves wrote.
	if changed && b.Moment != event.BeforeWork {
		for i := range g.Checks {
			g.Checks[i].FilesChanged = true
		}
	}
	g.Round.ChangedFiles = g.Round.ChangedFiles || changed && b.Moment == event.AfterWork
	g.Files = Files{Snapshotted: b, AgentAtWork: b.Moment == event.BeforeWork}
}
