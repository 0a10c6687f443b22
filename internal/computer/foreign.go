package computer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The variables that describe the host's own system, whatever their values.
var (
	hostNames    = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "PWD", "OLDPWD", "HOSTNAME", "LANG", "LANGUAGE"}
	hostPrefixes = []string{"LC_", "DOGGED_TAG_"}
)

// ForeignEnv is Env for a computer that has a system of its own. It leaves out the variables
// that describe the host, those that name a place which only the host has, such as
// JAVA_HOME, and those whose names start with one of prefixes.
func (s Spec) ForeignEnv(prefixes ...string) []string {
	prefixes = slices.Concat(hostPrefixes, prefixes)
	return slices.DeleteFunc(slices.Clone(s.Env), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return slices.Contains(hostNames, name) ||
			slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
			slices.ContainsFunc(filepath.SplitList(value), s.onlyOnHost)
	})
}

func (s Spec) onlyOnHost(path string) bool {
	// A URL's "//host" is no path, and a socket's folder is made inside.
	if !filepath.IsAbs(path) || path == "/" || strings.HasPrefix(path, "//") || Within(path, "/dev") || Within(path, s.Dir) ||
		slices.ContainsFunc(s.Share, func(shared string) bool { return Within(path, shared) }) ||
		slices.ContainsFunc(s.Network.Sockets, func(socket string) bool { return Within(socket, path) }) {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}
