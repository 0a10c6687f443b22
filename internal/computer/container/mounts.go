package container

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
)

// Where Dogged's own things are, inside.
const (
	guestPath = "/.dogged/guest"
	homePath  = "/.dogged/home"
)

// A mount shows a file or folder of the host.
type mount struct {
	source, target string
	writable       bool
}

// String is the value of --mount, which is a line of CSV.
func (m mount) String() string {
	fields := []string{"type=bind", "source=" + m.source, "target=" + m.target}
	if !m.writable {
		fields = append(fields, "readonly")
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{fields}) // a Builder does not fail
	return strings.TrimSuffix(line.String(), "\n")
}

// plan holds mounts by their targets.
type plan map[string]mount

func (p plan) show(path string, writable bool) { p[path] = mount{path, path, writable} }

// planMounts gives what a session's container shows of the host, parents first. Kept
// are the folders that it has in common with other sessions.
func planMounts(spec computer.Spec, program string, kept []string) ([]mount, error) {
	if info, err := os.Stat(spec.Dir); err != nil || !info.IsDir() || spec.Dir == "/" {
		return nil, fmt.Errorf("%s cannot be a container's workspace; work in a project's folder", spec.Dir)
	}
	spec.Hide = append(slices.Clip(spec.Hide), spec.State) // it says what the next container mounts
	if slices.Contains(spec.Hide, spec.Dir) {
		return nil, fmt.Errorf("the workspace %s holds Dogged's own data; run in another folder, or move DOGGED_HOME", spec.Dir)
	}
	p := plan{guestPath: {program, guestPath, false}, homePath: {Home(spec.State), homePath, true}}
	p.show(spec.Dir, !spec.ReadOnly)
	v := view{shown: []string{spec.Dir}, hidden: spec.Hide}
	// The guest makes other sockets. One that it made in a kept folder, other sessions would find.
	sockets := slices.DeleteFunc(slices.Clone(spec.Network.Sockets), func(path string) bool { return !withinAny(path, kept) })
	for _, path := range slices.Sorted(slices.Values(slices.Concat(spec.Share, sockets))) {
		if _, err := os.Stat(path); err == nil && !v.shows(path) && !slices.Contains(spec.Hide, path) {
			v.shown = append(v.shown, path)
		}
	}
	if !spec.ReadOnly {
		for _, path := range slices.Concat(gitControls(spec.Dir), spec.Protect) {
			p.protect(spec.Dir, filepath.Join(spec.Dir, path))
		}
	}
	for _, path := range v.covered() {
		p.pin(spec.Dir, path)
	}
	maps.DeleteFunc(p, func(target string, m mount) bool { return m.source == target && !v.shows(target) })
	for _, path := range v.shown[1:] {
		p.show(path, false)
	}
	for _, path := range v.covered() {
		cover, err := v.cover(spec.State, path)
		if err != nil {
			return nil, fmt.Errorf("hiding %s: %w", path, err)
		}
		p[path] = mount{cover, path, false}
	}
	mounts := make([]mount, 0, len(p))
	for _, target := range slices.Sorted(maps.Keys(p)) {
		mounts = append(mounts, p[target])
	}
	return mounts, nil
}

// gitControls lists what would make the user's own git run a program.
func gitControls(dir string) []string {
	if info, err := os.Lstat(filepath.Join(dir, ".git")); err != nil || !info.IsDir() {
		return []string{".git"} // a file that names the repository, if anything
	}
	_ = os.Mkdir(filepath.Join(dir, ".git", "hooks"), 0o755) // only what exists can be held
	var found []string
	for _, repository := range []string{".git", ".git/worktrees/*", ".git/modules/*", ".git/modules/*/*", ".git/modules/*/*/*"} {
		for _, name := range []string{"hooks", "config", "config.worktree", "commondir"} {
			matches, _ := fs.Glob(os.DirFS(dir), repository+"/"+name) // the pattern is sound
			found = append(found, slices.DeleteFunc(matches, func(match string) bool {
				_, err := os.Stat(filepath.Join(dir, match, "..", "objects")) // or it is, say, a branch of that name
				return err != nil && strings.HasPrefix(match, ".git/modules/")
			})...)
		}
	}
	return found
}

// protect makes what a path leads to read-only. If that is outside the workspace,
// mounting it would show it.
func (p plan) protect(dir, path string) {
	if path, err := filepath.EvalSymlinks(path); err == nil && computer.Within(path, dir) {
		p.pin(dir, path)
		maps.DeleteFunc(p, func(target string, _ mount) bool { return computer.Within(target, path) })
		p.show(path, false)
	}
}

// pin makes mount points of the folders between the workspace and path. Otherwise a
// command could move one aside, and put something else where path was.
func (p plan) pin(dir, path string) {
	if path == dir || !computer.Within(path, dir) {
		return
	}
	parent := filepath.Dir(path)
	p.pin(dir, parent)
	if _, mounted := p[parent]; !mounted {
		p.show(parent, p[filepath.Dir(parent)].writable)
	}
}
