package container

import "github.com/dogged/dogged/internal/computer"

// environment is what commands get on top of the image's variables.
func environment(spec computer.Spec) []string {
	return append(spec.ForeignEnv(), "HOME="+homePath, "TMPDIR=/tmp", "LANG=C.UTF-8")
}
