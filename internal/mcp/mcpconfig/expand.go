package mcpconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Variables are what an entry can refer to.
type Variables struct {
	Workspace, Home string
	// Lookup gives a variable's value, and whether it is set. An error refuses it.
	Lookup func(name string) (value string, set bool, err error)
}

// Expand returns the entry with values in place of its variables. A value is not expanded again.
func (e Entry) Expand(v Variables) (Entry, error) {
	x := expander{Variables: v, inputs: e.inputs}
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), maps.Clone(e.Env), maps.Clone(e.Headers)
	for _, field := range []*string{&e.URL, &e.Command, &e.Dir, &e.EnvFile, &e.OAuth.ClientID, &e.OAuth.ClientSecret} {
		*field = x.expand(*field)
	}
	for i, arg := range e.Args {
		e.Args[i] = x.expand(arg)
	}
	for _, table := range []map[string]string{e.Env, e.Headers} {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			table[key] = x.expand(table[key])
		}
	}
	for _, path := range []*string{&e.Command, &e.Dir, &e.EnvFile} {
		if rest, ok := strings.CutPrefix(*path, "~/"); ok {
			*path = filepath.Join(v.Home, rest)
		}
	}
	if x.err == nil && e.Transport != Stdio {
		x.err = checkURL(e.URL)
	}
	return e, x.err
}

// An expander keeps its first error.
type expander struct {
	Variables
	inputs map[string]string
	err    error
}

func (x *expander) expand(text string) string {
	var b strings.Builder
	for {
		before, reference, after, found := nextReference(text)
		if b.WriteString(before); !found {
			return b.String()
		}
		value, err := x.resolve(reference)
		b.WriteString(value)
		text, x.err = after, cmp.Or(x.err, err)
	}
}

// nextReference finds ${REFERENCE}, or opencode's {env:NAME} or {file:PATH}.
func nextReference(text string) (before, reference, after string, found bool) {
	start, depth := -1, 0
	for i := range len(text) {
		switch {
		case text[i] == '{' && start >= 0:
			depth++
		case text[i] == '{' && (i > 0 && text[i-1] == '$' || strings.HasPrefix(text[i:], "{env:") || strings.HasPrefix(text[i:], "{file:")):
			start = i
		case text[i] == '}' && depth > 0:
			depth--
		case text[i] == '}' && start >= 0:
			return strings.TrimSuffix(text[:start], "$"), text[start+1 : i], text[i+1:], true
		}
	}
	return text, "", "", false
}

func (x *expander) resolve(reference string) (string, error) {
	name, fallback, optional := strings.Cut(reference, ":-")
	switch name {
	case "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR":
		return x.Workspace, nil
	case "workspaceFolderBasename":
		return filepath.Base(x.Workspace), nil
	case "userHome":
		return x.Home, nil
	case "pathSeparator", "/":
		return "/", nil
	}
	switch kind, rest, _ := strings.Cut(name, ":"); kind {
	case "env": // which the dialects that have it take for empty if it is not set
		name, optional = rest, true
	case "input":
		if name = variableFor(rest); !optional {
			fallback, optional = x.inputs[rest]
		}
	case "file":
		return "", errors.New("{file:...} is not read; keep the value with `dogged secret set NAME`, and write {env:NAME}")
	}
	if name == "" || variableFor(name) != strings.ToUpper(name) {
		return "${" + reference + "}", nil // it is someone else's, such as a shell's
	}
	value, set, err := x.Lookup(name)
	switch {
	case err != nil || value != "":
		return value, err
	case !set && !optional:
		return "", fmt.Errorf("%s is not set; run `dogged secret set %[1]s`, or export it", name)
	}
	return x.expand(fallback), nil
}

// variableFor makes api-key API_KEY.
func variableFor(id string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(id))
}
