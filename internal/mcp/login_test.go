package mcp_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/mcptest"
)

// A guarded server is its own authorization server. Each of its refresh tokens works once.
type guarded struct {
	sync.Mutex
	url, challenge, access, refresh string
	refreshes                       int
}

func (g *guarded) handler() http.Handler {
	mux, inner := http.NewServeMux(), mcptest.Handler(mcptest.Server("echo"))
	answer := func(w http.ResponseWriter, status int, body map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	mux.HandleFunc("/register", func(w http.ResponseWriter, _ *http.Request) { answer(w, 201, map[string]any{"client_id": "c"}) })
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		g.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=1&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		proven := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == g.challenge
		if r.FormValue("grant_type") == "refresh_token" {
			proven = r.FormValue("refresh_token") == g.refresh
			g.refreshes++
		}
		if !proven || r.FormValue("resource") != g.url {
			answer(w, 400, map[string]any{"error": "invalid_grant"})
			return
		}
		g.access, g.refresh = rand.Text(), rand.Text()
		answer(w, 200, map[string]any{"access_token": g.access, "refresh_token": g.refresh, "token_type": "Bearer", "expires_in": 3600})
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+g.access {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		g.Unlock() // a subscription stays open
		defer g.Lock()
		inner.ServeHTTP(w, r)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.Lock()
		defer g.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (g *guarded) locked(do func()) {
	g.Lock()
	defer g.Unlock()
	do()
}

func newGuarded(r *rig) *guarded {
	g := &guarded{access: "none"}
	address := mcptest.Serve(r.T, g.handler()) + "/mcp"
	g.locked(func() { g.url = address })
	r.add(mcpconfig.Entry{URL: address})
	return g
}

// browse is the person, who agrees at once.
func browse(login *mcp.Login) error {
	resp, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(login.URL)
	if err != nil {
		return err
	}
	resp.Body.Close()
	return login.Wait()
}

func (r *rig) logIn() {
	r.Helper()
	login, err := r.Login(r.Context(), "it")
	r.must(err)
	r.wantIn(login.Paste("http://127.0.0.1/callback?code=2&state=another"), "not the address")
	r.must(browse(login))
}

func TestALoginsTokensAreMaskedAndNowhereElse(t *testing.T) {
	r := newRig(t)
	g := newGuarded(r)
	r.Discover(t.Context())
	r.wantIn(r.status(), "needs_login", "dogged mcp login it")
	r.logIn()

	var tokens []string
	g.locked(func() { tokens = []string{g.access, g.refresh} })
	for _, token := range tokens {
		r.wantIn(r.call("echo", `{"t":"`+token+`"}`).Text, `{"t":"[secret login:`)
		r.must(filepath.WalkDir(r.hub.Home, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), token) {
				t.Errorf("%s holds a token", path)
			}
			return err
		}))
	}
	listed, _ := r.hub.Vault.List()
	if forCommands, _ := r.hub.Vault.For("").Names(); len(listed)+len(forCommands) > 0 || !r.status().LoggedIn {
		t.Errorf("the secrets are %v and %v, and the status is %v", listed, forCommands, r.status())
	}

	r.must(r.Logout("it"))
	if _, err := r.try("echo", "{}"); !errors.Is(err, mcp.ErrNeedsLogin) {
		t.Errorf("after a logout: %v", err)
	}
}

func TestALoginElsewhereReachesARunningProcess(t *testing.T) {
	r := newRig(t)
	newGuarded(r)
	r.logIn()
	running := mcptest.Hub(t, r.hub.Home).For("", "")
	running.Discover(t.Context())
	r.logIn()
	running.Discover(t.Context())
	r.wantIn(r.status(), "ready", "[echo]")
}

func TestManyProcessesRefreshOnce(t *testing.T) {
	r := newRig(t)
	g := newGuarded(r)
	r.logIn()
	g.locked(func() { g.access = "revoked" })
	var processes sync.WaitGroup
	for range 6 {
		other := mcptest.Hub(t, r.hub.Home).For("", "")
		processes.Go(func() {
			if _, err := other.Tools(t.Context(), "it"); err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	g.locked(func() {
		if g.access, g.refresh = "revoked", "revoked"; g.refreshes != 1 {
			t.Errorf("%d refreshes", g.refreshes)
		}
	})
	if _, err := r.try("echo", "{}"); !errors.Is(err, mcp.ErrNeedsLogin) || r.status().LoggedIn {
		t.Errorf("after the server ended the login: %v, and %v", err, r.status())
	}
}

func TestARefusedLoginSaysWhy(t *testing.T) {
	r := newRig(t)
	newGuarded(r)
	login, err := r.Login(t.Context(), "it")
	r.must(err)
	page, err := url.Parse(login.URL)
	r.must(err)
	r.must(login.Paste(" http://127.0.0.1/callback?error=access_denied&state=" + page.Query().Get("state") + "\r\n"))
	r.wantIn(login.Wait(), "access_denied")
}
