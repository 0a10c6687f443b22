package markdown

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSample(t *testing.T) {
	got := ansi.Strip(Render(read(t, "sample.md"), 40, nil)) + "\n"
	if *update {
		if err := os.WriteFile("testdata/sample.txt", []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, "sample.txt"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A reply is drawn while it arrives, so it can end anywhere.
func TestEveryPrefixFits(t *testing.T) {
	sample := read(t, "sample.md")
	for end := range len(sample) {
		width := 20 + end%30
		for line := range strings.Lines(Render(sample[:end], width, nil)) {
			if ansi.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	}
}

func TestEachLineCarriesItsOwnStyles(t *testing.T) {
	lines := strings.Split(Render("**aaaa bbbb cccc**", 9, ansi.Style{}.Faint()), "\n")
	if len(lines) != 2 {
		t.Fatalf("got %q, want two lines", lines)
	}
	for _, line := range lines {
		styled := strings.HasPrefix(line, "\x1b[2;1m") || strings.HasPrefix(line, "\x1b[1;2m")
		if !styled || !strings.HasSuffix(line, ansi.ResetStyle) {
			t.Errorf("%q is not faint and bold by itself", line)
		}
	}
}
