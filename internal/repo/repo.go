// Package repo does the runtime's own work in git. It runs git on the session's computer,
// with hooks off, so nothing in a repository can do more through it than the agent could.
package repo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
)

const (
	timeout = 10 * time.Minute
	// prelude is ahead of every script. Values reach those in variables, and so stay text.
	prelude = `set -e
git() { command git --literal-pathspecs -c core.hooksPath=/dev/null -c core.fsmonitor=false -c commit.gpgSign=false -c gc.auto=0 -c maintenance.auto=false "$@"; }
`
)

// Repo is the repository that a computer's workspace is in.
type Repo struct {
	Computer computer.Computer
	Author   event.Author
}

// Error is a failure of git itself.
type Error struct{ Said string }

func (e *Error) Error() string { return e.Said }

// run returns what a script printed. Vars are NAME=value pairs.
func (r Repo) run(ctx context.Context, script, input string, vars ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		vars = append(vars, "GIT_"+role+"_NAME="+r.Author.Name, "GIT_"+role+"_EMAIL="+r.Author.Email)
	}
	var printed, complaints strings.Builder
	p, err := computer.Run(ctx, r.Computer, computer.Command{
		Script: prelude + script, Env: vars, Output: &printed,
		Dialogue: &computer.Dialogue{Input: strings.NewReader(input), Errors: &complaints},
	})
	if err == nil && p.ExitCode() != 0 {
		err = &Error{Said: output.Clip(strings.TrimSpace(output.Clean(printed.String()+complaints.String())), 2000)}
	}
	return strings.TrimSuffix(printed.String(), "\n"), err
}

// Status is what must be known of a repository before tasks are committed to it.
type Status struct {
	Prefix   string // of the workspace within it
	Unborn   bool   // it has no commit
	Detached bool
	Writable bool
	Dirty    []string // relative to the workspace
}

// Status takes the person's own ignore rules as text, since their home is hidden from the computer.
func (r Repo) Status(ctx context.Context, ignored string) (s Status, err error) {
	printed, err := r.run(ctx, `dir=$(git rev-parse --git-dir)
git rev-parse --show-prefix
git rev-parse -q --verify HEAD || echo
test -w "$dir" && echo writable || echo
git symbolic-ref -q HEAD || echo
rules=$(mktemp); trap 'rm -f "$rules"' EXIT; cat >"$rules"
git --no-optional-locks -c core.excludesFile="$rules" status --porcelain -z --no-renames --untracked-files=all -- .`, ignored)
	if err != nil {
		return s, err
	}
	parts := strings.SplitN(printed+"\n", "\n", 5)
	if len(parts) < 5 {
		return s, fmt.Errorf("cannot read git's status in %q", printed)
	}
	s = Status{Prefix: parts[0], Unborn: parts[1] == "", Writable: parts[2] != "", Detached: parts[3] == ""}
	for entry := range strings.SplitSeq(strings.TrimSuffix(parts[4], "\n"), "\x00") {
		if len(entry) > len("XY ") {
			s.Dirty = append(s.Dirty, strings.TrimPrefix(entry[len("XY "):], s.Prefix))
		}
	}
	return s, nil
}

// CheckBranch refuses a name that git would not take for a branch, or would take for something else.
// It also refuses a branch whose checkout would replace or remove the spec, if that is in the workspace.
func (r Repo) CheckBranch(ctx context.Context, name, spec string) error {
	printed, err := r.run(ctx, `case $name in -*|HEAD|@) exit 1; esac; git check-ref-format "refs/heads/$name"
if [ -n "$spec" ] && git rev-parse -q --verify "refs/heads/$name" >/dev/null; then
  git diff --quiet HEAD "refs/heads/$name" -- "$spec" || echo differs
fi`, "", "name="+name, "spec="+spec)
	if _, refused := errors.AsType[*Error](err); refused {
		return fmt.Errorf("%q cannot be the name of a branch", name)
	}
	if printed != "" {
		return fmt.Errorf("the branch %s exists, and does not have this %s; check it out to go on from there, or name another branch in the spec", name, spec)
	}
	return err
}

// Switch checks a branch out. A new one starts where the workspace is.
func (r Repo) Switch(ctx context.Context, name string) error {
	_, err := r.run(ctx, `if [ "$(git symbolic-ref -q HEAD)" = "refs/heads/$name" ]; then :
elif git rev-parse -q --verify "refs/heads/$name" >/dev/null; then git checkout -q "$name" --
else git checkout -q -b "$name"; fi`, "", "name="+name)
	return err
}

// Commit commits the paths as they now are, and the notes unless git ignores them. It returns the
// commit's short name. With nothing to commit it returns HEAD's, so it can be repeated.
func (r Repo) Commit(ctx context.Context, message string, paths []string, notes [2]string) (string, error) {
	submodules, err := r.submodules(ctx)
	if err != nil {
		return "", err
	}
	var list strings.Builder
	for _, path := range paths {
		if i := slices.IndexFunc(submodules, func(dir string) bool { return strings.HasPrefix(path, dir+"/") }); i >= 0 {
			path = submodules[i] // or git would put the file in the submodule's place
		}
		list.WriteString(path + "\x00")
	}
	return r.run(ctx, `git update-index --add --remove --replace -z --stdin
git diff --name-only --relative --diff-filter=U -z | git update-index --add --remove -z --stdin
for note in "$first" "$second"; do [ -z "$note" ] || git add -- "$note" 2>/dev/null || :; done
git diff --cached --quiet || git commit -q --no-verify --cleanup=whitespace -m "$message"
git rev-parse -q --verify --short HEAD || :`, list.String(), "message="+message, "first="+notes[0], "second="+notes[1])
}

func (r Repo) submodules(ctx context.Context) (dirs []string, err error) {
	printed, err := r.run(ctx, `git -c core.quotePath=false ls-files --stage | sed -n '/^160000 /p'`, "")
	for line := range strings.SplitSeq(printed, "\n") {
		if _, dir, found := strings.Cut(line, "\t"); found {
			dirs = append(dirs, dir)
		}
	}
	return dirs, err
}

// Unstage forgets what a merge or the agent has staged, and changes no file.
func (r Repo) Unstage(ctx context.Context) error {
	_, err := r.run(ctx, `git reset -q; rm -f "$(git rev-parse --git-path SQUASH_MSG)"`, "")
	return err
}
