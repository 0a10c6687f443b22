package mcp

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/egress"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/oauth"
	"github.com/dogged/dogged/internal/vault"
)

// ErrUnusable is matched by the error for a connector whose State is not Offered.
var ErrUnusable = errors.New("cannot be used")

// A server is a connector with its variables expanded.
type server struct {
	mcpconfig.Entry
	of *Connectors
	// confined means that it is a program of the repository's.
	confined bool
	// key is the same for those that can share a connection and a listing.
	key string
	// secrets are the values that the vault may not know, by name.
	secrets map[string]string
}

func (c *Connectors) server(name string) (*server, error) {
	s, err := c.find(name)
	if err != nil {
		return nil, err
	}
	if _, obstacle := s.obstacle(); obstacle != "" {
		return nil, fmt.Errorf("%s %w: %s", name, ErrUnusable, obstacle)
	}
	resolved, err := c.resolve(s)
	if err != nil {
		return nil, fmt.Errorf("%s %w: %w", name, ErrUnusable, err)
	}
	return resolved, nil
}

func (c *Connectors) resolve(from source) (_ *server, err error) {
	s := &server{of: c, confined: from.repository && from.Transport == mcpconfig.Stdio, secrets: map[string]string{}}
	environ := c.hub.Environ()
	var bound []vault.Bound
	s.Entry, err = from.Expand(mcpconfig.Variables{
		Workspace: c.workspace, Home: computer.Getenv(environ, "HOME"),
		Lookup: func(name string) (string, bool, error) {
			secret, err := c.hub.Vault.For(c.agent).Get(name)
			switch {
			case errors.Is(err, vault.ErrNotFound):
				return s.variable(environ, name)
			case len(secret.Hosts) > 0 && s.confined:
				return secret.Placeholder, true, nil // which the computer's proxy replaces
			case len(secret.Hosts) > 0:
				bound = append(bound, secret)
			}
			return secret.Value, true, err
		},
	})
	if err != nil {
		return nil, err
	}
	for _, secret := range bound {
		if u, _ := url.Parse(s.URL); s.Transport == mcpconfig.Stdio || !egress.Covers(secret.Hosts, u) {
			return nil, fmt.Errorf("the secret %s is limited to %s; use another, or change its limits", secret.Name, strings.Join(secret.Hosts, ", "))
		}
	}
	for _, table := range []map[string]string{s.Env, s.Headers} {
		for name, value := range table {
			s.conceal(name, strings.TrimPrefix(value, "Bearer "))
		}
	}
	if s.key = digest(c.agent, s.Name, s.Entry); s.confined {
		s.key = digest(s.key, c.workspace)
	}
	return s, nil
}

func (s *server) variable(environ []string, name string) (string, bool, error) {
	if slices.Contains(s.of.hub.Withheld, name) {
		return "", false, fmt.Errorf("%s is Dogged's own key, which no connector gets; to give it one, run `dogged secret set OTHER_NAME` and write ${OTHER_NAME}", name)
	}
	value := computer.Getenv(environ, name)
	s.conceal(name, value)
	return value, value != "" || slices.Contains(environ, name+"="), nil
}

func (s *server) conceal(name, value string) {
	const shortest = 12 // below this, it is more likely a setting such as MAX_TOKENS
	if mcpconfig.NamesSecret(name) && len(value) >= shortest && !strings.HasPrefix(value, "/") {
		s.secrets[name] = value
	}
}

// mask hides the vault's values, and the keys that the entry or the environment gave this server.
func (s *server) mask(text string) string {
	text = s.of.hub.Vault.Mask(text)
	for _, name := range slices.Sorted(maps.Keys(s.secrets)) {
		text = strings.ReplaceAll(text, s.secrets[name], "[secret "+name+"]")
	}
	return text
}

// account goes by the address, so that an entry which only has the same name gets no token.
func (s *server) account() oauth.Account {
	hub, name := s.of.hub, digest(s.of.agent, s.URL)
	return oauth.Account{Vault: hub.Vault, Name: name, Lock: hub.path(name + ".login.lock"), HTTP: hub.HTTP}
}

func (s *server) pool() *pool {
	if s.confined {
		return &s.of.local
	}
	return &s.of.hub.shared
}
