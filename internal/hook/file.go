package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/textfile"
)

// OwnersFile is the name of the owner's hooks in Dogged's home.
const OwnersFile = "hooks.json"

const (
	defaultTimeout = time.Minute
	maxHooks       = 64
	maxFileBytes   = 1 << 20
	maxBrackets    = 10_000
)

// Hook is one entry of a file of hooks.
type Hook struct {
	event.Hook
	On      event.Occasion
	Matcher string
	Timeout time.Duration

	pattern *regexp.Regexp // nil matches every tool
}

// String says when it runs, and what.
func (h Hook) String() string {
	if h.Matcher == "" {
		return fmt.Sprintf("%s: %s", h.On, h.Command)
	}
	return fmt.Sprintf("%s(%s): %s", h.On, h.Matcher, h.Command)
}

// Owners reads the owner's hooks.
func Owners(home string) ([]Hook, error) {
	path := filepath.Join(home, OwnersFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var hooks []Hook
	text, _, err := textfile.Decode(data)
	if err == nil {
		hooks, err = Parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("mend or delete %s: %w", path, err)
	}
	return hooks, nil
}

// Tree parses a file of settings, which may have comments and trailing commas. An empty one is an empty object.
func Tree(text string) (hujson.Value, error) {
	if len(text) > maxFileBytes || strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return hujson.Value{}, fmt.Errorf("it is over %d MB, or has over %d lists and objects", maxFileBytes>>20, maxBrackets)
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	tree, err := hujson.Parse([]byte(text))
	if err != nil {
		return tree, errors.New("this is not JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if tree.Value.Kind() != '{' {
		return tree, errors.New("it must hold one JSON object")
	}
	return tree, nil
}

// A group is the hooks that share a matcher, as they are written.
type group struct {
	Matcher string
	Hooks   []struct {
		Type, Command string
		Timeout       float64
	}
}

const shape = `{"hooks": {"PreToolUse": [{"matcher": "shell", "hooks": [{"type": "command", "command": "...", "timeout": 60}]}]}}`

// Parse reads a file in the shape of Claude Code's settings. It refuses what it could not
// run, since a guard that is left out without a word is worse than an error.
func Parse(text string) (hooks []Hook, _ error) {
	tree, err := Tree(text)
	if err != nil {
		return nil, err
	}
	tree.Standardize()
	var file struct{ Hooks map[event.Occasion][]group }
	if json.Unmarshal(tree.Pack(), &file) != nil || file.Hooks == nil && len(tree.Value.(*hujson.Object).Members) > 0 {
		return nil, errors.New("write it as in " + shape)
	}
	for _, on := range slices.Sorted(maps.Keys(file.Hooks)) {
		if known := []event.Occasion{event.BeforeTool, event.AfterTool, event.OnStop, event.OnGoalEnd}; !slices.Contains(known, on) {
			return nil, fmt.Errorf("there are no %q hooks; use one of %v", on, known)
		}
		for _, g := range file.Hooks[on] {
			some, err := g.parse(on)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", on, err)
			}
			hooks = append(hooks, some...)
		}
	}
	if len(hooks) > maxHooks {
		return nil, fmt.Errorf("it has %d hooks, and the most is %d", len(hooks), maxHooks)
	}
	return hooks, nil
}

func (g group) parse(on event.Occasion) (hooks []Hook, err error) {
	if g.Hooks == nil {
		return nil, errors.New("an entry has no list of hooks; write it as in " + shape)
	}
	var pattern *regexp.Regexp
	if g.Matcher != "" && g.Matcher != "*" && on != event.OnStop {
		if pattern, err = regexp.Compile("^(?:" + g.Matcher + ")$"); err != nil {
			return nil, fmt.Errorf("the matcher %q is not a regular expression: %w", g.Matcher, err)
		}
	}
	for _, h := range g.Hooks {
		switch {
		case h.Type != "" && h.Type != "command":
			return nil, fmt.Errorf(`hooks of type %q cannot be run; use "command"`, h.Type)
		case strings.TrimSpace(h.Command) == "":
			return nil, errors.New("a hook has no command")
		case h.Timeout < 0 || h.Timeout > session.MaxHookTime.Seconds():
			return nil, fmt.Errorf("give the timeout in seconds, up to %v", session.MaxHookTime.Seconds())
		}
		timeout := defaultTimeout
		if h.Timeout > 0 {
			timeout = time.Duration(h.Timeout * float64(time.Second))
		}
		hooks = append(hooks, Hook{Hook: event.Hook{Command: h.Command}, On: on, Matcher: g.Matcher, Timeout: timeout, pattern: pattern})
	}
	return hooks, nil
}

// Matching returns the hooks of an occasion, each once. The subject is a tool's name or a goal's state.
func Matching(hooks []Hook, on event.Occasion, subject string) (found []Hook) {
	for _, h := range hooks {
		matches := h.On == on && (h.pattern == nil || slices.ContainsFunc(namesOf(subject), h.pattern.MatchString))
		if matches && !slices.ContainsFunc(found, func(other Hook) bool { return other.Hook == h.Hook }) {
			found = append(found, h)
		}
	}
	return found
}

// namesOf adds what Claude Code calls a tool, so that matchers written for it still match.
func namesOf(tool string) []string {
	switch tool {
	case "shell", "send_draft": // which also runs a command
		return []string{tool, "shell", "Bash"}
	case "read", "write", "edit":
		return []string{tool, strings.ToUpper(tool[:1]) + tool[1:]}
	case "search":
		return []string{tool, "Grep", "Glob"}
	}
	if connector, name, ok := strings.Cut(tool, "/"); ok {
		return []string{tool, "mcp__" + connector + "__" + name}
	}
	return []string{tool}
}
