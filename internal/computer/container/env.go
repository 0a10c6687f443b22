package container

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
)

// environment leaves out the variables that describe the host's own system, such as
// PATH and JAVA_HOME, so that the image's apply.
func environment(spec computer.Spec) []string {
	shown := append([]string{spec.Dir}, spec.Share...)
	isMissingInside := func(path string) bool {
		// A URL's "//host" is no path, and a socket's folder is made inside.
		if !filepath.IsAbs(path) || strings.HasPrefix(path, "//") || computer.Within(path, "/dev") || withinAny(path, shown) ||
			slices.ContainsFunc(spec.Network.Sockets, func(socket string) bool { return computer.Within(socket, path) }) {
			return false
		}
		_, err := os.Stat(path)
		return err == nil && path != "/"
	}
	env := slices.DeleteFunc(slices.Clone(spec.Env), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return name == "PATH" || name == "USER" || name == "LOGNAME" || strings.HasPrefix(name, "LC_") ||
			slices.ContainsFunc(filepath.SplitList(value), isMissingInside)
	})
	return append(env, "HOME="+homePath, "TMPDIR=/tmp", "LANG=C.UTF-8")
}
