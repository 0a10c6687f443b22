package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// nextBetweenRounds gathers the evidence, and then draws the first conclusion
// that it supports: complete, stopped, waiting, or another round.
func (s *State) nextBetweenRounds() Action {
	g := s.Goal
	if g.Files.Stale {
		return Snapshot{event.Aside}
	}
	if action := s.prepare(); action != nil {
		return action
	}
	if c := g.dueCheck(); c != nil && s.timeLeft() > 0 {
		return RunCheck{Check: c.Check, Room: s.Room(), Time: s.timeLeft()}
	}
	if i := slices.IndexFunc(g.Checks, Check.unreadable); i >= 0 && g.Rounds == 0 {
		return record(event.GoalStopped{State: event.Blocked, Reason: g.Checks[i].Last.Problem, Refused: true})
	}
	if g.Files.JustChecked && g.Rounds > 0 && len(g.Contract.Scripts) > 0 {
		return Snapshot{event.Aside} // to see that the checks' scripts are still the ones that were protected
	}
	if action := s.complete(); action != nil {
		return action
	}
	if g.Ending != nil {
		return s.finishEnding()
	}
	if s.timeLeft() <= 0 {
		return ending(event.Spent, s.outOfTime())
	}
	if s.Cards.Blocking() != nil || s.Inbox.anyWaits() && !s.Inbox.OthersHadTurn {
		return s.deliver()
	}
	if question := g.question(); question != "" && !s.judging() && !s.Settings.Unattended {
		return record(s.send(event.Card{Kind: event.QuestionCard, Text: question}))
	}
	if reason := g.stall(); reason != "" {
		return stop(event.Blocked, reason)
	}
	return s.nextRound()
}

func (s *State) nextRound() Action {
	g := s.Goal
	if g.Limits.Rounds > 0 && g.Rounds >= g.Limits.Rounds {
		return ending(event.Spent, fmt.Sprintf("the limit of %s is reached", count(g.Limits.Rounds, "round")))
	}
	if smallest := s.smallestInput(); !s.left().covers(s.Model(), smallest, MinOutput) {
		return ending(event.Spent, s.outOfBudget(smallest))
	}
	if s.Service.OnFallback && !s.Service.OtherAbandoned {
		return record(event.ModelChanged{Model: s.Settings.Model.ID(), Reason: "a new round begins"})
	}
	if action := s.assess(); action != nil {
		return action
	}
	return StartRound{}
}

// complete returns the next step toward completion, or nil if the evidence does
// not support it. It is the only place where a goal becomes complete.
func (s *State) complete() Action {
	g := s.Goal
	if !g.checksPass() || len(g.Files.Changes.Forbidden) > 0 {
		return nil
	}
	switch {
	case s.judging() && g.Claim != nil:
		return g.completed(event.Judged, "the judge gave its findings")
	case s.judging():
		return nil
	case g.NeedsJudge() && g.Claim != nil:
		return s.judge()
	case g.NeedsJudge():
		return nil
	case g.Claim != nil || g.restedOnPassingChecks() && s.Cards.Blocking() == nil:
		return g.completed(event.Checked, "the checks pass")
	default:
		return nil
	}
}

// NeedsJudge reports whether passing checks are not proof enough: there is prose
// to weigh, or no check has gone from failing to passing.
func (g *Goal) NeedsJudge() bool {
	return len(g.Contract.Criteria)+len(g.Contract.Constraints) > 0 || !g.provenByChecks()
}

func (g *Goal) provenByChecks() bool {
	return slices.ContainsFunc(g.Checks, func(c Check) bool { return c.FailedAtStart })
}

// restedOnPassingChecks reports whether the agent, shown that all checks pass,
// had a whole round and found nothing to change.
func (g *Goal) restedOnPassingChecks() bool {
	r := g.Round
	return r.Counts && r.PassedBefore && !r.ChangedFiles && g.Ending == nil
}

func (g *Goal) completed(proof event.Proof, reason string) Action {
	summary := g.Round.LastWords
	if g.Claim != nil {
		summary = g.Claim.Summary
	}
	return record(event.GoalStopped{State: event.Complete, Reason: reason, Proof: proof, Summary: summary})
}

// question is the last round's closing words, if it changed nothing and they ask something.
func (g *Goal) question() string {
	r := g.Round
	if !r.Counts || r.ChangedFiles || g.Claim != nil || g.Ruling != nil {
		return ""
	}
	said := strings.ReplaceAll(r.LastWords, "？", "? ") + " "
	endsAsking := strings.HasSuffix(strings.TrimRight(said, " *_\"')"), "?")
	onlyAsks := !r.UsedTools && (strings.Contains(said, "? ") || strings.Contains(said, "?\n"))
	if endsAsking || onlyAsks {
		return r.LastWords
	}
	return ""
}

// finishEnding stops the goal, after one try at a hand-off if it is spent.
func (s *State) finishEnding() Action {
	g, e := s.Goal, s.Goal.Ending
	if e.State != event.Spent || s.judging() {
		return stop(e.State, e.Reason)
	}
	if call, fits := s.handOffCall(); fits && !g.HandOff.Tried && s.Service.Answered && g.Rounds > 0 {
		return call
	}
	return HandOff{Reason: e.Reason, Text: g.HandOff.Text}
}

func stop(state event.GoalState, reason string) Action {
	return record(event.GoalStopped{State: state, Reason: reason})
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
