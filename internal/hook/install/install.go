// Package install puts Dogged's Stop hook into another agent's settings, and takes it out.
// Every other byte of the file stays as it was.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/hook"
	"github.com/dogged/dogged/internal/hook/loop"
	"github.com/dogged/dogged/internal/textfile"
)

// The agents.
const (
	Claude = "claude"
	Codex  = "codex"
)

const (
	// CapVariable is how many blocks in a row Claude Code honours. Without it that is eight.
	CapVariable = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"
	raisedCap   = "1000"

	// neverBlocks ends the command. Exit status 2 would hold the agent, and a crash gives that too.
	neverBlocks = " || exit 1"
)

// Settings is the file that holds an agent's hooks.
type Settings struct{ Agent, Path string }

// Find names the file of a scope: project, local or user.
func Find(agent, scope, dir string, getenv func(string) string) (Settings, error) {
	var name, moved string
	switch agent {
	case Claude:
		name, moved = "settings.json", getenv("CLAUDE_CONFIG_DIR")
	case Codex:
		name, moved = "hooks.json", getenv("CODEX_HOME")
	default:
		return Settings{}, fmt.Errorf("there is no hook for %q; use claude or codex", agent)
	}
	folder := filepath.Join(dir, "."+agent)
	switch {
	case scope == "project":
	case scope == "local" && agent == Claude:
		name = "settings.local.json"
	case scope != "user":
		return Settings{}, errors.New("--scope is project, user or, for claude, local")
	case moved == "" && getenv("HOME") == "":
		return Settings{}, errors.New("set HOME to install for the user")
	default:
		folder = cmp.Or(moved, filepath.Join(getenv("HOME"), "."+agent))
	}
	return Settings{agent, filepath.Join(folder, name)}, nil
}

// Command is the hook's shell command. Home is empty if the program will find it by itself.
func Command(program, home string) string {
	command := computer.Quote(program) + " hook stop"
	if home != "" {
		command += " --home " + computer.Quote(home)
	}
	return command + neverBlocks
}

// ours is false of a command that a person wrote, which is theirs to keep.
func ours(handler hujson.Value) bool {
	command := text(handler.Find("/command"))
	return strings.HasPrefix(command, "'") && strings.Contains(command, "' hook stop") && strings.HasSuffix(command, neverBlocks)
}

// Add installs the hook, or brings its command up to date. A cap on blocks that the person
// has set is left alone, and returned.
func (s Settings) Add(command string) (changed bool, theirCap string, err error) {
	changed, err = s.edit(func(root node) error {
		if err := addHook(root, command); err != nil || s.Agent != Claude {
			return err
		}
		env, err := root.ensure("env", &hujson.Object{})
		if err != nil {
			return err
		}
		if set := text(env.Find("/" + CapVariable)); set == "" {
			_, err = env.ensure(CapVariable, hujson.String(raisedCap))
		} else if set != raisedCap {
			theirCap = set
		}
		return err
	})
	return changed, theirCap, err
}

func addHook(root node, command string) error {
	hooks, err := root.ensure("hooks", &hujson.Object{})
	if err != nil {
		return err
	}
	groups, err := hooks.ensure("Stop", &hujson.Array{})
	if err != nil {
		return err
	}
	for _, group := range elements(groups.Value) {
		for _, handler := range elements(group.Find("/hooks")) {
			if !ours(handler) {
				continue
			}
			if old := handler.Find("/command"); text(old) != command {
				old.Value = literal(command)
			}
			return nil
		}
	}
	handler := groups.push(&hujson.Object{}).add("hooks", &hujson.Array{}).push(&hujson.Object{})
	handler.add("type", literal("command"))
	handler.add("command", literal(command))
	handler.add("timeout", hujson.Int(int64(loop.Timeout.Seconds())))
	return nil
}

// Remove takes out what Add put in, and reports whether that was there.
func (s Settings) Remove() (changed bool, _ error) {
	return s.edit(func(root node) error {
		found := false
		groups := root.Find("/hooks/Stop")
		dropElements(groups, func(group hujson.Value) bool {
			handlers := group.Find("/hooks")
			had := dropElements(handlers, ours)
			found = found || had
			return had && len(elements(handlers)) == 0
		})
		if !found {
			return nil
		}
		if len(elements(groups)) == 0 {
			dropMember(root.Value, "hooks", "Stop")
		}
		if text(root.Find("/env/"+CapVariable)) == raisedCap {
			dropMember(root.Value, "env", CapVariable)
		}
		return nil
	})
}

func (s Settings) edit(change func(root node) error) (changed bool, _ error) {
	data, err := os.ReadFile(s.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	edited, err := rewrite(data, change)
	if err != nil {
		return false, fmt.Errorf("%s was left as it is; mend it first: %w", s.Path, err)
	} else if edited == nil {
		return false, nil
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(s.Path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o755); err != nil {
		return false, err
	}
	return true, cmp.Or(atomicfile.Write(s.Path, edited), os.Chmod(s.Path, mode))
}

// rewrite returns nil if change leaves the file as it is.
func rewrite(data []byte, change func(root node) error) ([]byte, error) {
	before, format, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	tree, err := hook.Tree(before)
	if err != nil {
		return nil, err
	}
	before = tree.String()
	if err := change(rootOf(&tree)); err != nil || tree.String() == before {
		return nil, err
	}
	return format.Encode(tree.String())
}
