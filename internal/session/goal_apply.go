package session

import (
	"github.com/dogged/dogged/internal/event"
)

// maxForgone bounds what a report lists. The log has it all.
const maxForgone = 50

func (s *State) applyToGoal(e event.Event) {
	if b, ok := e.Body.(event.GoalSet); ok {
		s.Goal = newGoal(e.Seq, b)
		// Steps that are under way are not the new goal's.
		if s.Call != nil {
			s.Call.ForGoal = false
		}
		if s.Judge != nil {
			s.Judge.ForGoal = false
		}
	}
	g := s.Goal
	if g == nil {
		return
	}
	g.applyOrder(e.Body, s.Turn != nil)
	if !g.over() {
		g.applyToFreshness(e.Body)
		g.applyTurn(e.Body)
		g.applyToTasks(e)
		s.dropRound(e.Body)
		s.applyToVetting(e.Body)
		g.applyPreparation(e.Body, &s.Cards)
	}
	if s.stepIsGoals(e.Body) {
		g.applyStep(e.Body)
		g.applyEvidence(e.Body)
	}
}

func (s *State) stepIsGoals(body event.Body) bool {
	switch b := body.(type) {
	case event.CallEnded, event.CallFailed:
		return s.Call.ForGoal
	case event.CallStarted, event.ToolEnded:
		return s.ForGoal()
	case event.JudgeEnded:
		return s.Judge.ForGoal
	case event.CheckEnded:
		return s.Goal.Checking
	case event.Snapshotted:
		return b.Goal == s.Goal.ID
	default:
		return true
	}
}

func (g *Goal) applyOrder(body event.Body, inTurn bool) {
	switch b := body.(type) {
	case event.GoalEdited:
		g.adopt(b.Contract)
		g.Claim = nil
		g.startOver()
		g.recheck()
	case event.LimitsSet:
		g.Limits = b.Limits
		if g.Ending != nil && g.Ending.State == event.Spent {
			g.Ending = nil
		}
	case event.Reopened:
		g.recheck()
		if g.Files.AgentAtWork && g.Files.AgentUntil.IsZero() {
			g.Files.AgentUntil = b.LastAlive
		}
	case event.GoalPaused:
		g.State = event.Paused
	case event.GoalResumed:
		g.resume(inTurn)
	case event.GoalCleared:
		g.State, g.Stopped, g.Ending = event.Cleared, event.GoalStopped{}, nil
	case event.GoalEnding:
		g.Ending = &b
	case event.GoalStopped:
		g.State, g.Stopped, g.Ending = b.State, b, nil
	}
}

func (g *Goal) resume(inTurn bool) {
	g.recheck()
	// A round that was only paused goes on, and is still evidence of completion.
	counts := g.Round.Counts && inTurn
	g.startOver()
	g.Round.Counts = counts
	if g.State == event.Blocked {
		g.Restart = Restart{}
		g.Tasks.retry(g.Rounds)
	}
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

// recheck makes the evidence be gathered again before anything is concluded.
func (g *Goal) recheck() {
	g.Files.Stale, g.Files.JustChecked = g.Files.ID != "", false
	g.makeChecksDue()
}

// applyTurn folds what bears on the goal in any turn, whether or not it is the goal's.
func (g *Goal) applyTurn(body event.Body) {
	switch b := body.(type) {
	case event.RoundStarted:
		g.startRound(b.Round)
	case event.Delivered:
		g.Claim, g.Round.Counts = nil, false // a claim was made in ignorance of this
	case event.ToolStarted:
		g.makeChecksDue()
	case event.Compacted:
		g.Announced = g.Rounds > 0 && !b.Fresh
	case event.Told:
		if b.Notice == event.GoalChanged {
			g.Announced, g.Claim = true, nil
		}
		if b.Notice == event.Reported {
			g.Claim = nil
		}
	}
}

func (g *Goal) applyStep(body event.Body) {
	switch b := body.(type) {
	case event.Told:
		g.UndoTold = g.UndoTold || b.Notice == event.FilesUndone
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
		g.Claim, g.Ruling = &b, nil
	}
}

func (g *Goal) startRound(n int) {
	next := Round{Counts: true, PassedBefore: g.checksPass(), QuietBefore: g.QuietRounds()}
	for i := range g.Checks {
		g.Checks[i].startRound(g.Round.Counts)
	}
	g.Rounds, g.Round, g.Announced = n, next, true
	g.Claim, g.Ruling = nil, nil
	g.makeChecksDue()
}

func (g *Goal) hear(b event.CallEnded) {
	switch b.Purpose {
	case event.Work:
		g.Round.LastWords = words(b.Message)
	case event.HandOff:
		g.HandOff.Text = words(b.Message)
	}
}

func (g *Goal) applyEvidence(body event.Body) {
	switch b := body.(type) {
	case event.CheckStarted:
		g.Checking, g.Files.JustChecked = true, true
	case event.Recovered:
		g.Checking = false
	case event.CheckEnded:
		g.Checking = false
		g.Spend.Took += b.Took
		if c := g.check(b.Check); c != nil && !b.Stopped {
			c.record(b, g.Rounds)
			g.Undone = g.Undone && !g.UndoTold
		}
	case event.Snapshotted:
		g.Spend.Took += b.Took
		g.snapshot(b)
	case event.Undone:
		g.Claim, g.Undone, g.UndoTold = nil, !b.Redo, false
	case event.JudgeEnded:
		g.Spend = g.Spend.Plus(b.Spend)
		g.rule(b)
	}
}

func (g *Goal) snapshot(b event.Snapshotted) {
	changed := b.ID != g.Files.ID
	// What changes after the checks, or before work begins, is what the checks themselves wrote.
	if changed && !g.Files.JustChecked && b.Moment != event.BeforeWork {
		if g.Claim != nil {
			g.Ruling = nil // it was about other files
		}
		for i := range g.Checks {
			g.Checks[i].FilesChanged = true
		}
	}
	g.Round.ChangedFiles = g.Round.ChangedFiles || changed && b.Moment == event.AfterWork
	if b.Moment == event.BeforeWork && g.Round.Start.ID == "" && g.Round.Counts {
		g.Round.Start = Mark{b.ID, b.Base}
	}
	g.Files = Files{Snapshotted: b, AgentAtWork: b.Moment == event.BeforeWork}
}
