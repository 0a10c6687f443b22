package files

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/output"
)

// alike is the similarity from which a suggestion is more help than noise.
const alike = 0.5

// missing is the error for a name that does not exist. It suggests near names for
// the first part of the path that is wrong.
func missing(c computer.Files, name string) error {
	const mostSuggested = 5
	if target, err := c.ReadLink(name); err == nil {
		return fmt.Errorf("%s is a link to %s, which does not exist", name, target)
	}
	dir, wrong := path.Dir(path.Clean(name)), path.Base(name)
	entries, err := c.ReadDir(dir)
	for err != nil && dir != path.Dir(dir) {
		dir, wrong = path.Dir(dir), path.Base(dir)
		entries, err = c.ReadDir(dir)
	}

	wanted := profileOf(strings.ToLower(wrong))
	score := func(name string) float64 { return wanted.similarity(strings.ToLower(path.Base(name))) }
	var near []string
	for _, entry := range entries {
		if score(entry.Name()) >= alike {
			near = append(near, path.Join(dir, entry.Name()))
		}
	}
	if near == nil {
		return fmt.Errorf(`%s does not exist; find it with search and a "glob"`, name)
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
	return fmt.Errorf("%s does not exist; similar names are %s", name, strings.Join(near[:min(len(near), mostSuggested)], ", "))
}

// explainMismatch shows the part of text that old was probably meant to match.
func explainMismatch(text, old string) string {
	have, want := strings.Split(text, "\n"), strings.Split(strings.Trim(old, "\n"), "\n")
	start, found := nearestLines(have, want)
	if !found {
		return "Nothing in it is similar; read it again."
	}
	window := have[start:min(start+len(want), len(have))]
	shown := "The nearest text is:\n" + excerpt(text, start+1, start+len(window))
	if squeeze(strings.Join(window, "\n")) == squeeze(old) {
		return shown + "It differs only in whitespace: copy its tabs, spaces and blank lines exactly."
	}
	for i, line := range window {
		if !strings.Contains(line, want[i]) {
			return shown + fmt.Sprintf("The first difference is in line %d, where you gave %q.", start+i+1, output.Around(want[i], 0, excerptWidth))
		}
	}
	return shown + "Copy it exactly."
}

// nearestLines returns where want fits best in have. Lines that are equal but for
// whitespace vote for a start, as do lines like the longest one in want.
func nearestLines(have, want []string) (start int, found bool) {
	const mostRepeats = 8 // bounds the work, and the weight of lines such as "}"
	positions, longest := map[string][]int{}, 0
	for j, line := range want {
		key := squeeze(line)
		if len(positions[key]) < mostRepeats {
			positions[key] = append(positions[key], j)
		}
		if len(key) > len(squeeze(want[longest])) {
			longest = j
		}
	}
	anchor := squeeze(want[longest])
	profile := profileOf(anchor)

	votes := make([]float64, len(have))
	for i, line := range have {
		key := squeeze(line)
		for _, j := range positions[key] {
			votes[max(0, i-j)] += float64(len(key))
		}
		if score := profile.similarity(key); score >= alike {
			votes[max(0, i-longest)] += score * float64(len(anchor))
		}
	}
	best := slices.Max(votes)
	return slices.Index(votes, best), best > 0 && best >= alike*float64(len(anchor))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// A profile is the set of pairs of neighbouring bytes in a string.
type profile map[string]bool

func profileOf(text string) profile {
	p := profile{}
	for i := range len(text) - 1 {
		p[text[i:i+2]] = true
	}
	return p
}

// similarity is from 0 to 1. It mostly asks how much of p is in text, so that part
// of a line is still similar to the line, but of two such texts prefers the shorter.
func (p profile) similarity(text string) float64 {
	other, shared := profileOf(text), 0
	for pair := range other {
		if p[pair] {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	return float64(shared) / (0.8*float64(len(p)) + 0.2*float64(len(other)))
}
