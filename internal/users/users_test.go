package users_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/users"
)

var owner = event.Person{Name: "owner", Owner: true}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, home, token string) *users.Users {
	t.Helper()
	u, err := users.Open(home, token)
	must(t, err)
	return u
}

// wantPerson expects a refusal if want is the zero Person.
func wantPerson(t *testing.T, u *users.Users, token string, want event.Person) {
	t.Helper()
	if got, ok := u.Authenticate(token); got != want || ok != (want != event.Person{}) {
		t.Errorf("Authenticate(%q) = %v, %v; want %v", token, got, ok, want)
	}
}

func TestRacingCallersAgreeOnTheOwnersToken(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	tokens := make([]string, 8)
	var wg sync.WaitGroup
	for i := range tokens {
		wg.Go(func() {
			var err error
			if tokens[i], err = users.OwnerToken(home, ""); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	u := open(t, home, "")
	for _, token := range tokens {
		wantPerson(t, u, token, owner)
	}
	wantPerson(t, u, "", event.Person{})
}

func TestTheVariableReplacesTheStoredToken(t *testing.T) {
	home := t.TempDir()
	stored, err := users.OwnerToken(home, "")
	must(t, err)
	u := open(t, home, "from-env\n")
	wantPerson(t, u, "from-env", owner)
	wantPerson(t, u, stored, event.Person{})
}

func TestAnotherProcessesChangesApplyAtOnce(t *testing.T) {
	home := t.TempDir()
	server, command := open(t, home, ""), open(t, home, "")
	token, err := command.Add("tester")
	must(t, err)
	wantPerson(t, server, token, event.Person{Name: "tester"})
	people, err := server.List()
	if want := []event.Person{owner, {Name: "tester"}}; err != nil || !slices.Equal(people, want) {
		t.Errorf("List() = %v, %v; want %v", people, err, want)
	}
	must(t, command.Remove("tester"))
	wantPerson(t, server, token, event.Person{})
}

func TestFilesArePrivateAndHoldNoMembersToken(t *testing.T) {
	home := t.TempDir()
	token, err := open(t, home, "").Add("tester")
	must(t, err)
	for _, name := range []string{"token", "users.json"} {
		info, err := os.Stat(filepath.Join(home, name))
		must(t, err)
		data, err := os.ReadFile(filepath.Join(home, name))
		must(t, err)
		if info.Mode().Perm() != 0o600 || strings.Contains(string(data), token) {
			t.Errorf("%s has mode %v and holds %s", name, info.Mode(), data)
		}
	}
}

func TestRacingAddsAreAllKept(t *testing.T) {
	home := t.TempDir()
	var wg sync.WaitGroup
	for i := range 8 {
		u := open(t, home, "")
		wg.Go(func() {
			if _, err := u.Add(fmt.Sprint("member", i)); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if people, err := open(t, home, "").List(); len(people) != 9 {
		t.Errorf("List() = %v, %v; want the owner and 8 members", people, err)
	}
}

func TestRefusedNames(t *testing.T) {
	u := open(t, t.TempDir(), "")
	_, err := u.Add("taken")
	must(t, err)
	for _, name := range []string{"", "taken", "owner", "Owner", "\u043ewner", "two words", "line\n", "-flag", strings.Repeat("a", 33)} {
		if token, err := u.Add(name); err == nil || token != "" {
			t.Errorf("Add(%q) = %q, %v; want a refusal", name, token, err)
		}
	}
	for _, name := range []string{"owner", "missing"} {
		if u.Remove(name) == nil {
			t.Errorf("Remove(%q) succeeded", name)
		}
	}
}

func TestADamagedFileAdmitsOnlyTheOwner(t *testing.T) {
	home := t.TempDir()
	u := open(t, home, "secret")
	token, err := u.Add("tester")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(home, "users.json"), []byte("[{"), 0o600))
	wantPerson(t, u, "secret", owner)
	wantPerson(t, u, token, event.Person{})
	if _, err := users.Open(home, "secret"); err == nil || !strings.Contains(err.Error(), "users.json is damaged") {
		t.Errorf("Open: %v; want it to name the damaged file", err)
	}
}
