package engine

import (
	"slices"

	"github.com/dogged/dogged/internal/computer/egress"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/project"
)

// Project reads what applies to a workspace now. No session keeps a copy, so what
// the owner withdraws stops applying at once.
func (e *Engine) Project(dir string) (project.Settings, error) {
	return project.Open(e.Store.Home(), dir).Settings()
}

// followSetup stages any change in the project's set-up, when the goal could act on it.
func (d *Driver) followSetup() error {
	if !d.state.MayPrepare() {
		return nil
	}
	settings, err := d.engine.Project(d.state.Dir)
	if err == nil && !slices.Equal(settings.Setup, d.state.Goal.Preparation.Commands) {
		d.decide(event.Runtime, event.SetupSet{Commands: settings.Setup})
	}
	return err
}

// builtIn lists the project's settings that an isolated computer takes only as it
// opens. Hosts are not among them, since the proxy asks each time.
func builtIn(settings project.Settings) []string {
	return append(slices.DeleteFunc(settings.Allow, isHost), settings.Env...)
}

func isHost(grant string) bool {
	parsed, err := egress.ParseGrant(grant)
	return err == nil && parsed.Kind == egress.Host
}
