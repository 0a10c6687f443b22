package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/repo"
	"github.com/dogged/dogged/internal/tasklist"
)

// specWatch is what a driver knows of its goal's spec between two looks.
type specWatch struct {
	stamp string // empty before the first look
	acted bool   // something of the agent's has run since the last
}

func (d *Driver) specFile() tasklist.File {
	return tasklist.At(d.state.Dir, d.state.Goal.Contract.Spec.Path)
}

// followSpec stages any edit of the spec. One that was made while nothing of the agent's
// ran is a person's. A file that cannot be read changes nothing: it may be half saved.
func (d *Driver) followSpec() error {
	g, last := d.state.Goal, d.spec
	if d.spec.acted = false; g == nil || !g.Contract.Spec.Listed() || g.State == event.Complete || g.State == event.Cleared {
		return nil
	}
	file := d.specFile()
	if approved := g.Contract.Spec.Approved; approved != "" && file.Stamp() == "absent" {
		if err := file.Create(approved); err != nil {
			return fmt.Errorf("cannot save the tasks: %w", err)
		}
	}
	if !g.Files.AgentAtWork {
		d.untick(file)
	}
	if d.spec.stamp = file.Stamp(); d.spec.stamp == last.stamp {
		return nil
	}
	tasks, err := file.Tasks()
	if err != nil || len(tasks) == 0 {
		d.spec.acted = last.acted // or breaking it and mending it later would pass for a person's edit
		return nil                //nolint:nilerr // ticking a task reports it
	}
	doubtful := last.acted || len(d.state.Children.Running) > 0 || d.Busy() || last.stamp == "" && (g.Files.AgentAtWork || g.Checking)
	d.engine.maskTasks(tasks)
	d.outcome(func() {
		if d.state.Goal.ID != g.ID {
			return
		}
		if edit, isNews := d.state.Goal.Tasks.List.Edit(tasks, doubtful); isNews {
			d.decide(event.Runtime, edit)
		}
	})
	if !g.Files.AgentAtWork {
		d.untick(file)
	}
	return nil
}

// untick takes back the ticks that prove nothing, so that the file does not mislead.
func (d *Driver) untick(file tasklist.File) {
	g := d.state.Goal
	for _, t := range g.Tasks.List {
		if c := g.Task(); !t.Forged || c != nil && c.ID == t.ID && c.Ending != nil {
			continue
		}
		if err := file.Mark(t.ID, false); err != nil {
			slog.Debug("cannot untick a task", "task", t.ID, "error", err)
		}
		d.spec.acted = true // or the rest of the agent's edit would pass for a person's
	}
}

func (e *Engine) maskTasks(tasks []event.Task) {
	for i := range tasks {
		t := &tasks[i]
		t.Title, t.Text = e.Vault.Mask(t.Title), e.Vault.Mask(t.Text)
		for _, list := range [][]string{t.Criteria, t.Checks} {
			for j := range list {
				list[j] = e.Vault.Mask(list[j])
			}
		}
	}
}

// admitSpec sees, before anything is spent, that a new spec's tasks can be committed.
func (e *Engine) admitSpec(ctx context.Context, c computer.Computer, s *event.Spec, resuming bool) error {
	s.Context = e.Vault.Mask(s.Context)
	e.maskTasks(s.Tasks)
	if s.Commit = s.Commit && repo.Holds(c.Dir()); !s.Commit {
		if s.Branch = ""; s.Parallel > 1 {
			return &contract.Error{Err: errors.New("--parallel merges commits, so it needs a git repository, and cannot go with --no-commit")}
		}
		return nil
	}
	if err := admitRepo(ctx, c, s, resuming); err != nil {
		return &contract.Error{Err: fmt.Errorf("each task is committed, but %w. With --no-commit git is left alone", err)}
	}
	return nil
}

func admitRepo(ctx context.Context, c computer.Computer, s *event.Spec, resuming bool) (err error) {
	if s.Author, err = repo.Identity(ctx, c.Dir()); err != nil {
		return err
	}
	r := repo.Repo{Computer: c, Author: s.Author}
	status, err := r.Status(ctx, repo.Ignored(ctx, c.Dir()))
	if err != nil {
		return fmt.Errorf("git fails on this computer: %w", err)
	}
	own := tasklist.At(c.Dir(), s.Path).InWorkspace()
	dirty := slices.DeleteFunc(status.Dirty, func(path string) bool {
		beside := filepath.Dir(own[0]) == filepath.Dir(path) && strings.TrimSuffix(own[0], ".prd.json") == strings.TrimSuffix(path, filepath.Ext(path))
		inFolder := filepath.Base(own[0]) == "tasks.md" && filepath.Dir(own[0]) != "." && computer.Within(path, filepath.Dir(own[0]))
		return slices.Contains(own[:], path) || beside || inFolder // the spec's own files
	})
	switch {
	case !status.Writable:
		return errors.New("the repository is read-only on this computer; run from its top folder")
	case len(dirty) > 0 && !resuming:
		return fmt.Errorf("these have uncommitted changes: %s; commit or stash them", output.Clip(strings.Join(dirty, ", "), 400))
	case s.Parallel > 1 && (status.Prefix != "" || status.Unborn):
		return errors.New("--parallel needs the top folder of a repository that has a commit")
	case s.Branch != "":
		return r.CheckBranch(ctx, s.Branch)
	default:
		return nil
	}
}
