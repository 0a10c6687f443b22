package session

import (
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
)

const (
	// maxRefusals is how often the judge may refuse before a person must look.
	maxRefusals = 3
	// judgeRounds gives a judge that forgets its findings one reminder.
	judgeRounds = 2
)

// Judge is a judge's session that is at work.
type Judge struct {
	Session string
	ForGoal bool // false once another goal has been set
}

// judge moves a claim that needs the judge toward its end.
func (s *State) judge() Action {
	g := s.Goal
	switch {
	case g.Ruling == nil:
		return s.startJudge()
	case g.Ruling.Failure != "":
		return stop(event.Blocked, "the judge failed: "+g.Ruling.Failure)
	case !hasVerdict(g.Ruling.Findings, event.Met) && !g.provenByChecks():
		return s.stuck("the judge could verify nothing; look at the work yourself, or add a --check", false)
	default:
		return g.completed(event.Judged, "the judge accepts the work")
	}
}

// startJudge lends the judge all that is left, since its parent does nothing meanwhile.
func (s *State) startJudge() Action {
	g, left := s.Goal, s.left()
	switch {
	case g.Ending != nil:
		return nil
	case s.timeLeft() <= 0:
		return ending(event.Spent, s.outOfTime())
	case !left.covers(s.Model(), s.Context.Opening, MinOutput):
		return ending(event.Spent, s.outOfBudget(s.Context.Opening))
	}
	limits := event.Limits{Rounds: judgeRounds}
	if g.Limits.USD > 0 {
		limits.USD = max(1, left.usd)
	}
	if g.Limits.Tokens > 0 {
		limits.Tokens = left.tokens
	}
	if g.Limits.Time > 0 {
		limits.Time = s.timeLeft()
	}
	return StartJudge{Limits: limits}
}

// Ruling turns the state of a judge that has stopped into its parent's events.
func (s *State) Ruling(judge *State) []event.Body {
	g := judge.Goal
	ended := event.JudgeEnded{Spend: g.Spend}
	switch {
	case g.State == event.Complete:
		ended.Findings = g.Claim.Findings
	case g.State == event.Blocked:
		ended.Failure = g.Stopped.Reason
	case g.State == event.Spent && g.Rounds >= g.Limits.Rounds:
		ended.Failure = "it gave no findings"
	case g.State == event.Spent && s.Judge.ForGoal:
		return []event.Body{ended, event.GoalEnding{State: event.Spent, Reason: "the budget ran out while the judge was at work"}}
	}
	return []event.Body{ended}
}

func (g *Goal) rule(b event.JudgeEnded) {
	if g.Claim == nil || b.Failure == "" && len(b.Findings) == 0 {
		return
	}
	g.Ruling = &b
	if hasVerdict(b.Findings, event.Unmet) {
		g.Claim = nil
		g.Refusals++
	}
}

// judgeStall is the reason to stop asking the judge, if there is one. A second
// refusal of the same files shows that agent and judge simply disagree.
func (g *Goal) judgeStall() string {
	if g.Ruling == nil || g.Refusals < 2 || g.Refusals < maxRefusals && g.Round.ChangedFiles {
		return ""
	}
	i := slices.IndexFunc(g.Ruling.Findings, func(f event.Finding) bool { return f.Verdict == event.Unmet })
	if i < 0 {
		return ""
	}
	unmet := g.Ruling.Findings[i]
	return fmt.Sprintf("the judge refused %s: %s (%s)", count(g.Refusals, "time"), unmet.Criterion, unmet.Evidence)
}

// Criteria lists what the judge takes in turn.
func Criteria(c event.Contract) []string {
	return slices.Concat([]string{c.Objective}, c.Criteria, c.Constraints)
}

func hasVerdict(findings []event.Finding, v event.Verdict) bool {
	return slices.ContainsFunc(findings, func(f event.Finding) bool { return f.Verdict == v })
}
