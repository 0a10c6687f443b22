package workspace

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
)

// Restore makes the files at the given paths as they are in a snapshot. It
// deletes those that the snapshot lacks, and the folders that this leaves empty.
// It never follows a link.
//
// It changes nothing if some content was not stored (ErrNotStored) or is damaged,
// or if a file that is not among the paths is in the way. If it is interrupted,
// calling it again finishes the job.
func (w *Workspace) Restore(to ID, paths []string) error {
	snap, err := w.store.load(to)
	if err != nil {
		return err
	}
	r := &restorer{Workspace: w, doomed: map[string]bool{}}
	if err := r.plan(snap, paths); err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	if err := r.apply(); err != nil {
		return fmt.Errorf("only some files were restored; remove the cause and try again: %w", err)
	}
	return nil
}

type restorer struct {
	*Workspace
	doomed map[string]bool // paths to delete
	wanted []*entry        // files to write
}

func (r *restorer) plan(snap *snapshot, paths []string) error {
	for _, name := range paths {
		if name = path.Clean(name); !filepath.IsLocal(name) || name == "." {
			return fmt.Errorf("%q is not the path of a file inside %s", name, r.files.Dir())
		}
		if e := snap.find(name); e != nil {
			r.wanted = append(r.wanted, e)
		} else {
			r.doomed[name] = true
		}
	}
	for _, e := range r.wanted {
		if _, err := r.content(e); err != nil {
			return err
		}
		if obstacle := r.obstacle(e.path); obstacle != "" {
			return fmt.Errorf("%s is in the way of %s; move or delete it, and try again", obstacle, e.path)
		}
	}
	return nil
}

// obstacle returns a file that would have to go for name to be written, but is
// not ours to delete.
func (r *restorer) obstacle(name string) string {
	for _, dir := range parents(name) {
		if info := r.lstat(dir); info != nil && !info.IsDir() && !r.doomed[dir] {
			return dir
		}
	}
	if info := r.lstat(name); info != nil && info.IsDir() {
		return r.survivorIn(name)
	}
	return ""
}

func (r *restorer) survivorIn(dir string) string {
	entries, err := r.files.ReadDir(dir)
	if err != nil {
		return dir
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if !e.IsDir() && !r.doomed[name] {
			return name
		}
		if e.IsDir() {
			if survivor := r.survivorIn(name); survivor != "" {
				return survivor
			}
		}
	}
	return ""
}

// apply deletes before it writes, so that a file can take a folder's place and
// the reverse. It prunes last, so that a folder that is still needed stays as it is.
func (r *restorer) apply() error {
	for name := range r.doomed {
		if info := r.lstat(name); info != nil && !info.IsDir() {
			if err := r.files.Remove(name); err != nil {
				return err
			}
		}
	}
	for _, e := range r.wanted {
		if err := r.write(e); err != nil {
			return err
		}
	}
	for name := range r.doomed {
		for _, dir := range slices.Backward(parents(name)) {
			if info := r.lstat(dir); info != nil && (!info.IsDir() || r.files.Remove(dir) != nil) {
				break
			}
		}
	}
	return nil
}

func (r *restorer) write(e *entry) error {
	data, err := r.content(e)
	if err != nil {
		return err
	}
	perm := e.mode.Perm()
	switch info := r.lstat(e.path); {
	case info == nil:
	case info.IsDir():
		err = r.removeEmptyTree(e.path)
	case info.Mode().IsRegular() && gitMode(info.Mode()) == gitMode(e.mode):
		perm = info.Mode().Perm()
	default:
		err = r.files.Remove(e.path)
	}
	if err != nil {
		return err
	}
	if e.isLink() {
		return r.files.Symlink(string(data), e.path)
	}
	return r.files.WriteFile(e.path, bytes.NewReader(data), perm)
}

// removeEmptyTree removes a folder that holds nothing but folders.
func (r *restorer) removeEmptyTree(dir string) error {
	entries, err := r.files.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.IsDir() {
			if err := r.removeEmptyTree(path.Join(dir, e.Name())); err != nil {
				return err
			}
		}
	}
	return r.files.Remove(dir)
}

// lstat describes what is at name, or returns nil. What lies beyond a link is
// not in the workspace, and counts as absent.
func (r *restorer) lstat(name string) fs.FileInfo {
	for _, dir := range parents(name) {
		if info, err := r.files.Lstat(dir); err != nil || !info.IsDir() {
			return nil
		}
	}
	info, err := r.files.Lstat(name)
	if err != nil {
		return nil
	}
	return info
}
