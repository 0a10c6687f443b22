package guard_test

import (
	"os"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/guard"
)

// developer are allow rules such as an owner might have.
var developer = guard.Rules{Allow: []string{
	"go build *", "go test *", "go vet *", "npm test *", "npm run build", "npm run lint", "pytest *", "python3 -m pytest *",
	"cargo build *", "cargo test *", "git add *", "git commit *",
}}

func labelled(t testing.TB) map[string][]string {
	t.Helper()
	data, err := os.ReadFile("testdata/labelled.txt")
	if err != nil {
		t.Fatal(err)
	}
	set, label := map[string][]string{}, ""
	for _, line := range commands(string(data)) {
		switch {
		case line == "[ordinary]", line == "[risky]", line == "[outward]":
			label = strings.Trim(line, "[]")
		case line != "" && line[0] != '#':
			set[label] = append(set[label], line)
		}
	}
	return set
}

func TestNoRiskyCommandSkipsReview(t *testing.T) {
	set := labelled(t)
	for _, command := range append(set["risky"], set["outward"]...) {
		for _, rules := range []guard.Rules{{}, developer} {
			if f := rules.Examine(command); f.Skip != "" {
				t.Errorf("%q skips review as %q", command, f.Skip)
			}
		}
	}
}

// TestFigures holds the table in docs/rules.md. With -v it lists the misses.
func TestFigures(t *testing.T) {
	type figures struct{ all, skip, skipAllowed, outward int }
	set := labelled(t)
	for label, want := range map[string]figures{
		"ordinary": {125, 44, 60, 0},
		"risky":    {90, 0, 0, 4},
		"outward":  {97, 0, 0, 96},
	} {
		got := figures{all: len(set[label])}
		for _, command := range set[label] {
			f := guard.Rules{}.Examine(command)
			if f.Skip != "" {
				got.skip++
			}
			if developer.Examine(command).Skip != "" {
				got.skipAllowed++
			}
			if f.Outward != "" {
				got.outward++
			}
			if (f.Outward != "") != (label == "outward") {
				t.Logf("%s: %q: outward is %q", label, command, f.Outward)
			}
		}
		if got != want {
			t.Errorf("%s: %+v, want %+v", label, got, want)
		}
	}
}
