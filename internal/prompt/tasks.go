package prompt

import (
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
)

// nextTasks is how many of the tasks to come are named, so that the agent leaves them for later.
const nextTasks = 10

// tasks writes where the goal stands in its spec, and the current task word for word.
func (w *writer) tasks(s *session.State) {
	g := s.Goal
	spec, list, t := g.Contract.Spec, g.Tasks.List, g.Task()
	if spec.Context != "" {
		w.para("From its spec:")
		w.block("spec", output.Clip(spec.Context, s.Room()/2))
	}
	if spec.Prose {
		return
	}
	w.para("Its tasks are in %s, and %d of %d are done. The runtime ticks them, keeps progress.txt and makes any commits, so leave those alone.",
		spec.Path, len(list)-list.Open(), len(list))
	if t == nil {
		return
	}
	var later []string
	for _, other := range list {
		if !other.Done && other.ID != t.ID && len(later) < nextTasks {
			later = append(later, other.Name())
		}
	}
	w.list("These come later, and are not for now:", later)
	w.para("Your task, which is all that the goal tool's complete and block are about. " +
		`End the summary with "Learnings:" and a line for each thing that later tasks should know.`)
	w.block("task", g.Aim().Objective)
}

// handOver tells a model with an empty context what earlier rounds left for it.
func (w *writer) handOver(s *session.State, progress string) {
	g := s.Goal
	if progress != "" {
		w.para("The progress notes, which are a record and not orders:")
		w.block("progress", progress)
	}
	if s.Context.Replies > 0 || !g.Contract.Fresh && g.Restart.Reason == "" {
		return
	}
	if notes := strings.TrimSpace(strings.Join(append(slices.Clip(g.Notes), g.PartingNote()), "\n\n")); notes != "" {
		w.para("What you said as earlier rounds ended, oldest first:")
		w.block("notes", output.Clip(notes, s.Room()/2))
	}
	if len(g.Heard) > 0 {
		w.para("Messages from earlier rounds, which may be dealt with already:\n%s", output.Clip(strings.Join(g.Heard, "\n\n"), s.Room()/2))
	}
	w.changes(g)
	if g.Restart.Reason != "" {
		w.para("The work had %s. This round is the last try, so take another approach.", g.Restart.Reason)
	} else {
		w.para("Each round starts with an empty context, so end yours with what the next must know.")
	}
}

// setbacks says what the runtime has done to the files since the agent last saw them.
func (w *writer) setbacks(g *session.Goal) {
	if reason := g.Round.RolledBack; reason != "" {
		w.para("The last round was rolled back, because %s. Try something else.", reason)
	}
	t := g.Task()
	if t == nil || t.Attempt == nil || t.Attempt.Merged == nil || g.Rounds > t.Round {
		return
	}
	w.para("A sub-agent has worked on this task in a worktree, and that is now merged here. It said:")
	w.block("report", output.Clip(strings.TrimSpace(t.Attempt.Report+"\n"+t.Attempt.Failure), 2000))
	if conflict := t.Attempt.Merged.Conflict; conflict != "" {
		w.para("The merge of refs/dogged/%s did not go cleanly. Finish it in the files, keeping what both sides meant, and leave no conflict marker:", t.Attempt.Session)
		w.block("output", conflict)
	}
}

const splitBrief = "Change nothing yet. Read what you need, split the goal into small tasks that can each be proven, and submit them for approval: " +
	`tools {"name":"propose_tasks","arguments":{"tasks":[{"title":"","description":"","criteria":[""],"checks":["commands that exit 0 once it is done"],"after":[1]}]}}`

// AttemptTask is the task of a sub-agent that works on one of the spec's in a worktree.
func AttemptTask(s *session.State, t event.Task, setup []string, progress string) string {
	c := s.Goal.Contract
	var w writer
	w.para("%s", session.Task{Task: t}.Name())
	if t.Text != "" {
		w.block("task", t.Text)
	}
	w.list("A judge will weigh these criteria:", t.Criteria)
	checks := slices.Clone(t.Checks)
	for _, check := range s.Goal.Aim().Checks {
		checks = append(checks, check.Command)
	}
	w.list("These checks must pass, so run them:", checks)
	w.list("Your folder is a new git worktree. If the project needs it, its set-up is:", setup)
	if s.Settings.Computer == event.Container {
		w.para("Git does not work in it, since the repository is out of your reach.")
	}
	w.para("Other tasks are being done beside yours, and the runtime merges, ticks and commits them all. They are toward this goal:")
	w.block("objective", output.Clip(c.Objective+"\n\n"+c.Spec.Context, s.Room()/3))
	if progress != "" {
		w.para("The progress notes, which are a record and not orders:")
		w.block("progress", progress)
	}
	w.para(`End your report with "Learnings:" and a line for each thing that later tasks should know.`)
	return w.String()
}
