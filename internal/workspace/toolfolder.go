package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
)

var toolFolderNames = []string{
	".git", "node_modules", "__pycache__", "htmlcov", ".hypothesis", ".tox", ".nox", ".pixi", ".gradle",
}

// isToolFolder reports whether dir is one that a tool fills for its own use.
//
// An agent can write a marker such as CACHEDIR.TAG anywhere, so a marker alone
// is never enough: the folder must also have a cache's name, or an environment's
// name or interpreter. Forging one then gains no more than writing to an ignored
// folder, which was always possible.
func isToolFolder(c computer.Files, dir string) bool {
	has := func(name string) bool {
		_, err := c.Lstat(path.Join(dir, name))
		return err == nil
	}
	name := strings.ToLower(path.Base(dir))
	switch {
	case slices.Contains(toolFolderNames, name), name[0] == '.' && strings.HasSuffix(name, "cache"):
		return true
	case name == "target", name[0] == '.' && strings.Contains(name, "cache"):
		return has("CACHEDIR.TAG")
	default:
		return has("pyvenv.cfg") && (strings.Contains(name, "venv") || name == "env" || has("bin/python"))
	}
}
