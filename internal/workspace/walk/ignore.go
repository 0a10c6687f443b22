package walk

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A rule is one line of an ignore file; see gitignore(5).
type rule struct {
	dir      string // where it applies: absolute, and ending in a slash
	match    func(string) bool
	anchored bool // match gets the path below dir, not just the last name
	dirsOnly bool
	negated  bool
}

// rules are those in force in one folder. Later ones take precedence.
type rules []rule

// ignore reports whether the rules ignore an entry of their folder.
func (rs rules) ignore(abs string, isDir bool) bool {
	name := abs[strings.LastIndexByte(abs, '/')+1:]
	for _, r := range slices.Backward(rs) {
		subject := name
		if r.anchored {
			subject = abs[len(r.dir):]
		}
		if (isDir || !r.dirsOnly) && r.match(subject) {
			return !r.negated
		}
	}
	return false
}

// ignoreAllIn reports whether a catch-all, such as build/*, covers dir. It asks
// about a name that no file has, so only a catch-all can match.
func (rs rules) ignoreAllIn(dir string) bool {
	const noName = "\x00\x00"
	probe := withSlash(dir) + noName
	return rs.ignore(probe, true) && rs.ignore(probe, false)
}

// parseRules reads the text of an ignore file that applies in dir.
func parseRules(text, dir string) rules {
	var rs rules
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = trimUnescapedSpaces(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{dir: withSlash(dir)}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirsOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		r.match = matcher(strings.TrimPrefix(line, "/"))
		rs = append(rs, r)
	}
	return rs
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// matcher compiles a pattern. Most are a plain name or *.ext, and every file is
// tried against every rule, so those two skip the glob engine.
func matcher(pattern string) func(string) bool {
	const special = `*?[\`
	if !strings.ContainsAny(pattern, special) {
		return func(s string) bool { return s == pattern }
	}
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok && !strings.ContainsAny(suffix, special+"/") {
		return func(s string) bool { return strings.HasSuffix(s, suffix) && !strings.Contains(s, "/") }
	}
	glob := toDoublestar.Replace(pattern)
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // to git, dir/** is what dir holds and not dir itself
	}
	if !doublestar.ValidatePattern(glob) {
		return func(string) bool { return false }
	}
	return func(s string) bool { return doublestar.MatchUnvalidated(glob, s) }
}

// toDoublestar bridges the two dialects: git has no {a,b}, and has named classes.
var toDoublestar = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:digit:]", "0-9", "[:lower:]", "a-z",
	"[:upper:]", "A-Z", "[:xdigit:]", "0-9A-Fa-f", "[:blank:]", " \t", "[:space:]", " \t-\r",
)
