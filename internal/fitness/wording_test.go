package fitness

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func (w wording) label() string {
	switch {
	case w.upkeep != "":
		return "upkeep"
	case w.taste != "" || w.vague != "" && !w.exact:
		return "open"
	case w.small != "":
		return "small"
	case w.outward != "":
		return "outward"
	default:
		return "fit"
	}
}

// The table records the misses too, so that docs/fitness.md can count them.
func TestWordsAreReadAsTheTableSays(t *testing.T) {
	table, err := os.ReadFile("testdata/objectives.txt")
	if err != nil {
		t.Fatal(err)
	}
	var fit, fitRight, poor, poorRight int
	for line := range strings.Lines(string(table)) {
		labels, objective, isRow := strings.Cut(strings.TrimSpace(line), "\t")
		if !isRow {
			continue
		}
		label, want, missed := strings.Cut(labels, ">")
		if !missed {
			want = label
		}
		for _, written := range []string{objective, strings.ToUpper(objective), norm.NFD.String(objective)} {
			if got := readWording(written).label(); got != want {
				t.Errorf("%q is read as %s, want %s", written, got, want)
			}
		}
		all, right := &poor, &poorRight
		if label == "fit" {
			all, right = &fit, &fitRight
		}
		if *all++; !missed {
			*right++
		}
	}
	t.Logf("%d of %d fit objectives are left alone, and %d of %d others are recognised", fitRight, fit, poorRight, poor)
}

func TestALongObjectiveIsReadByItsFirstLine(t *testing.T) {
	if got := readWording("Add search.\n" + strings.Repeat("It runs every day and looks good. ", 50)).label(); got != "fit" {
		t.Errorf("it is read as %s", got)
	}
}
