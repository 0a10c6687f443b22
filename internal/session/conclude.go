package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
)

// nextBetweenRounds gathers the evidence, and then draws the first conclusion
// that it supports: complete, stopped, waiting, or another round.
func (s *State) nextBetweenRounds(now time.Time) Action {
	if action := s.gather(now); action != nil {
		return action
	}
	if action := s.complete(); action != nil {
		return action
	}
	return s.goOn()
}

// gather returns the next step toward having all the evidence, or nil.
func (s *State) gather(now time.Time) Action {
	g := s.Goal
	if s.Children.attempting() > 0 {
		return s.deliver()
	}
	if spec := g.Contract.Spec; spec.Listed() && spec.Branch != "" && spec.Branch != g.Tasks.Branch {
		return Branch{Name: spec.Branch}
	}
	if g.Files.Stale {
		return Snapshot{event.Aside}
	}
	if action := s.prepare(); action != nil {
		return action
	}
	if action := s.nextForTasks(); action != nil {
		return action
	}
	if c := g.dueCheck(); c != nil && s.timeLeft() > 0 {
		if action := s.vet(c.Check, now); action != nil {
			return action
		}
		return RunCheck{Check: c.Check, Room: s.Room(), Time: s.timeLeft()}
	}
	if i := slices.IndexFunc(g.Checks, Check.unreadable); i >= 0 && g.Rounds == 0 {
		return record(event.GoalStopped{State: event.Blocked, Reason: g.Checks[i].Last.Problem, Refused: true})
	}
	if g.Files.JustChecked && g.Rounds > 0 && len(g.Contract.Scripts) > 0 {
		return Snapshot{event.Aside} // to see that the checks' scripts are still the ones that were protected
	}
	if reason := g.worsened(); reason != "" {
		return RollBack{To: g.Round.Start, Reason: reason}
	}
	if attempt := g.unmerged(); attempt != nil {
		return Merge{Session: attempt.Session}
	}
	return nil
}

// goOn is what follows when the evidence does not prove the work.
func (s *State) goOn() Action {
	g := s.Goal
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
		return s.stuck(reason, true)
	}
	if reason := g.judgeStall(); reason != "" {
		return s.stuck(reason, false)
	}
	if t := g.Task(); t != nil && g.Rounds-t.Round >= MaxTaskRounds {
		return s.stuck(fmt.Sprintf("it was not done in %d rounds", MaxTaskRounds), false)
	}
	return s.nextRound()
}

func (s *State) nextRound() Action {
	g := s.Goal
	if g.Limits.Rounds > 0 && g.Rounds >= g.Limits.Rounds {
		return ending(event.Spent, fmt.Sprintf("the limit of %s is reached", count(g.Limits.Rounds, "round")))
	}
	smallest := s.smallestInput()
	if s.wantsFresh() {
		smallest = min(smallest, s.Context.Opening)
	}
	if !s.left().covers(s.Model(), smallest, MinOutput) {
		return ending(event.Spent, s.outOfBudget(smallest))
	}
	if s.wantsFresh() {
		return Compact{Fresh: true}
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
// not support it. It is the only place where a goal or a task is taken as proven.
func (s *State) complete() Action {
	g := s.Goal
	if !g.checksPass() || len(g.Files.Changes.Forbidden) > 0 || g.Splitting() {
		return nil
	}
	switch {
	case s.judging() && g.Claim != nil:
		return g.completed(event.Judged, "the judge gave its findings")
	case s.judging():
		return nil
	case g.wholeIsUntouched() && g.Claim == nil && g.Ruling == nil && g.Rounds == g.Tasks.Current.Round:
		return record(event.Claimed{Summary: fmt.Sprintf("Done: %s.", count(len(g.Tasks.List), "task"))})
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
	if g.wholeIsUntouched() { // each task has been held to the constraints
		return len(g.Contract.Criteria) > 0
	}
	return len(g.Aim().Criteria)+len(g.Contract.Constraints) > 0 || !g.provenByChecks()
}

// provenByChecks counts, for a task, only its own checks: the goal's are gates for all.
func (g *Goal) provenByChecks() bool {
	t := g.Task()
	return slices.ContainsFunc(g.Checks, func(c Check) bool {
		return c.FailedAtStart && (t == nil || !t.Doubted && slices.Contains(t.Checks, c.Command) && !slices.Contains(g.Contract.Checks, c.Check))
	})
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
	if g.Tasks.Current != nil {
		return record(event.TaskEnding{Proof: proof, Summary: summary})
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
	if e.State == event.Blocked {
		return s.stuck(e.Reason, e.Stalled)
	}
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
