package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

const (
	defaultLogged = 200
	maxLogged     = 5000
)

// news are the events that make a session unread.
var news = []string{event.TurnEnded{}.Type(), event.GoalStopped{}.Type(), event.CardSent{}.Type()}

// Viewer returns one person's view of all sessions.
func (d *Desk) Viewer(p event.Person) api.Viewer { return service{Desk: d, person: p} }

func (s service) Log(ctx context.Context, prefix string, q api.LogQuery) (api.Log, error) {
	if q.Limit < 0 || q.Limit > maxLogged {
		return api.Log{}, invalid(fmt.Errorf("the limit must be from 1 to %d", maxLogged))
	}
	id, err := s.find(ctx, prefix)
	if err != nil {
		return api.Log{}, err
	}
	limit := cmp.Or(q.Limit, defaultLogged)
	events, err := s.engine.Store.Before(ctx, id, cmp.Or(q.Before, math.MaxInt64), limit+1, q.Types...)
	for i, e := range events {
		events[i] = s.shown(e)
	}
	if len(events) > limit {
		return api.Log{Events: events[1:], More: true}, err
	}
	return api.Log{Events: append([]event.Event{}, events...)}, err
}

func (s service) Read(ctx context.Context, prefix string, seq int64) error {
	if seq < 0 {
		return invalid(errors.New(`"seq" must be that of the last event seen`))
	}
	id, err := s.find(ctx, prefix)
	if err != nil {
		return err
	}
	return s.engine.Store.MarkRead(ctx, id, s.person.Name, seq)
}

// Typing has a cold cache warmed, where the rules allow it. At all other times it
// only reads, so that it never waits for a writer or wakes the session.
func (s service) Typing(ctx context.Context, prefix string) error {
	state, err := s.load(ctx, prefix)
	if err != nil || s.host == nil {
		return err
	}
	typing := session.Typing{Now: s.engine.Now()}
	if events, _ := state.Decide(s.person, typing); len(events) == 0 { // as for a member, who is refused
		return nil
	}
	return s.submit(ctx, state.ID, typing)
}

func (s service) Blob(ctx context.Context, prefix, name string, w io.Writer) error {
	id, err := s.find(ctx, prefix)
	if err != nil {
		return err
	}
	if named, err := s.engine.Store.NamesBlob(ctx, id, name); err != nil {
		return err
	} else if !named {
		return &api.Error{Code: api.NotFound, Message: fmt.Sprintf(`the session has no image or file %q: give the "blob" of one of its events`, name)}
	}
	data, err := s.engine.Store.Blob(name)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
