package contract

import (
	"path"
	"slices"
	"time"

	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/workspace"
)

// clockSlack covers the gap between heartbeats, and the time that a crashed
// driver's processes take to die.
const clockSlack = time.Second

// OthersChanges tells which paths that differ between a goal's last snapshot and
// a new one were changed by checks and people, rather than by the agent.
func OthersChanges(w *workspace.Workspace, g *session.Goal, now workspace.ID) (func(path string) bool, error) {
	last := g.Files
	if !last.AgentAtWork {
		// No check rewrites its own script, but a process that the agent left behind might.
		return func(path string) bool { return !last.JustChecked || !slices.Contains(g.Contract.Scripts, path) }, nil
	}
	changes, err := w.Diff(last.ID, now)
	if err != nil {
		return nil, err
	}
	protected, theirs := Protected(g.Contract), map[string]bool{}
	rulesChanged := slices.ContainsFunc(changes, func(c workspace.Change) bool { return path.Base(c.Path) == ".gitignore" })
	gone := map[string]bool{}
	for _, c := range changes {
		gone[path.Base(c.Path)] = gone[path.Base(c.Path)] || c.Kind == workspace.Deleted
	}
	for _, c := range changes {
		isProtected := workspace.Match(protected, c.Path)
		switch {
		case c.Kind == workspace.Added && (rulesChanged || isProtected) && !gone[path.Base(c.Path)] && w.ChangedAt(c.Path).Before(last.Began):
			theirs[c.Path] = true // it was there all along, but ignored; it did not move here with its folder
		case !last.AgentUntil.IsZero() && !isProtected:
			theirs[c.Path] = w.ChangedAt(c.Path).After(last.AgentUntil.Add(clockSlack))
		}
	}
	return func(path string) bool { return theirs[path] }, nil
}
