package mcp

import (
	"maps"
	"slices"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
)

// State is what is known of a connector without connecting to it.
type State string

// The states. A connector in one of the first four is offered to the agent.
const (
	Untried    State = "untried"
	Ready      State = "ready"       // it answered when it was last tried
	NeedsLogin State = "needs_login" // it then wanted a login, or a wider one
	Failed     State = "failed"      // it then could not be reached
	Invalid    State = "invalid"     // its entry is wrong, or names a variable that is not set
	Disabled   State = "disabled"
	Untrusted  State = "untrusted" // its file is a repository's, and is not trusted as it now is
	Shadowed   State = "shadowed"  // an earlier entry has its name
)

// Offered reports whether the agent can try the connector.
func (s State) Offered() bool { return s == Untried || s == Ready || s == NeedsLogin || s == Failed }

// Status is all that may be shown of a connector. It holds no secret.
type Status struct {
	Name      string `json:"name"`
	Transport string `json:"transport"`
	Target    string `json:"target"` // its command line or address
	// Env and Headers are the names that its entry sets.
	Env     []string `json:"env,omitempty"`
	Headers []string `json:"headers,omitempty"`
	// File lists it. A repository's is relative to the workspace.
	File       string `json:"file"`
	Repository bool   `json:"repository"`
	Enabled    bool   `json:"enabled"`
	Trusted    bool   `json:"trusted"`
	State      State  `json:"state"`
	// Problem says why it is not ready, and what to do.
	Problem  string `json:"problem,omitempty"`
	LoggedIn bool   `json:"logged_in"`
	// Tools are the names in its latest listing.
	Tools []string `json:"tools,omitempty"`
}

// List describes every entry, usable or not, and connects to nothing. The error is for
// files that cannot be read, and comes with the entries of the others.
func (c *Connectors) List() ([]Status, error) {
	all, err := c.sources()
	list := []Status{}
	for _, s := range all {
		list = append(list, c.status(s))
	}
	return list, err
}

func (c *Connectors) status(s source) Status {
	status := Status{
		Name: s.Name, Transport: s.Transport, Target: c.hub.Vault.Redact(s.Target()),
		Env: slices.Sorted(maps.Keys(s.Env)), Headers: slices.Sorted(maps.Keys(s.Headers)),
		File: s.file, Repository: s.repository, Enabled: !s.Disabled, Trusted: s.trusted,
	}
	if status.State, status.Problem = s.obstacle(); status.State != "" {
		return status
	}
	server, err := c.resolve(s)
	if err != nil {
		status.State, status.Problem = Invalid, err.Error()
		return status
	}
	known := server.recall()
	status.State, status.Problem = known.state(), known.Problem
	status.LoggedIn = s.Transport != mcpconfig.Stdio && server.account().LoggedIn()
	for _, t := range known.Tools {
		status.Tools = append(status.Tools, t.Name)
	}
	return status
}

// obstacle is what keeps an entry from being used whatever its variables hold, if anything does.
func (s source) obstacle() (State, string) {
	switch {
	case s.Disabled:
		return Disabled, "it is disabled in " + s.file
	case !s.trusted:
		return Untrusted, s.file + " is not trusted; read it, and then run `dogged trust`"
	case s.shadowedBy != "":
		return Shadowed, s.shadowedBy + " has an entry of this name; rename one"
	case s.Problem != nil:
		return Invalid, s.Problem.Error()
	}
	return "", ""
}
