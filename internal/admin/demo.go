package admin

import (
	"context"
	"os"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/demo"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
)

// Demo starts the sample project's goal in a temporary folder. A stand-in lasts until Close.
func (a *Admin) Demo(ctx context.Context, sessions api.Service, d api.NewDemo) (api.Session, error) {
	n := api.NewSession{Title: "Demo", Goal: new(setup.Written(demo.Goal()))}
	if d.Scripted || !a.Me(session.Owner).Ready {
		standIn, err := demo.StandIn()
		if err != nil {
			return api.Session{}, err
		}
		a.mu.Lock()
		a.standIns = append(a.standIns, standIn)
		a.mu.Unlock()
		n.Title, n.Settings = "Demo (scripted stand-in)", demo.Flags(standIn)
		n.Settings["fallback-model"] = n.Settings["model"] // which is none
	}
	var err error
	if n.Dir, err = demo.Unpack(); err != nil {
		return api.Session{}, err
	}
	started, err := sessions.Create(ctx, n)
	if err != nil {
		_ = os.RemoveAll(n.Dir) // nothing has worked in it
	}
	return started, err
}

// Close ends the demos' stand-ins, and the logins that still wait.
func (a *Admin) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, standIn := range a.standIns {
		standIn.Close()
	}
	for _, l := range a.logins {
		l.cancel()
	}
}
