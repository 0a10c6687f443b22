package loop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook"
	"github.com/dogged/dogged/internal/session"
)

// endRound draws the first conclusion that the evidence supports: complete, stopped, or another round.
func (l *Loop) endRound(runs []event.CheckEnded, words string) hook.Output {
	l.record(runs)
	changed := slices.DeleteFunc(slices.Clone(l.Contract.Scripts), func(script string) bool { return l.sum(script) == l.Sums[script] })
	promise := l.Promise != "" && promised(words, l.Promise, l.Contract.Objective)
	lack := l.lack(changed, promise)
	stuck := slices.IndexFunc(l.Checks, func(c Check) bool { return c.Same >= session.MaxSameRounds })
	switch {
	case lack == "" && len(l.Checks) > 0:
		l.State, l.Reason = event.Complete, "the checks pass"
	case lack == "":
		l.State, l.Reason = event.Complete, "the agent gave its promise, which no check has proven"
	case l.Rounds > 0 && l.Ended >= l.Rounds:
		l.State, l.Reason = event.Spent, fmt.Sprintf("round %d was the last, and %s", l.Ended, lack)
	case stuck >= 0 && !l.Insists:
		l.State, l.Reason = event.Blocked, fmt.Sprintf("stalled: `%s` failed in the same way for %d rounds", l.Checks[stuck].Check.Command, session.MaxSameRounds)
	default:
		return hook.Output{
			Decision: hook.Block, Reason: l.continuation(changed, promise, strings.Contains(words, openTag)),
			Message: fmt.Sprintf("Dogged: %s, since %s. `dogged hook cancel` ends the loop.", l.Round(), lack),
		}
	}
	return hook.Output{Message: fmt.Sprintf("Dogged: the goal is %s: %s.", l.State, l.Reason)}
}

func (l *Loop) record(runs []event.CheckEnded) {
	before := l.Checks
	l.Ended, l.Checks = l.Ended+1, make([]Check, len(runs))
	for i, run := range runs {
		l.Checks[i].CheckEnded = run
		if !run.Passed {
			l.Checks[i].Same = 1
			if i < len(before) && before[i].Fingerprint == run.Fingerprint {
				l.Checks[i].Same += before[i].Same
			}
		}
	}
}

// lack is the first thing that stands between the loop and completion, or "".
func (l *Loop) lack(changed []string, promise bool) string {
	switch failing := slices.IndexFunc(l.Checks, func(c Check) bool { return !c.Passed }); {
	case failing >= 0:
		return fmt.Sprintf("`%s` fails", l.Checks[failing].Check.Command)
	case len(changed) > 0:
		return changed[0] + ", which a check runs, has been changed"
	case l.Promise != "" && !promise:
		return "the agent has not given its promise"
	case l.Promise == "" && len(l.Checks) == 0:
		return "only the limit ends this goal"
	default:
		return ""
	}
}

// Round names the round under way.
func (l *Loop) Round() string {
	if l.Rounds == 0 {
		return fmt.Sprintf("round %d", l.Ended+1)
	}
	return fmt.Sprintf("round %d of at most %d", l.Ended+1, l.Rounds)
}

// continuation is what the agent is told. It restates the objective, which a compaction may have lost.
func (l *Loop) continuation(changed []string, promise, marked bool) string {
	paragraphs := []string{l.Contract.Objective, fmt.Sprintf("This is %s on that goal, in %s.", l.Round(), l.Dir)}
	add := func(format string, args ...any) { paragraphs = append(paragraphs, fmt.Sprintf(format, args...)) }
	for _, c := range l.Checks {
		add("%s", c.report())
		if c.Same == session.MaxSameRounds-1 {
			add("Warning: it has failed in the same way for %d rounds. Try another approach.", c.Same)
		}
	}
	if len(changed) > 0 {
		add("The checks run these files, so put them back as they were: %s.", strings.Join(changed, ", "))
	}
	switch {
	case l.Promise == "":
		return strings.Join(paragraphs, "\n\n")
	case promise:
		add("You gave the promise, but it does not count until the checks prove it.")
	case marked:
		add("The marker in your last message did not count: it was quoted, part of a sentence, or not the exact text.")
	}
	add("When the goal is met, and only then, write %s%s%s on a line of its own, outside any quotation or code.", openTag, l.Promise, closeTag)
	return strings.Join(paragraphs, "\n\n")
}

func (c Check) report() string {
	if c.Passed {
		return fmt.Sprintf("`%s` passes.", c.Check.Command)
	}
	text := fmt.Sprintf("`%s` fails: %s.", c.Check.Command, session.Failure(c.CheckEnded))
	if c.Saved != "" {
		text += " All its output is in " + c.Saved + "."
	}
	if printed := strings.Trim(c.Output, "\n"); printed != "" {
		text += "\n<output>\n" + strings.ReplaceAll(printed, "</output>", `<\/output>`) + "\n</output>"
	}
	return text
}
