package setup

import (
	"context"
	"fmt"
	"os"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/project"
	"github.com/dogged/dogged/internal/vault"
)

// Prepare completes a session that is about to be created: it remembers what was
// given for its project, and tries its computer. Any error is the person's to mend.
func Prepare(ctx context.Context, c *config.Config, n *engine.NewSession, given api.Project) (err error) {
	if n.Enforced, err = Enforced(ctx, c, n.Settings); err != nil {
		return err
	}
	for _, name := range given.Env {
		if _, set := os.LookupEnv(name); !set {
			return fmt.Errorf("--env: %s is not set in the process that will drive the session; export it, and restart a server that is running", name)
		}
	}
	return Remember(c, n.Dir, given)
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

// Remember adds to a project's settings, and refuses those that cannot be read.
func Remember(c *config.Config, dir string, given api.Project) error {
	for _, command := range given.Setup {
		if masked := vault.Open(c.Home).Mask(command); masked != command {
			return fmt.Errorf("the set-up `%s` holds a secret's value; write $NAME in its place", masked)
		}
	}
	p := project.Open(c.Home, dir)
	if len(given.Allow)+len(given.Env)+len(given.Setup) == 0 {
		_, err := p.Settings()
		return err
	}
	return p.Remember(project.Settings{Allow: given.Allow, Env: given.Env, Setup: given.Setup})
}
