package workspace

import (
	"strings"
	"testing"
)

func TestGlobsAsTyped(t *testing.T) {
	const dir = "/home/me/[p]"
	for _, tt := range []struct{ typed, matches, misses string }{
		{"src", "src src/a/b.go lib/src/c", "srcs/a a.src"},
		{"src/", "src/a lib/src/c", "srcs/a"},
		{"./src", "src/a", "lib/src/c"},
		{"./src/**", "src/a src/a/b", "lib/src/c"},
		{"src/*.go", "src/a.go", "src/x/a.go x/src/a.go"},
		{"*.go", "a.go x/y/a.go .a.go", "a.gox"},
		{"**/*_test.go", "a_test.go x/a_test.go", "a.go"},
		{"*.{js,ts}", "a.js x/a.ts", "a.go"},
		{"app/[id]", "app/[id]/page.tsx", "app/x"},
		{dir + "/src", "src/a", "lib/src/a"},
		{"../[p]/src", "src/a", "lib/src/a"},
		{dir, "a x/b", ""},
		{".", "a x/.b", ""},
	} {
		glob, err := CleanGlob(tt.typed, dir)
		must(t, err)
		for name := range strings.FieldsSeq(tt.matches) {
			if !Match([]string{"other", glob}, name) {
				t.Errorf("%q, cleaned to %q, misses %s", tt.typed, glob, name)
			}
			for _, parent := range parents(name) {
				equal(t, mayMatchUnder(glob, parent), true)
			}
		}
		for name := range strings.FieldsSeq(tt.misses) {
			if Match([]string{glob}, name) {
				t.Errorf("%q, cleaned to %q, matches %s", tt.typed, glob, name)
			}
		}
	}
	for _, typed := range []string{"", " ", "[a", "{a,b", "!a", "..", "../x", "a/../../x", "/etc", dir + "x/a", "~/a"} {
		if glob, err := CleanGlob(typed, dir); err == nil {
			t.Errorf("%q was cleaned to %q, want an error", typed, glob)
		}
	}
}

func TestLiteral(t *testing.T) {
	names := []string{"a", "x/a", "*", "?", "[a]", "{a,b}", `\a`, `\*`, "!a", "**/a", "\xff"}
	for _, name := range names {
		for _, other := range names {
			if got := Match([]string{Literal(name)}, other); got != (name == other) {
				t.Errorf("Literal(%q) matches %q: %v", name, other, got)
			}
		}
	}
}
