package guard

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Finding is what the rules and the text of a command say about it.
type Finding struct {
	// Denied is the deny rule that matches. It always wins.
	Denied string `json:"denied,omitempty"`
	// Skip says why no review is needed: "read-only", or the allow rule.
	Skip string `json:"skip,omitempty"`
	// Outward says how the command acts on the outside world for good, unless an
	// outward rule covers that.
	Outward string `json:"outward,omitempty"`
}

type call struct{ words []word }

func (c call) program() string { return path.Base(c.words[0].written) }

// Examine judges a command by its text.
func (r Rules) Examine(command string) (f Finding) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return f
	}
	for node := range syntax.Preorder(file) {
		n, ok := node.(*syntax.CallExpr)
		if !ok || len(n.Args) == 0 {
			continue
		}
		c := call{wordsOf(n.Args)}
		for _, p := range patternsOf(r.Deny) {
			if p.forbids(c) {
				return Finding{Denied: p.text}
			}
		}
		covered := slices.ContainsFunc(patternsOf(r.Outward), func(p pattern) bool { return p.permits(c) })
		if !covered && (pattern{words: []string{"git", "push"}}).forbids(c) {
			f.Outward = "git push sends commits to a remote"
		}
	}
	if judge(command) == nil {
		f.Skip = "read-only"
	}
	return f
}
