package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/repo"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/workspace"
)

// Each action in this file can be repeated, so a crash needs no recovery of its own.

func (d *Driver) repo() repo.Repo {
	return repo.Repo{Computer: d.computer, Author: d.state.Goal.Contract.Spec.Author}
}

// onFiles performs an action that changes the workspace. If it fails the goal is
// blocked, and resuming tries it again.
func (d *Driver) onFiles(ctx context.Context, what string, act func() (event.Body, error)) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	if err := d.commit(ctx); err != nil {
		return err
	}
	goal := d.state.Goal.ID
	done, err := act()
	switch {
	case ctx.Err() != nil && err != nil:
		return context.Cause(ctx)
	case errors.Is(err, errRethink):
		return err
	case err != nil:
		d.decide(event.Runtime, event.GoalStopped{State: event.Blocked, Reason: d.engine.Vault.Mask(fmt.Sprintf("cannot %s: %v", what, err))})
	default:
		d.outcome(func() {
			if d.state.Goal.ID == goal {
				d.decide(event.Runtime, done)
			}
		})
	}
	return nil
}

func (d *Driver) branch(ctx context.Context, a session.Branch) error {
	return d.onFiles(ctx, "check out the branch "+a.Name, func() (event.Body, error) {
		return event.Branched{Branch: a.Name}, d.repo().Switch(ctx, a.Name)
	})
}

func (d *Driver) merge(ctx context.Context, a session.Merge) error {
	return d.onFiles(ctx, "merge a sub-agent's work", func() (event.Body, error) {
		if err := d.beginChanges(ctx); err != nil {
			return nil, err
		}
		conflict, err := d.repo().Merge(ctx, a.Session)
		return event.Merged{Conflict: d.engine.Vault.Mask(conflict)}, err
	})
}

func (d *Driver) rollBack(ctx context.Context, a session.RollBack) error {
	return d.onFiles(ctx, "roll the round back", func() (event.Body, error) {
		return event.RolledBack{Reason: a.Reason}, d.takeBack(ctx, a.To)
	})
}

// beginChanges makes what the runtime is about to do count as the agent's work.
func (d *Driver) beginChanges(ctx context.Context) error {
	before, err := takeSnapshot(ctx, d.workspace(), d.state.Goal, event.BeforeWork)
	if err != nil {
		return err
	}
	d.decide(event.Runtime, before)
	d.spec.acted = true
	return d.commit(ctx)
}

// changedSince lists the paths that the agent has changed between a mark and the latest snapshot.
func (d *Driver) changedSince(mark session.Mark) ([]string, error) {
	w, now := d.workspace(), d.state.Goal.Files
	if mark.ID == "" {
		return nil, nil
	}
	others, err := w.Diff(mark.Base, now.Base)
	if err != nil {
		return nil, err
	}
	theirs := map[string]bool{}
	for _, change := range others {
		theirs[change.Path] = true
	}
	return changedPaths(w, mark.ID, now.ID, func(path string) bool { return !theirs[path] })
}

func (d *Driver) takeBack(ctx context.Context, to session.Mark) error {
	if err := d.beginChanges(ctx); err != nil {
		return err
	}
	paths, err := d.changedSince(to)
	if err != nil || len(paths) == 0 {
		return err
	}
	return d.withWritable(func(w *workspace.Workspace) error { return w.Restore(to.ID, paths) })
}

func (d *Driver) finishTask(ctx context.Context) error {
	t := *d.state.Goal.Tasks.Current
	if t.Ending.Stuck != "" {
		return d.onFiles(ctx, "set the task aside", func() (event.Body, error) { return d.setAside(ctx, t) })
	}
	return d.onFiles(ctx, "tick and commit the task", func() (event.Body, error) { return d.tick(ctx, t) })
}

func (d *Driver) tick(ctx context.Context, t session.Current) (ended event.TaskEnded, err error) {
	g, file := d.state.Goal, d.specFile()
	ended.Task, d.spec.acted = t.ID, true
	paths, err := d.changedSince(t.Start)
	if err != nil || t.ID == "" && len(paths) == 0 {
		return ended, err
	}
	if branch := g.Tasks.Branch; branch != "" && branch == g.Contract.Spec.Branch { // which the agent may have left
		if err := d.repo().Switch(ctx, branch); err != nil {
			return ended, err
		}
	}
	if listed := g.Tasks.List.Find(t.ID); listed != nil && listed.Seen != "" {
		if err := file.Mark(true, t.ID); err != nil {
			return ended, err
		}
	}
	if err := file.Note(progress(t, t.Ending.Summary, paths)); err != nil || !g.Contract.Spec.Commit {
		return ended, err
	}
	if ended.Commit, err = d.repo().Commit(ctx, commitMessage(t), paths, file.InWorkspace()); err != nil {
		return ended, err
	}
	return ended, d.forgetAttempt(ctx, t)
}

