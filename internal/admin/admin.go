// Package admin is the part of the API that is about the server rather than a
// session: its models, settings, users, secrets and rules. The server decides who may ask.
package admin

import (
	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/setup"
	"github.com/dogged/dogged/internal/users"
)

// Admin is safe for concurrent use. Every field is required.
type Admin struct {
	Config  *config.Config
	Engine  *engine.Engine
	Users   *users.Users
	Version string
	Dir     string // where the server was started
}

// Me never fails: with unusable settings the page must still open, to mend them.
func (a *Admin) Me(p event.Person) api.Me {
	me := api.Me{Name: p.Name, Role: roleOf(p), Version: a.Version}
	if p.Owner {
		me.Defaults.Dir = a.Dir
	}
	c, err := a.Config.Fresh()
	if err != nil {
		return me
	}
	s, err := setup.Settings(c)
	me.Defaults.Computer, me.Defaults.Review, me.Defaults.Limits = s.Computer, s.Review, written(s.Limits)
	if err == nil {
		me.Defaults.Model, me.Ready = s.Model.ID(), setup.NeedKeys(c, s) == nil
	}
	return me
}

func roleOf(p event.Person) api.Role {
	if p.Owner {
		return api.Owner
	}
	return api.Member
}
