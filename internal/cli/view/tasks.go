package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/report"
)

// mostTasks is how many tasks are listed.
const mostTasks = 30

// spec shows how a goal is to be worked, and every command that its file would have run.
func (s *Screen) spec(c event.Contract, tasks []report.Task) {
	var way []string
	if spec := c.Spec; spec != nil {
		if spec.Prose {
			s.field("Tasks", "the agent proposes them, for your approval")
		}
		s.tasks(tasks)
		s.list("Warning", spec.Warnings, "\n")
		way = append(way, commits(spec)...)
	}
	if c.Fresh {
		way = append(way, "each round has an empty context")
	}
	if c.Rollback {
		way = append(way, "a round that makes the metric worse is rolled back")
	}
	s.list("Rounds", way, "; ")
}

func commits(spec *event.Spec) (way []string) {
	switch {
	case spec.Plain:
	case !spec.Commit:
		way = append(way, "nothing is committed")
	case spec.Branch != "":
		way = append(way, "each task is committed on "+spec.Branch)
	default:
		way = append(way, "each task is committed")
	}
	if spec.Parallel > 1 {
		way = append(way, fmt.Sprintf("up to %d at once", spec.Parallel))
	}
	return way
}

// tasks leaves out those that are done first, if there are too many.
func (s *Screen) tasks(all []report.Task) {
	if len(all) == 0 {
		return
	}
	open := slices.DeleteFunc(slices.Clone(all), func(t report.Task) bool { return t.Done })
	lines := []string{fmt.Sprintf("%d of %d done", len(all)-len(open), len(all))}
	if len(all) > mostTasks {
		all = open
	}
	for _, t := range all[:min(len(all), mostTasks)] {
		lines = append(lines, s.taskMark(t)+" "+s.paint(plain, oneLine(t.Label+" "+t.Title, pipeWidth))+s.paint(faint, strings.TrimRight(" "+t.Commit, " ")))
		if t.Reason != "" {
			lines = append(lines, s.paint(yellow, indent(t.Reason, "    ")))
		}
		for _, check := range t.Checks {
			if !t.Done {
				lines = append(lines, s.paint(faint, indent("check: "+check, "    ")))
			}
		}
	}
	if more := len(all) - mostTasks; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	s.field("Tasks", strings.Join(lines, "\n"))
}

func (s *Screen) taskMark(t report.Task) string {
	switch t.State {
	case report.TaskOpen:
		return s.paint(faint, "·")
	case report.TaskWorking:
		return s.paint(cyan, ">")
	default:
		return s.mark(t.Done)
	}
}

func (f *Feed) printTasks(body event.Body) {
	switch b := body.(type) {
	case event.Branched:
		f.note(plain, "on the branch %s", b.Branch)
	case event.TaskStarted:
		f.erase()
		f.println()
		f.line(f.paint(bold, "Task: "+oneLine(b.Title, f.room())))
	case event.TasksRead:
		if !b.Doubtful {
			f.note(cyan, "the spec has been edited")
		} else if b.Order != nil {
			f.note(yellow, "the spec changed while the agent's commands ran: new tasks are taken, but none is dropped")
		}
	case event.Merged:
		if b.Conflict != "" {
			f.note(yellow, "the merge has conflicts, which go to the agent")
		} else {
			f.note(plain, "merged")
		}
	case event.TaskEnding:
		if b.Stuck != "" {
			f.note(yellow, "set aside: %s", b.Stuck)
		} else {
			f.line("  ", f.mark(true), " done, ", string(b.Proof))
		}
	case event.TaskEnded:
		if b.Commit != "" {
			f.note(faint, "committed as %s", b.Commit)
		}
	case event.Restarted:
		f.note(yellow, "%s; trying once with an empty context", b.Reason)
	case event.RolledBack:
		f.note(yellow, "the round is rolled back, because %s", b.Reason)
	default:
		f.printJob(b)
	}
}
