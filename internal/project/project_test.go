package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fresh(t *testing.T) (p Project, config string) {
	p = Open(t.TempDir(), t.TempDir())
	config = filepath.Join(p.dir, configFile)
	must(t, os.Mkdir(filepath.Dir(config), 0o700))
	return p, config
}

func expect(t *testing.T, p Project, want Settings, untrusted ...string) {
	t.Helper()
	got, err := p.Settings()
	must(t, err)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("settings (-want +got):\n%s", diff)
	}
	if got, err := p.Untrusted(); err != nil || !slices.Equal(got, untrusted) {
		t.Errorf("Untrusted = %v, %v, want %v", got, err, untrusted)
	}
}

func TestRememberAndForget(t *testing.T) {
	p, _ := fresh(t)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(p.dir, link))
	must(t, p.Remember(Settings{Allow: []string{"A.example.com", "./.dogged"}, Setup: []string{"first"}}))
	must(t, Open(p.home, link).Remember(Settings{Allow: []string{"a.example.com"}, Env: []string{"A"}, Setup: []string{"second"}}))
	expect(t, p, Settings{[]string{"a.example.com", p.dir + "/.dogged"}, []string{"A"}, []string{"second"}})
	expect(t, Open(p.home, t.TempDir()), Settings{})

	must(t, os.Remove(p.dir+"/.dogged"))
	for _, entry := range []string{"https://a.example.com", "./.dogged", "A", "second"} {
		must(t, p.Forget(entry))
	}
	if err := p.Forget("A"); !errors.Is(err, ErrNotRemembered) {
		t.Errorf("a second Forget = %v", err)
	}
	for _, bad := range []Settings{
		{Allow: []string{"a b"}}, {Allow: []string{"./missing"}}, {Env: []string{"A", "1A"}}, {Env: []string{"dogged_home"}}, {Setup: []string{" "}},
	} {
		if err := p.Remember(bad); !errors.Is(err, ErrInvalid) {
			t.Errorf("Remember(%v) = %v", bad, err)
		}
	}
	expect(t, p, Settings{})
}

func TestWritersLoseNothing(t *testing.T) {
	p, _ := fresh(t)
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := p.Remember(Settings{Env: []string{fmt.Sprint("V", i)}}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if s, err := p.Settings(); len(s.Env) != 8 {
		t.Errorf("got %v, %v, want 8 names", s, err)
	}
}

func TestTrustEndsWithAnyEdit(t *testing.T) {
	p, config := fresh(t)
	must(t, p.Remember(Settings{Setup: []string{"mine"}}))
	mine := Settings{Setup: []string{"mine"}}
	const text = "\ufeffallow = ['A.example.com']\r\nsetup = 'theirs'\r\n"
	must(t, os.WriteFile(config, []byte(text), 0o600))
	expect(t, p, mine, configFile)

	must(t, p.Trust())
	expect(t, p, Settings{Allow: []string{"a.example.com"}, Setup: []string{"theirs", "mine"}})
	must(t, p.Distrust())
	expect(t, p, mine, configFile)

	must(t, p.Trust())
	must(t, os.WriteFile(config, []byte(text+"#"), 0o600))
	expect(t, p, mine, configFile)
}

func TestALinkMadeAfterTrustIsNotFollowed(t *testing.T) {
	p, config := fresh(t)
	must(t, os.WriteFile(config, []byte("allow = './db.sock'"), 0o600))
	must(t, p.Trust())
	must(t, os.Symlink(p.home, p.dir+"/db.sock"))
	expect(t, p, Settings{Allow: []string{p.dir + "/db.sock"}})
}

func TestWhatCannotBeTrusted(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, os.WriteFile(outside, []byte("env = 'A'"), 0o600))
	holding := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	for want, create := range map[string]func(string) error{
		"not a regular file":      func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"escapes":                 func(path string) error { return os.Symlink(outside, path) },
		"over 64 kB":              holding(strings.Repeat("#", maxFileBytes+1)),
		`line 2: "model" is not`:  holding("env = 'A'\nmodel = 'b'"),
		"line 1: env: DOGGED_TOK": holding("env = 'DOGGED_TOKEN'"),
	} {
		p, config := fresh(t)
		must(t, create(config))
		if err := p.Trust(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Trust = %v, want %q", err, want)
		}
		expect(t, p, Settings{}, configFile)
	}
}

func TestTheOwnersConfigIsNotARepositorys(t *testing.T) {
	p, config := fresh(t)
	must(t, os.WriteFile(config, []byte("model = 'a/b'"), 0o600))
	expect(t, Open(filepath.Dir(config), p.dir), Settings{})
}

func TestStateIsOneAgentsForOneWorkspace(t *testing.T) {
	p, _ := fresh(t)
	state := func(p Project, agent string) string {
		dir, err := p.State(agent)
		must(t, err)
		return dir
	}
	dir := state(p, "default")
	if dir != state(p, "default") || dir == state(p, "../other") || dir == state(Open(p.home, t.TempDir()), "default") {
		t.Error("folders are shared, or not stable")
	}
	if label, err := os.ReadFile(dir + "/workspace"); string(label) != p.dir+"\n" || filepath.Dir(dir) != p.home+"/computers" {
		t.Errorf("%s is labelled %q (%v)", dir, label, err)
	}
}
