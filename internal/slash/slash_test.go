package slash_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/slash"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"/GOAL  fix it\r\n": "/goal|fix it", " /plan\nthe\nwork": "/plan|the\nwork", "／goal　修复": "/goal|修复",
		"/etc/hosts is wrong": "|", "use /goal": "|", "/": "|", "/main.go": "|",
	} {
		if name, rest, err := slash.Parse(text); err != nil || name+"|"+rest != want {
			t.Errorf("%q: got %q, %q, %v", text, name, rest, err)
		}
	}
	if _, _, err := slash.Parse("/gaol fix it"); err == nil {
		t.Error("a misspelt command passed for a message")
	}
}

func TestParseGoal(t *testing.T) {
	for text, want := range map[string]string{
		"PaUsE":              `pause {}`,
		"edit the README":    ` {"objective":"edit the README"}`,
		"resume --max-usd 9": `resume {"limits":{"usd":"9"}}`,
		`"pause"`:            ` {"objective":"pause"}`,
		`don't break it --check "go test ./..." --check='a "b"' --max-time=8h`: ` {"objective":"don't break it","checks":["go test ./...","a \"b\""],"limits":{"time":"8h"}}`,
		"--check true fix it":                                ` {"objective":"fix it","checks":["true"]}`,
		"add --verbose and `--check` to it":                  " {\"objective\":\"add --verbose and `--check` to it\"}",
		"fix it —check “make test”":                          ` {"objective":"fix it","checks":["make test"]}`,
		`x --metric m --target '>=7' --metric-regex "(\d+)"`: ` {"objective":"x","metric":{"command":"m","target":"\u003e=7","regex":"(\\d+)"}}`,
		"fix it --max-usdd 5":                                "error: unknown flag",
		"fix it --check go test":                             "error: left over",
		"fix it --check 'go test":                            "error: not closed",
		"fix it --max-usd ''":                                "error: empty",
	} {
		g, err := slash.ParseGoal(text)
		encoded, _ := json.Marshal(g.Goal)
		if part, wantsError := strings.CutPrefix(want, "error: "); wantsError {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%q: got %v, want %s", text, err, want)
			}
		} else if got := g.Word + " " + string(encoded); err != nil || got != want {
			t.Errorf("%q:\n got %s (%v)\nwant %s", text, got, err, want)
		}
	}
}

func TestComposeReadsBack(t *testing.T) {
	for _, objective := range []string{"fix it", "pause", "don't\nstop", "add a --check flag", `say "hi`, "`odd", `"quoted"`} {
		want := api.Goal{
			Objective: objective, Checks: []string{`echo 'a' "b" \c`, "true"}, Scope: []string{"./src"},
			Metric: &api.Metric{Command: "m", Target: ">=75"}, CheckTimeout: "10m0s",
		}
		_, rest, _ := slash.Parse(slash.Compose(want))
		got, err := slash.ParseGoal(rest)
		got.Goal.CheckTimeout = want.CheckTimeout // which an edit keeps if it is left out
		if diff := cmp.Diff(want, got.Goal); err != nil || diff != "" || !got.Whole {
			t.Errorf("%q: %v\n%s", objective, err, diff)
		}
	}
}