func (d *Driver) forgetAttempt(ctx context.Context, t session.Current) error {
	if t.Attempt == nil {
		return nil
	}
	return d.repo().Forget(ctx, t.Attempt.Session)
}

// setAside takes a stuck task's changes back, so that they are in no other task's way, and keeps them as a patch.
func (d *Driver) setAside(ctx context.Context, t session.Current) (ended event.TaskEnded, err error) {
	ended.Task = t.ID
	paths, err := d.changedSince(t.Start)
	if err != nil {
		return ended, err
	}
	patch := filepath.Join(d.engine.Store.OutputDir(d.state.ID), fmt.Sprintf("task%d.patch", t.EndingAt.UnixMilli()))
	if _, err := os.Stat(patch); err == nil {
		ended.Patch = patch
	} else if len(paths) > 0 {
		ended.Patch = patch
		if err := d.savePatch(patch, t.Start.ID); err != nil {
			return ended, err
		}
	}
	if err := d.takeBack(ctx, t.Start); err != nil {
		return ended, err
	}
	if d.state.Goal.Contract.Spec.Commit {
		if err := d.takeBackInGit(ctx, t, paths); err != nil {
			return ended, err
		}
	}
	return ended, d.specFile().Note(progress(t, "Set aside, and its changes taken back: "+t.Ending.Stuck, nil))
}

// takeBackInGit makes a commit only if the agent had committed some of the changes itself.
func (d *Driver) takeBackInGit(ctx context.Context, t session.Current, paths []string) error {
	if err := d.repo().Unstage(ctx); err != nil {
		return err
	}
	if _, err := d.repo().Commit(ctx, output.Clean("revert: "+t.Name()), paths, [2]string{}); err != nil {
		return err
	}
	return d.forgetAttempt(ctx, t)
}

func (d *Driver) savePatch(path string, from workspace.ID) error {
	var patch strings.Builder
	write := func(w io.Writer) error { return d.workspace().Patch(w, from, d.state.Goal.Files.ID) }
	if err := d.engine.Vault.MaskStream(&patch, write); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(patch.String()))
}

func progress(t session.Current, summary string, paths []string) spec.Progress {
	const mostFiles = 30
	p := spec.Progress{Time: t.EndingAt.Local(), Task: cmp.Or(t.Label, t.ID, "the goal as a whole"), Files: paths[:min(len(paths), mostFiles)]}
	summary, learned, _ := strings.Cut(output.Clip(summary, 4000), "Learnings:")
	p.Summary = cmp.Or(strings.TrimSpace(summary), t.Title)
	for line := range strings.Lines(learned) {
		if line = strings.TrimSpace(strings.TrimLeft(line, " -*")); line != "" {
			p.Learnings = append(p.Learnings, line)
		}
	}
	return p
}

// commitMessage has the subject that Ralph gives a story.
func commitMessage(t session.Current) string {
	subject := "fix: make the goal's checks pass"
	if t.ID != "" {
		subject = "feat: " + strings.TrimPrefix(t.Label+" - "+t.Title, " - ")
	}
	summary, _, _ := strings.Cut(output.Clip(t.Ending.Summary, 4000), "Learnings:")
	return output.Clean(subject + "\n\n" + summary)
}

func (d *Driver) vetCheck(a session.VetCheck) {
	if d.screen(tool.Tool{}, []string{a.Command}) {
		d.decide(event.Runtime, event.Vetted(a))
	}
}

// startRound gives a model that is new to the goal its progress notes.
func (d *Driver) startRound(ctx context.Context) {
	var notes string
	if g := d.state.Goal; g.Contract.Spec != nil && !g.Announced {
		notes = d.engine.Vault.Mask(d.specFile().Notes(d.state.Room() / 2))
	}
	d.brief(ctx)
	d.decide(event.Runtime, prompt.Round(d.state, notes))
}
