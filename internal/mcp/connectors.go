package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/project"
)

// Connectors are one agent's in one workspace. Their files are read at each use, so a
// change applies at once. They are safe for concurrent use.
type Connectors struct {
	// Computer gives the computer in which a repository's programs run, since the agent
	// can rewrite them. It is called on the caller's goroutine. If it is nil, they do not run.
	Computer func(context.Context) (computer.Computer, error)

	hub              *Hub
	agent, workspace string
	local            pool // of the programs in Computer
}

// Rest ends the programs in the computer. They start again when they are needed.
func (c *Connectors) Rest() { c.local.closeAll() }

// File is the path of the agent's own list.
func (c *Connectors) File() string { return filepath.Join(c.hub.Home, "agents", c.agent, "mcp.json") }

// Add adds to the agent's own list. Its errors match mcpconfig's.
func (c *Connectors) Add(e mcpconfig.Entry) error { return mcpconfig.Add(c.File(), e) }

// Remove removes one of the agent's own connectors, and its login.
func (c *Connectors) Remove(name string) error {
	if s, err := c.find(name); err == nil && s.repository {
		return fmt.Errorf("%w %q of your own; remove it from the repository's %s", mcpconfig.ErrNotFound, name, s.file)
	}
	if err := c.Logout(name); err != nil && !errors.Is(err, ErrUnusable) {
		return err
	}
	return mcpconfig.Remove(c.File(), name)
}

// A source is an entry, and where it is from.
type source struct {
	mcpconfig.Entry
	file                string
	repository, trusted bool
	shadowedBy          string // the file of an earlier entry of this name, which applies
}

func (s source) applies() bool { return s.trusted && !s.Disabled && s.shadowedBy == "" }

// sources reads every entry, the agent's own first. A file that cannot be read is an
// error, and hides no other.
func (c *Connectors) sources() (all []source, err error) {
	claimed := map[string]string{}
	add := func(s source, entries []mcpconfig.Entry, problem error) {
		err = errors.Join(err, problem)
		for _, s.Entry = range entries {
			// The owner's entry holds its name even when it is disabled, since their rules name it.
			if s.shadowedBy = claimed[s.Name]; s.applies() || !s.repository {
				claimed[s.Name] = s.file
			}
			all = append(all, s)
		}
	}
	own, problem := mcpconfig.Load(c.File())
	add(source{file: c.File(), trusted: true}, own, problem)
	if c.workspace == "" {
		return all, err
	}
	files, problem := project.Open(c.hub.Home, c.workspace).Connectors()
	for _, f := range files {
		add(source{file: f.Name, repository: true, trusted: f.Trusted}, f.Entries, f.Err)
	}
	return all, errors.Join(err, problem)
}

// Names lists the name of every entry, usable or not.
func (c *Connectors) Names() (names []string) {
	all, _ := c.sources() // List reports what cannot be read
	for _, s := range all {
		names = append(names, s.Name)
	}
	return names
}

// find prefers the entry that applies.
func (c *Connectors) find(name string) (source, error) {
	all, err := c.sources()
	all = slices.DeleteFunc(all, func(s source) bool { return s.Name != name })
	if len(all) == 0 {
		return source{}, errors.Join(fmt.Errorf("%w %q; see `dogged mcp list`", mcpconfig.ErrNotFound, name), err)
	}
	return all[max(0, slices.IndexFunc(all, source.applies))], nil
}
