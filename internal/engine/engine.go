// Package engine carries out what the session rules decide. A Driver records
// each action before doing it and each result after, so that the process may die
// anywhere. Commands reach a session only through its log.
package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
)

// Engine is what all sessions of a process share. It is safe for concurrent use.
type Engine struct {
	Store *store.Store
	// OpenModel returns a client for one conversation.
	OpenModel func(model.Endpoint) (model.Client, error)
	// OpenComputer returns the computer of a session, whose System and Tools may not be set yet.
	OpenComputer func(event.SessionCreated) (computer.Computer, error)
	// Now is the time in the owner's zone, which decides when a day ends.
	Now func() time.Time
	// DailyLimit bounds what all sessions spend in a day.
	DailyLimit model.Money
	// OnDelta, if set, sees replies as they stream.
	OnDelta func(session string, delta model.Delta)
}

// Start creates a session in dir with a goal, and returns its id. The contract
// is verified on the session's computer first. Nothing is spent until it is driven.
func (e *Engine) Start(ctx context.Context, dir string, settings event.Settings, goal session.SetGoal) (string, error) {
	if err := e.Store.FolderFree(ctx, dir); err != nil {
		return "", err
	}
	created := event.SessionCreated{ID: newID(), Dir: dir, Role: event.Agent, Settings: settings}
	c, err := e.OpenComputer(created)
	if err != nil {
		return "", err
	}
	defer c.Close()
	if err := e.admit(ctx, c, &goal.Contract); err != nil {
		return "", err
	}
	place := prompt.Place{Dir: dir, System: runtime.GOOS, Date: e.Now().Format(time.DateOnly), Guides: prompt.ReadGuides(c)}
	created.System = prompt.AgentSystem(place, session.RoomIn(settings.Model))
	created.Tools = e.agentTools(c, created.ID).Specs()

	j := e.newJournal()
	j.decide(event.Owner, created)
	events, err := j.state.Decide(goal)
	if err != nil {
		return "", err
	}
	j.decide(event.Owner, events...)
	return created.ID, e.Store.Append(ctx, j.batch())
}

// Submit carries out the owner's commands, all or none. When it returns they are
// on the disk, and no call that they forbid can start.
func (e *Engine) Submit(ctx context.Context, id string, commands ...session.Command) error {
	for {
		batches, err := e.obey(ctx, id, commands)
		if err != nil {
			return err
		}
		if err := e.Store.Append(ctx, batches...); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

func (e *Engine) obey(ctx context.Context, id string, commands []session.Command) ([]store.Batch, error) {
	j, err := e.loadJournal(ctx, id)
	if err != nil {
		return nil, err
	}
	dismiss := false
	for _, command := range commands {
		events, err := j.state.Decide(command)
		if err != nil {
			return nil, err
		}
		j.decide(event.Owner, events...)
		dismiss = dismiss || slices.ContainsFunc(events, session.DismissesJudge)
	}
	if j.state.Judge == "" || !dismiss {
		return []store.Batch{j.batch()}, nil
	}
	judge, err := e.obey(ctx, j.state.Judge, []session.Command{session.Clear{}})
	return append(judge, j.batch()), err
}

// newID is short enough to type, and has 50 random bits.
func newID() string { return strings.ToLower(rand.Text()[:10]) }
