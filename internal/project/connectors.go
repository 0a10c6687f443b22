package project

import (
	"fmt"
	"path/filepath"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
)

// A ConnectorFile is one of the repository's lists of MCP servers.
type ConnectorFile struct {
	Name    string // relative to the workspace
	Trusted bool
	Entries []mcpconfig.Entry
	Err     error // why it has none
}

// Connectors reads the repository's lists, trusted or not, in the order in which they apply.
func (p Project) Connectors() (files []ConnectorFile, err error) {
	r, err := p.load()
	for _, f := range p.read(ownFiles[2:]) {
		entries, problem := p.entries(f)
		files = append(files, ConnectorFile{Name: f.Name, Trusted: r.trusts(f), Entries: entries, Err: problem})
	}
	return files, err
}

func (p Project) entries(f File) (entries []mcpconfig.Entry, err error) {
	if err = f.err; err == nil {
		entries, err = mcpconfig.Parse(f.Name, f.Text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(p.dir, f.Name), err)
	}
	return entries, nil
}
