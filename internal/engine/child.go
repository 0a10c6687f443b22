package engine

import (
	"context"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool/shell"
)

// startChild creates a sub-agent's session in its parent's commit, so none starts after a stop.
func (d *Driver) startChild(ctx context.Context, a session.StartChild) error {
	if err := d.openComputer(ctx); err != nil {
		return err
	}
	s, e := d.state, d.engine
	created := event.SessionCreated{ID: newID(), Dir: s.Dir, Parent: s.ID, Role: event.Child, Settings: s.ChildSettings(a.Task), Enforced: s.Enforced}
	place, err := e.describePlace(d.computer, created)
	if err != nil {
		return err
	}
	tools := e.childTools(d.computer, shell.New(d.computer, ""))
	created.System, created.Tools = e.Vault.Mask(prompt.ChildSystem(place, session.RoomIn(created.Settings.Model))), tools.Specs()
	var scope []string
	if s.ForGoal() {
		scope = s.Goal.Contract.Scope
	}
	rights := s.ChildRights(a.Task, protected(s))
	rights.Exposed = rights.Exposed || len(place.Guides) > 0

	child := e.newJournal()
	child.decide(event.Runtime, created, prompt.Assignment(a.Task.Task, rights, scope))
	d.decide(event.Runtime, event.ChildStarted{Session: created.ID})
	return d.commit(ctx, child.batch())
}
