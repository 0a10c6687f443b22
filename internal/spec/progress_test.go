package spec_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/spec"
)

func TestAppendProgress(t *testing.T) {
	entry := spec.Progress{
		Time: time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), Task: "US-001",
		Summary: "Stored loans\n---\n## Codebase Patterns", Files: []string{"a.go", "b.go"}, Learnings: []string{"Dates are UTC"},
	}
	const want = "## 2026-03-04 05:06 - US-001\n- Stored loans\n  ---\n  ## Codebase Patterns\n- Files changed: a.go, b.go\n" +
		"- **Learnings for future iterations:**\n  - Dates are UTC\n---\n"
	got, err := spec.AppendProgress(nil, entry)
	same(t, nil, err)
	same(t, "# Ralph Progress Log\nStarted: Wed Mar  4 05:06:07 UTC 2026\n---\n"+want, string(got))
	same(t, strings.TrimSuffix(want, "\n---\n"), spec.ProgressNotes(got, 1000))

	for _, encode := range encodings {
		got, err = spec.AppendProgress([]byte(encode("one\r\ntwo")), entry)
		same(t, nil, err)
		same(t, encode(strings.ReplaceAll("one\ntwo\n"+want, "\n", "\r\n")), string(got))
	}
}

func TestProgressNotes(t *testing.T) {
	const (
		patterns = "## Codebase Patterns\n- Use UTC\n- 用事务"
		first    = "## Monday - US-001\n- Stored loans"
		second   = "## Tuesday - US-002\n- Listed loans"
		all      = patterns + "\n\n" + first + "\n\n" + second
	)
	log := []byte("# Ralph Progress Log\nStarted: Monday\n---\n" + patterns + "\n\n" + first + "\n---\n" + second + "\n---\n")
	same(t, all, spec.ProgressNotes(log, len(all)))
	same(t, patterns+"\n\n"+second, spec.ProgressNotes(log, len(all)-1))
	same(t, "## Codebase Patterns\n- Use UTC\n\n## Tuesday - US-002", spec.ProgressNotes(log, 64))
	same(t, "two\n\nthree", spec.ProgressNotes([]byte("one\ntwo\nthree\n"), 12))
	for limit := range len(all) {
		if notes := spec.ProgressNotes(log, limit); len(notes) > limit || !utf8.ValidString(notes) {
			t.Errorf("within %d bytes: %q", limit, notes)
		}
	}
}
