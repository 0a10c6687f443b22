// Package mcp is the client of an agent's connectors, which are MCP servers. A server
// is started or dialled when it is first needed, and again after it has died.
package mcp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"path/filepath"

	"github.com/dogged/dogged/internal/vault"
)

// A Hub holds the connections that all sessions of a process share: those over HTTP,
// and those to the owner's own programs. It is safe for concurrent use.
type Hub struct {
	Home  string // Dogged's own
	Vault *vault.Vault
	// Environ gives the environment of the owner's programs, from which entries also take
	// their variables. It must hold no model's key.
	Environ func() []string
	// Withheld names the variables that were left out of Environ, so that an error can say so.
	Withheld []string
	HTTP     http.RoundTripper

	shared pool
}

// For returns an agent's connectors in a workspace. With no workspace, they are only
// the agent's own. It does no I/O.
func (h *Hub) For(agent, workspace string) *Connectors {
	return &Connectors{hub: h, agent: cmp.Or(agent, vault.DefaultAgent), workspace: workspace}
}

// Close ends every shared connection, and the programs behind them.
func (h *Hub) Close() { h.shared.closeAll() }

// path is that of a file which can be made again, and so is in no backup.
func (h *Hub) path(name string) string { return filepath.Join(h.Home, "connectors", name) }

// digest names what its parts have in common with nothing else.
func digest(parts ...any) string {
	encoded, _ := json.Marshal(parts) // they are plain data
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:12])
}
