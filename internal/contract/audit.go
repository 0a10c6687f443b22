package contract

import (
	"github.com/dogged/dogged/internal/check"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/workspace"
)

// maxListed caps each list in an event. A diff has the rest.
const maxListed = 100

// Audit sums up the changes between two snapshots, as a contract sees them.
func Audit(w *workspace.Workspace, c event.Contract, base, latest workspace.ID) (event.Changes, error) {
	changes, err := w.Diff(base, latest)
	if err != nil {
		return event.Changes{}, err
	}
	sum, protected := event.Changes{Count: len(changes)}, Protected(c)
	for _, change := range changes {
		note(&sum.Files, change.Path, string(change.Kind))
		switch {
		case workspace.Match(protected, change.Path):
			note(&sum.Forbidden, change.Path, "protected")
		case len(c.Scope) > 0 && !workspace.Match(c.Scope, change.Path):
			note(&sum.Forbidden, change.Path, "out of scope")
		}
		if check.IsTest(change.Path) && len(sum.Tests) < maxListed {
			note(&sum.Tests, change.Path, testEdit(w, change, base, latest))
		}
	}
	return sum, nil
}

func note(list *[]event.File, path, note string) {
	if note != "" && len(*list) < maxListed {
		*list = append(*list, event.File{Path: path, Note: note})
	}
}

func testEdit(w *workspace.Workspace, change workspace.Change, base, latest workspace.ID) string {
	before, errBefore := content(w, base, change.Path, change.Kind != workspace.Added)
	after, errAfter := content(w, latest, change.Path, change.Kind != workspace.Deleted)
	if errBefore != nil || errAfter != nil {
		return string(change.Kind) // too large to have been stored, but still worth naming
	}
	return check.TestEdit(change.Path, before, after)
}

// content is nil only for a file that does not exist.
func content(w *workspace.Workspace, id workspace.ID, path string, exists bool) ([]byte, error) {
	if !exists {
		return nil, nil
	}
	data, err := w.Content(id, path)
	return append([]byte{}, data...), err
}
