package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/oauth"
)

// A Login is an authorization that waits for a person to open its URL.
type Login struct {
	*oauth.Login
	server *server
}

// Login begins a login with OAuth, which lasts no longer than ctx.
func (c *Connectors) Login(ctx context.Context, name string) (*Login, error) {
	s, err := c.server(name)
	if err != nil {
		return nil, err
	}
	if s.Transport == mcpconfig.Stdio {
		return nil, fmt.Errorf("%s is a program, which has no login; give it a key in its env", name)
	}
	earlier := s.recall().Challenge // of a call, which may need a login where listing does not
	if _, err := c.Tools(ctx, name); err != nil && !errors.Is(err, ErrNeedsLogin) && !s.account().LoggedIn() {
		return nil, err
	}
	// The server's refusal says where to log in. One that gives none is looked up in the usual places.
	challenge := cmp.Or(s.recall().Challenge, earlier, &oauth.Challenge{Status: http.StatusUnauthorized})
	login, err := s.account().Begin(ctx, s.URL, s.OAuth, *challenge)
	if err != nil {
		return nil, s.failure(fmt.Errorf(`no login can begin (%s); if the server takes a key, put that in "headers", and if it has given you a client, put "clientId" in "oauth"`, s.problem(err)))
	}
	return &Login{login, s}, nil
}

// Wait returns when the login is over. If it has succeeded, the connector is listed
// again when it is next needed.
func (l *Login) Wait() error {
	if err := l.Login.Wait(); err != nil {
		return l.server.failure(err)
	}
	return l.server.startAfresh()
}

// Logout forgets a connector's login, if it has one, even if it is disabled or no longer trusted.
func (c *Connectors) Logout(name string) error {
	from, err := c.find(name)
	if err != nil {
		return err
	}
	s, err := c.resolve(from)
	if err != nil {
		return fmt.Errorf("%s %w: %w", name, ErrUnusable, err)
	}
	return errors.Join(s.account().Forget(), s.startAfresh())
}

// startAfresh forgets what was learnt under another login.
func (s *server) startAfresh() error {
	s.pool().retire(s.key)
	if err := os.Remove(s.of.hub.path(s.key + ".json")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
