package workspace

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether any of the globs matches a workspace-relative path, or a
// folder that leads to it. As in .gitignore, a glob with a leading or inner slash
// starts at the workspace, and any other matches a name at any depth.
func Match(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matchOne(glob, path) })
}

func matchOne(glob, name string) bool {
	pattern, anchored := parseGlob(glob)
	if !anchored {
		return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return matchWhole(pattern, part) })
	}
	return slices.ContainsFunc(parents(name+"/"), func(prefix string) bool { return matchWhole(pattern, prefix) })
}

// matchWhole also takes a pattern at its word, for names such as app/[id].
func matchWhole(pattern, name string) bool {
	return pattern == name && !strings.Contains(pattern, `\`) || doublestar.MatchUnvalidated(pattern, name)
}

// mayMatchUnder reports whether glob could match something below dir.
func mayMatchUnder(glob, dir string) bool {
	pattern, anchored := parseGlob(glob)
	if !anchored {
		return true
	}
	want, have := strings.Split(pattern, "/"), strings.Split(dir, "/")
	for i := range min(len(want), len(have)) {
		if want[i] == "**" || strings.Contains(want[i], "{") { // either may span folders
			return true
		}
		if !matchWhole(want[i], have[i]) {
			return false
		}
	}
	return true
}

func parseGlob(glob string) (pattern string, anchored bool) {
	glob = strings.TrimSuffix(glob, "/")
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), strings.Contains(glob, "/")
}

// CleanGlob turns a glob as a person types it, in the workspace dir, into one
// for Match. A leading slash means an absolute path on the way in and the
// workspace on the way out, so clean a glob only once.
func CleanGlob(glob, dir string) (string, error) {
	switch {
	case strings.TrimSpace(glob) == "":
		return "", errors.New("the glob is empty; write one such as src or '*.go'")
	case glob[0] == '!':
		return "", fmt.Errorf("%q: a glob cannot be negated; name what is included, and use --protect for exceptions", glob)
	}

	cleaned, dir := path.Clean(glob), path.Clean(dir)
	anchored := strings.HasPrefix(glob, "./") || strings.Contains(strings.TrimRight(glob, "/"), "/")
	if cleaned == ".." || strings.HasPrefix(cleaned, "../") {
		cleaned, anchored = path.Join(dir, cleaned), true
	}
	if cleaned == "." || cleaned == dir {
		return "**", nil
	}
	if path.IsAbs(cleaned) {
		cleaned = strings.TrimPrefix(cleaned, strings.TrimSuffix(dir, "/")+"/")
	}
	switch {
	case path.IsAbs(cleaned), strings.HasPrefix(glob, "~/"):
		return "", fmt.Errorf("%q is not inside %s; write a path relative to that folder, such as ./src", glob, dir)
	case !doublestar.ValidatePattern(cleaned):
		return "", fmt.Errorf(`%q is not a valid glob; close each [ and {, or put \ before it`, glob)
	case anchored:
		return "/" + cleaned, nil
	}
	return cleaned, nil
}

// Literal returns the glob that matches a workspace-relative path, and no other file.
func Literal(path string) string {
	return "/" + globEscaper.Replace(path)
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
