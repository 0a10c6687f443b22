package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Worktrees is the folder of the workspace that holds them. It ignores itself.
const Worktrees = ".dogged/worktrees"

// Ref names the commit that holds a worktree's work, from Gather until Forget.
func Ref(name string) string { return "refs/dogged/" + name }

// AddWorktree checks HEAD out in a new worktree, and returns its folder. The workspace must be the repository's top.
func (r Repo) AddWorktree(ctx context.Context, name string) (string, error) {
	_, err := r.run(ctx, `mkdir -p "$all"; echo '*' >"$all/.gitignore"; git worktree add -q --detach "$all/$name" HEAD`, "", "all="+Worktrees, "name="+name)
	return filepath.Join(r.Computer.Dir(), Worktrees, name), err
}

// Gather commits all that is in a worktree but the notes, keeps that as Ref, and removes the
// worktree. It can be repeated. The worktree's own .git is not believed.
func (r Repo) Gather(ctx context.Context, name string, notes [2]string) error {
	own, err := r.run(ctx, `own=$(git rev-parse --path-format=absolute --git-common-dir)/worktrees/$name
if [ -d "$all/$name" ] && ! git rev-parse -q --verify "$ref" >/dev/null; then (
  cd "$all/$name"; export GIT_DIR="$own" GIT_WORK_TREE=.
  git add -A
  for note in "$first" "$second"; do [ -z "$note" ] || git reset -q -- "$note"; done
  git update-ref "$ref" "$(git commit-tree -p HEAD -m attempt "$(git write-tree)")"
); fi
rm -rf "$all/$name"
rm -rf "$own" 2>/dev/null || printf %s "$own"
if [ "$(ls -A "$all" 2>/dev/null)" = .gitignore ]; then rm -r "$all"; rmdir .dogged 2>/dev/null || :; fi`,
		"", "all="+Worktrees, "name="+name, "ref="+Ref(name), "first="+notes[0], "second="+notes[1])
	if err == nil && strings.HasSuffix(own, "/worktrees/"+name) {
		// A computer guards git's record of each worktree that it started with. The name is ours alone.
		_ = os.RemoveAll(own) // or git prunes it
	}
	return err
}

// Merge brings what Gather kept into the workspace's files, uncommitted. If that cannot
// be done cleanly it returns what git said, and any conflicts are marked in the files.
func (r Repo) Merge(ctx context.Context, name string) (conflict string, err error) {
	_, err = r.run(ctx, `if grep -qs "$(git rev-parse "$ref")" "$(git rev-parse --git-path SQUASH_MSG)"; then # it was begun before a crash
  ! git diff --name-only --diff-filter=U | sed 's/^/CONFLICT in /' | grep .
else git -c merge.ff=true merge --squash "$ref"; fi`, "", "ref="+Ref(name))
	if failed, ok := errors.AsType[*Error](err); ok {
		said, _, _ := strings.Cut(failed.Said, "\nSquash commit") // the rest says to commit
		return said, nil
	}
	return "", err
}

// Forget drops Ref.
func (r Repo) Forget(ctx context.Context, name string) error {
	_, err := r.run(ctx, `git update-ref -d "$ref"`, "", "ref="+Ref(name))
	return err
}
