package computer

import (
	"net"
	"slices"
	"strings"
)

// Spec is what a session asks of an isolated computer. Paths are the host's, absolute
// and with links resolved, and name the same things inside.
type Spec struct {
	Dir     string // the workspace
	Session string // a unique id; a computer ends the leftovers of its own session only
	// State is a folder for what outlives a session, such as caches and disks. It is
	// one agent's for one workspace, or in a container for all, and may not exist yet.
	State string

	// ReadOnly keeps the whole workspace from changing.
	ReadOnly bool
	// Protect lists files and folders, relative to Dir, that must not change, besides
	// git's hooks and configuration. A back end that cannot hold this says so.
	Protect []string
	// Hide lists what must stay unseen even if it lies in a folder that is shown.
	Hide []string
	// Share lists further files and folders to show, read-only.
	Share []string

	// Env holds the NAME=value pairs that commands get. A back end replaces those
	// that make no sense inside it, such as TMPDIR and the proxy's address.
	Env     []string
	Network Network
}

// Network is an isolated computer's only way out.
type Network struct {
	// Proxy serves, and then closes, a connection that a command made to the HTTP
	// proxy which its environment names. If it is nil, there is no proxy.
	Proxy func(net.Conn)
	// Ports of the host's loopback, and Sockets of the host, appear inside as they are.
	Ports   []int
	Sockets []string
	// ServePort, if set, is first offered each connection to one of Ports, and reports
	// whether it served and closed it. A computer that shares the host's loopback skips it.
	ServePort func(port int, conn net.Conn) bool
	// Roots, if set, are all the PEM certificates that commands should trust.
	Roots []byte
}

// Enforcement says, for people, what a back end really holds on this machine.
type Enforcement struct {
	Backend string   // such as "bubblewrap"
	Holds   []string // short phrases, such as "files outside the workspace are hidden or read-only"
	Gaps    []string // likewise, for what it leaves open
	// ReadOnly is whether Spec.ReadOnly holds against any command.
	ReadOnly bool
}

// Within reports whether path is dir or lies below it, by their names alone.
func Within(path, dir string) bool {
	return dir != "" && strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

// Getenv gives the last value of name among NAME=value pairs.
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
