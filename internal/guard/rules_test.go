package guard_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/guard"
)

func homeWith(t *testing.T, rules string) string {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(guard.RulesPath(home), []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	got, err := guard.LoadRules(homeWith(t, "\ufeffallow = 'make '\r\ndeny = [\r\n\t\"git push\",\r\n]"))
	if diff := cmp.Diff(guard.Rules{Allow: []string{"make"}, Deny: []string{"git push"}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestABrokenFileNamesTheLine(t *testing.T) {
	for _, broken := range []string{
		`deny = [git push]`, `deny = [“a”]`, `deny = [1]`, `Deny = ["a"]`, `[rules]`, `deny.a = "b"`, `allow = ["b"]`, `deny = [""]`,
		`deny = ["a; b"]`, `deny = ["git push –force"]`, "deny = ['git\u00a0push']", `deny = ["A=b make"]`,
		`deny = ["git push # never"]`,
	} {
		_, err := guard.LoadRules(homeWith(t, "allow = ['a']\n\n"+broken+"\n"))
		if err == nil || !strings.Contains(err.Error(), "rules.toml: line 3: ") {
			t.Errorf("%s: %v", broken, err)
		}
	}
}

func TestUpdatesLoseNothing(t *testing.T) {
	home := t.TempDir()
	add := func(rule string) error {
		return guard.UpdateRules(home, func(r *guard.Rules) error {
			r.Deny = append(r.Deny, rule)
			return nil
		})
	}
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := add(fmt.Sprint("make ", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if err := add("a | b"); !errors.Is(err, guard.ErrInvalid) {
		t.Errorf("adding a pipeline: %v", err)
	}
	if r, err := guard.LoadRules(home); len(r.Deny) != 8 || err != nil {
		t.Errorf("got %v, %v, want 8 rules", r, err)
	}
}
