package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/goal"
	"github.com/dogged/dogged/internal/tool/typed"
	"github.com/dogged/dogged/internal/workspace"
)

func (e *Engine) workspace(c computer.Files, g *session.Goal) *workspace.Workspace {
	return workspace.Open(c, e.Store.SnapshotDir(), workspace.Options{
		Protect: contract.Protected(g.Contract),
		Exclude: []string{e.Store.Home()},
	})
}

func (d *Driver) workspace() *workspace.Workspace {
	return d.engine.workspace(d.computer, d.state.Goal)
}

func (d *Driver) snapshot(ctx context.Context, a session.Snapshot) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	if err := d.commit(ctx); err != nil {
		return err
	}
	// A pause does not interrupt this: it is how the agent's changes are told from the person's.
	watch := awake.Start(math.MaxInt64, func() {})
	taken, err := d.takeSnapshot(ctx, a.Moment, a.Moment != event.AfterWork)
	taken.Took = watch.Stop()
	if err != nil && ctx.Err() == nil && d.state.Goal.Files.ID == "" {
		// No work has begun, so the goal need not go on holding the folder.
		d.decide(event.Runtime, event.GoalStopped{State: event.Blocked, Reason: "cannot snapshot the workspace: " + err.Error()})
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot snapshot %s: %w", d.state.Dir, cmp.Or(context.Cause(ctx), err))
	}
	d.fact(event.Runtime, taken)
	return nil
}

// takeSnapshot records the workspace. If byOthers is set, what has changed since
// the last snapshot goes into the base as well, and so is not the agent's.
func (d *Driver) takeSnapshot(ctx context.Context, moment event.Moment, byOthers bool) (event.Snapshotted, error) {
	w, last := d.workspace(), d.state.Goal.Files
	taken := event.Snapshotted{Moment: moment, Base: last.Base}
	var err error
	if taken.ID, err = w.Snapshot(ctx, last.ID); err != nil {
		return taken, err
	}
	if last.ID == "" {
		taken.Base = taken.ID
	} else if byOthers {
		if taken.Base, err = w.Rebase(last.Base, last.ID, taken.ID); err != nil {
			return taken, err
		}
	}
	taken.Changes, err = contract.Audit(w, d.state.Goal.Contract, taken.Base, taken.ID)
	return taken, err
}

// revert performs the agent's request to take some of its changes back.
func (d *Driver) revert(ctx context.Context, request goal.RevertRequest) tool.Result {
	paths, err := d.revertPaths(ctx, request.Paths)
	switch {
	case err != nil:
		return typed.Fail(err)
	case len(paths) == 0:
		return typed.Text("You have changed nothing there.")
	default:
		return typed.Text("Reverted %s.", output.Clip(strings.Join(paths, ", "), d.state.Room()/2))
	}
}

func (d *Driver) revertPaths(ctx context.Context, wanted []string) (paths []string, err error) {
	globs, err := contract.CleanGlobs(wanted, d.state.Dir)
	if err != nil {
		return nil, err
	}
	for _, path := range wanted {
		globs = append(globs, workspace.Literal(path)) // a name may contain [ or *
	}
	w, files := d.workspace(), d.state.Goal.Files
	now, err := w.Snapshot(ctx, files.ID)
	if err != nil {
		return nil, err
	}
	changes, err := w.Diff(files.Base, now)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if workspace.Match(globs, change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, w.Restore(files.Base, paths)
}
