package container

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// rootIsReal is whether an engine that runs as root makes files as this machine's root.
const rootIsReal = true

// limitArgs keeps podman within this process's own limits. It asks for very high ones
// by default, and fails where they cannot be raised.
func limitArgs() (args []string) {
	for _, r := range []struct {
		name     string
		resource int
		most     uint64
	}{
		{"nofile", unix.RLIMIT_NOFILE, 1 << 20},
		{"nproc", unix.RLIMIT_NPROC, 1 << 15}, // podman lowers its own to pid_max, which is usually no less
	} {
		var limit unix.Rlimit
		if unix.Getrlimit(r.resource, &limit) == nil {
			args = append(args, "--ulimit", fmt.Sprintf("%s=%d:%[2]d", r.name, min(limit.Max, r.most)))
		}
	}
	return args
}

// hangUp is the event of an input whose other end has closed.
const hangUp = unix.POLLRDHUP
