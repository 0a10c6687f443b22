package workspace

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/workspace/walk"
)

// glance is how many files Unheld looks at, so that it takes no time in a folder of any size.
const glance = 500

// Unheld is what a snapshot could not bring back.
type Unheld struct {
	Huge []string
	// Ignored are files and folders, apart from those that tools fill.
	Ignored []string
	// Partial means that there may be more, though none of the paths that were asked about.
	Partial bool
}

// Unheld looks at the first files of the workspace, and at the given paths. It reads none.
func (w *Workspace) Unheld(ctx context.Context, paths []string) (u Unheld, _ error) {
	none, err := w.store.load("")
	if err != nil {
		return u, err
	}
	l, excluded, seen := &lister{Workspace: w, previous: none}, w.excludedFolders(), 0
	passOver := func(name string) bool {
		pass := seen >= glance && !LeadsTo(name, paths)
		u.Partial = u.Partial || pass
		return pass
	}
	err = walk.Files(ctx, w.files, walk.Options{
		Keep: func(name string, e fs.DirEntry) bool {
			keep := l.keepIgnored(name, e)
			if !keep && e.Name() != ".git" && (!e.IsDir() || !isToolFolder(w.files, name)) {
				u.Ignored = append(u.Ignored, name)
			}
			return keep
		},
		Skip: func(dir string) bool { return slices.Contains(excluded, dir) || passOver(dir) },
	}, func(name string, e fs.DirEntry) error {
		if passOver(name) {
			return nil
		}
		seen++
		if info, err := e.Info(); err == nil && info.Size() > MaxStoredSize {
			u.Huge = append(u.Huge, name)
		}
		return nil
	})
	return u, err
}

// LeadsTo reports whether name is one of the paths, or a folder above one.
func LeadsTo(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		rest, ok := strings.CutPrefix(path, name)
		return ok && (rest == "" || rest[0] == '/')
	})
}
