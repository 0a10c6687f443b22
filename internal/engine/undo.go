package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/workspace"
)

// stretch is a time in which files changed, between two snapshots.
type stretch struct {
	round    int
	from, to workspace.ID // to is empty if the stretch is still open
}

// past is when a goal's files changed.
type past struct {
	work []stretch
	// undo is the latest undo, unless the agent has worked or it was undone since.
	undo *stretch
}

func (e *Engine) pastOf(ctx context.Context, id string) (past, error) {
	var p past
	round := 0
	for next, err := range e.Store.Events(ctx, id, 0) {
		if err != nil {
			return p, err
		}
		switch b := next.Body.(type) {
		case event.GoalSet:
			p = past{}
		case event.RoundStarted:
			round = b.Round
		case event.Undone:
			if p.undo = (&stretch{from: b.Before}); b.Redo {
				p.undo = nil
			}
		case event.Snapshotted:
			p.add(b, round)
		}
	}
	return p, nil
}

func (p *past) add(b event.Snapshotted, round int) {
	switch {
	case b.Moment == event.BeforeWork:
		p.work, p.undo = append(p.work, stretch{round: round, from: b.ID}), nil
	case b.Moment == event.AfterWork:
		p.work[len(p.work)-1].to = b.ID
	case p.undo != nil && p.undo.to == "":
		p.undo.to = b.ID
	}
}

// Diff writes the agent's changes as a patch: all of them, or one round's if
// round is not zero. Work that is under way is included.
func (e *Engine) Diff(ctx context.Context, id string, round int, out io.Writer) error {
	state, err := e.Store.Load(ctx, id)
	if err != nil || state.Goal == nil {
		return err
	}
	if err := hasRound(state.Goal, round); err != nil || state.Goal.Files.ID == "" {
		return err
	}
	c, err := e.visit(state)
	if err != nil {
		return err
	}
	defer c.Close()
	w, files := e.workspace(c, state.Goal), state.Goal.Files
	latest := files.ID
	if files.AgentAtWork {
		if latest, err = w.Snapshot(ctx, latest); err != nil {
			return err
		}
	}
	if round == 0 {
		return w.Patch(out, files.Base, latest)
	}
	p, err := e.pastOf(ctx, id)
	for _, s := range p.work {
		if s.round == round && err == nil {
			err = w.Patch(out, s.from, cmp.Or(s.to, latest))
		}
	}
	return err
}

func hasRound(g *session.Goal, round int) error {
	if round < 0 || round > g.Rounds {
		return fmt.Errorf("there is no round %d; the goal has had %d", round, g.Rounds)
	}
	return nil
}

// Undo is what an undo did.
type Undo struct {
	Paths []string
	Redo  bool // it took back the undo before it
}

// Undo takes back the agent's changes after a round, or all of them if round is
// zero, and pauses the goal. Files that only others changed are left alone. With
// toggle set, an undo that directly follows another takes that one back instead.
func (e *Engine) Undo(ctx context.Context, id string, round int, toggle bool) (Undo, error) {
	d, err := e.Drive(ctx, id)
	if errors.Is(err, store.ErrDriven) {
		return Undo{}, fmt.Errorf("%w; stop it first with `dogged goal pause %s`", err, id)
	} else if err != nil {
		return Undo{}, err
	}
	defer d.Close()
	if d.state.Goal == nil {
		return Undo{}, session.ErrNoGoal
	}
	if err := hasRound(d.state.Goal, round); err != nil {
		return Undo{}, err
	}
	if d.state.Goal.State == event.Active {
		if err := e.Submit(ctx, id, session.Pause{}); err != nil {
			return Undo{}, err
		}
	}
	if err := errors.Join(d.Settle(ctx), d.openComputer(ctx)); err != nil || d.state.Goal.Files.ID == "" {
		return Undo{}, err
	}
	p, err := e.pastOf(ctx, id)
	if err != nil {
		return Undo{}, err
	}
	return d.undo(ctx, p, round, toggle && p.undo != nil)
}

func (d *Driver) undo(ctx context.Context, p past, round int, redo bool) (Undo, error) {
	// After an undo that was cut short, what differs is still that undo's doing.
	before, err := d.takeSnapshot(ctx, event.Aside, p.undo == nil || p.undo.to != "")
	if err != nil {
		return Undo{}, err
	}
	target, paths, err := d.undoTarget(p, before, round, redo)
	if err != nil || len(paths) == 0 {
		return Undo{}, err
	}
	for _, path := range paths {
		if _, err := d.workspace().Content(before.ID, path); errors.Is(err, workspace.ErrNotStored) {
			return Undo{}, fmt.Errorf("this undo could not be undone, so nothing was changed; move %s away first: %w", path, err)
		}
	}
	d.decide(event.Owner, before, event.Undone{Before: before.ID, Target: target, Redo: redo})
	if err := d.commit(ctx); err != nil {
		return Undo{}, err
	}
	if err := d.workspace().Restore(target, paths); err != nil {
		return Undo{}, err
	}
	after, err := d.takeSnapshot(ctx, event.Aside, false)
	if err != nil {
		return Undo{}, err
	}
	d.fact(event.Owner, after)
	return Undo{Paths: paths, Redo: redo}, d.Settle(ctx)
}

// undoTarget returns the snapshot to go back to, and the paths to take from it.
func (d *Driver) undoTarget(p past, now event.Snapshotted, round int, redo bool) (workspace.ID, []string, error) {
	target, stretches := now.Base, []stretch{{from: now.Base, to: now.ID}}
	if redo {
		target, stretches = p.undo.from, []stretch{*p.undo}
	} else if round > 0 {
		stretches = slices.DeleteFunc(p.work, func(s stretch) bool { return s.round <= round })
		if len(stretches) == 0 {
			return "", nil, nil
		}
		target = stretches[0].from
	}
	w, touched := d.workspace(), map[string]bool{}
	for _, s := range stretches {
		changes, err := w.Diff(s.from, cmp.Or(s.to, now.ID))
		if err != nil {
			return "", nil, err
		}
		for _, change := range changes {
			touched[change.Path] = true
		}
	}
	changes, err := w.Diff(now.ID, target)
	var paths []string
	for _, change := range changes {
		if touched[change.Path] {
			paths = append(paths, change.Path)
		}
	}
	return target, paths, err
}
