package workspace

import (
	"context"
	"io/fs"
)

// Unheld is what a snapshot could not bring back.
type Unheld struct {
	Huge []string
	// Ignored are files and folders, apart from those that tools fill.
	Ignored []string
}

// Unheld reads no file. It fails with ErrTooLarge where Snapshot would.
func (w *Workspace) Unheld(ctx context.Context) (u Unheld, _ error) {
	none, err := w.store.load("")
	if err != nil {
		return u, err
	}
	files, err := w.list(ctx, none, func(name string, e fs.DirEntry) {
		if e.Name() != ".git" && (!e.IsDir() || !isToolFolder(w.files, name)) {
			u.Ignored = append(u.Ignored, name)
		}
	})
	for _, f := range files {
		if f.size > MaxStoredSize {
			u.Huge = append(u.Huge, f.path)
		}
	}
	return u, err
}
