package admin

import (
	"context"
	"fmt"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/mcp"
)

type loginKey struct{ dir, name string }

// A login outlives the request that began it.
type login struct {
	*mcp.Login
	cancel  context.CancelFunc
	over    chan struct{}
	failure error // set before over is closed
}

// BeginLogin begins a connector's login with OAuth, in place of any that still waits.
func (a *Admin) BeginLogin(request context.Context, path, name string) (api.ConnectorLogin, error) {
	c, dir, err := a.connectorsIn(path)
	if err != nil {
		return api.ConnectorLogin{}, err
	}
	key := loginKey{dir, name}
	a.dropLogin(key)

	ctx, cancel := context.WithCancel(context.WithoutCancel(request))
	detach := context.AfterFunc(request, cancel)
	begun, err := c.Login(ctx, name)
	if detach(); err != nil {
		cancel()
		return api.ConnectorLogin{}, a.connectorRefusal(err)
	}
	l := &login{Login: begun, cancel: cancel, over: make(chan struct{})}
	go func() {
		defer close(l.over)
		defer cancel()
		l.failure = a.connectorRefusal(l.Wait())
	}()

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.logins == nil {
		a.logins = map[loginKey]*login{}
	}
	a.logins[key] = l
	return api.ConnectorLogin{URL: l.URL}, nil
}

// Login tells how a connector's latest login stands.
func (a *Admin) Login(path, name string) (api.ConnectorLogin, error) {
	l, err := a.findLogin(path, name)
	if err != nil {
		return api.ConnectorLogin{}, err
	}
	out := api.ConnectorLogin{URL: l.URL}
	select {
	case <-l.over:
		if out.Over = true; l.failure != nil {
			out.Failure = l.failure.Error()
		}
	default:
	}
	return out, nil
}

// ReturnLogin finishes a login whose browser cannot reach this machine's loopback.
func (a *Admin) ReturnLogin(path, name, address string) error {
	l, err := a.findLogin(path, name)
	if err != nil {
		return err
	}
	return a.connectorRefusal(l.Paste(address))
}

// LogOut forgets a connector's login, and ends one that waits.
func (a *Admin) LogOut(path, name string) error {
	c, dir, err := a.connectorsIn(path)
	if err != nil {
		return err
	}
	a.dropLogin(loginKey{dir, name})
	return a.connectorRefusal(c.Logout(name))
}

func (a *Admin) findLogin(path, name string) (*login, error) {
	dir, err := a.resolve(path)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if l := a.logins[loginKey{dir, name}]; l != nil {
		return l, nil
	}
	return nil, notFound(fmt.Errorf("no login to %s has begun; begin one", name))
}

// dropLogin returns once the login has freed its port, and can save no token.
func (a *Admin) dropLogin(key loginKey) {
	a.mu.Lock()
	l := a.logins[key]
	delete(a.logins, key)
	a.mu.Unlock()
	if l != nil {
		l.cancel()
		<-l.over
	}
}
