package setup

import (
	"context"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/project"
)

// Prepare completes a session that is about to be created: it remembers what was
// given for its project, and tries its computer. Any error is the person's to mend.
func Prepare(ctx context.Context, c *config.Config, n *engine.NewSession, given api.Project) (err error) {
	if n.Enforced, err = Enforced(ctx, c, n.Settings); err != nil {
		return err
	}
	n.Settings.Setup, err = Remember(c, n.Dir, given)
	return err
}

// Enforced says what a session's computer holds on this machine. It refuses one that
// cannot be had, and rules that cannot be read.
func Enforced(ctx context.Context, c *config.Config, s event.Settings) (event.Enforcement, error) {
	if _, err := guard.LoadRules(c.Home); err != nil {
		return event.Enforcement{}, err
	}
	computers, err := Computers(c)
	if err != nil {
		return event.Enforcement{}, err
	}
	e, err := computers.Probe(ctx, s.Computer)
	return event.Enforcement{Backend: e.Backend, Holds: e.Holds, Gaps: e.Gaps}, err
}

// Remember adds to a project's settings, and returns its set-up commands.
func Remember(c *config.Config, dir string, given api.Project) ([]string, error) {
	p := project.Open(c.Home, dir)
	if len(given.Allow)+len(given.Env)+len(given.Setup) > 0 {
		if err := p.Remember(project.Settings{Allow: given.Allow, Env: given.Env, Setup: given.Setup}); err != nil {
			return nil, err
		}
	}
	settings, err := p.Settings()
	return settings.Setup, err
}
