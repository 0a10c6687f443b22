package admin

import (
	"context"
	"errors"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/setup"
	"github.com/dogged/dogged/internal/vault"
)

// maxDescriptionBytes keeps a list of hundreds of tools small.
const maxDescriptionBytes = 300

func (a *Admin) connectorsIn(path string) (c *mcp.Connectors, dir string, err error) {
	dir, err = a.resolve(path)
	return a.Engine.Connectors.For(vault.DefaultAgent, dir), dir, err
}

// Connectors lists those that the agent has in a folder, usable or not. It connects to none.
func (a *Admin) Connectors(path string) (api.Connectors, error) {
	c, _, err := a.connectorsIn(path)
	if err != nil {
		return api.Connectors{}, err
	}
	out := api.Connectors{Connectors: []api.Connector{}}
	list, problem := c.List()
	if problem != nil {
		out.Problem = a.Engine.Vault.Mask(problem.Error())
	}
	for _, s := range list {
		out.Connectors = append(out.Connectors, a.shownConnector(c, s))
	}
	return out, nil
}

func (a *Admin) shownConnector(c *mcp.Connectors, s mcp.Status) api.Connector {
	mask := a.Engine.Vault.Mask
	shown := api.Connector{
		Name: s.Name, Transport: s.Transport, Target: s.Target, Own: !s.Repository, File: s.File,
		State: api.ConnectorState(s.State), Problem: mask(s.Problem), LoggedIn: s.LoggedIn, Env: s.Env, Headers: s.Headers,
	}
	if len(s.Tools) == 0 {
		return shown
	}
	listing, _ := c.Known(s.Name) // its state says what is wrong
	for _, t := range listing.Tools {
		shown.Tools = append(shown.Tools, api.ConnectorTool{Name: t.Name, Description: output.Around(mask(t.Description), 0, maxDescriptionBytes)})
	}
	return shown
}

// AddConnector adds one to the agent's own, for every folder.
func (a *Admin) AddConnector(n api.NewConnector) error {
	if (n.URL == "") == (n.Command == "") {
		return invalid(errors.New("give a connector either a url or a command"))
	}
	entry := mcpconfig.Entry{Name: n.Name, Transport: n.Transport, URL: n.URL, Headers: n.Headers, Command: n.Command, Args: n.Args, Env: n.Env}
	return a.connectorRefusal(a.Engine.Connectors.For(vault.DefaultAgent, "").Add(entry))
}

// RemoveConnector removes one of the agent's own, and its login.
func (a *Admin) RemoveConnector(path, name string) error {
	c, dir, err := a.connectorsIn(path)
	if err != nil {
		return err
	}
	a.dropLogin(loginKey{dir, name})
	return a.connectorRefusal(c.Remove(name))
}

// TestConnector asks one for its tools. A repository's program runs in the computer that a new session would get.
func (a *Admin) TestConnector(ctx context.Context, path, name string) error {
	dir, err := a.resolve(path)
	if err != nil {
		return err
	}
	c, err := a.Config.Fresh()
	if err != nil {
		return invalid(err)
	}
	kind, err := setup.ComputerKind(c)
	if err != nil {
		return invalid(err)
	}
	_, err = a.Engine.ConnectorTools(ctx, dir, kind, name)
	return a.connectorRefusal(err)
}

// connectorRefusal takes any failure to be the connector's, and so the caller's to mend.
func (a *Admin) connectorRefusal(err error) error {
	if err == nil {
		return nil
	}
	masked := errors.New(a.Engine.Vault.Mask(err.Error()))
	switch {
	case errors.Is(err, mcpconfig.ErrNotFound):
		return notFound(masked)
	case errors.Is(err, mcpconfig.ErrExists):
		return conflict(masked)
	}
	return invalid(masked)
}
