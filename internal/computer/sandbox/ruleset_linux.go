package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer"
)

// Rights over files, as in landlock(7).
const (
	resolveUnix = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	listRights  = unix.LANDLOCK_ACCESS_FS_READ_DIR
	readRights  = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | listRights
	useRights   = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	// fileRights are those that a rule may have if its path is not a folder.
	fileRights  = useRights | unix.LANDLOCK_ACCESS_FS_EXECUTE | resolveUnix
	firstRights = unix.LANDLOCK_ACCESS_FS_REFER - 1
	writeRights = (firstRights | fileRights | unix.LANDLOCK_ACCESS_FS_REFER) &^
		(unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK)
)

// A ruleset is Landlock's list of grants. It keeps its first error.
type ruleset struct {
	file    *os.File
	handled uint64
	err     error
}

func (l landlock) attributes() unix.LandlockRulesetAttr {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: firstRights}
	for abi, rights := range map[int]uint64{
		abiRefer: unix.LANDLOCK_ACCESS_FS_REFER, abiTruncate: unix.LANDLOCK_ACCESS_FS_TRUNCATE, abiUnix: resolveUnix,
	} {
		if l.abi >= abi {
			attr.Handled_access_fs |= rights
		}
	}
	if l.abi >= abiTCP {
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	if l.abi >= abiScopes {
		attr.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	return attr
}

func (l landlock) ruleset(v *view, network computer.Network) (*os.File, error) {
	attr := l.attributes()
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return nil, fmt.Errorf("making Landlock's rules: %w", errno)
	}
	r := &ruleset{file: os.NewFile(fd, "rules"), handled: attr.Handled_access_fs}
	r.grantView(v)
	r.grant(selfPath, readRights)
	r.grant("/proc", readRights)
	for _, device := range []string{"null", "zero", "full", "random", "urandom"} {
		r.grant("/dev/"+device, useRights)
	}
	r.grant("/dev/shm", useRights|unix.LANDLOCK_ACCESS_FS_MAKE_REG|unix.LANDLOCK_ACCESS_FS_REMOVE_FILE) // for semaphores
	for _, socket := range network.Sockets {
		r.grant(socket, resolveUnix)
	}
	if l.abi >= abiTCP {
		r.grantPorts(network.Ports)
	}
	if r.err != nil {
		r.file.Close()
		return nil, r.err
	}
	return r.file, nil
}

func (r *ruleset) grantView(v *view) {
	paths := v.paths()
	secrets := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return v.rules[path] != hidden })
	for _, path := range paths {
		switch v.rules[path] {
		case readOnly:
			r.grantAround(path, secrets)
		case writable:
			if i := slices.IndexFunc(secrets, func(secret string) bool { return computer.Within(secret, path) }); i >= 0 {
				r.err = fmt.Errorf("%s lies in %s, where Landlock cannot hide it; run in a project's own folder, or install bubblewrap",
					secrets[i], path)
				return
			}
			r.grant(path, writeRights)
		default:
		}
	}
}

// grantAround makes a path readable, entry by entry where it has secrets below it.
func (r *ruleset) grantAround(path string, secrets []string) {
	if slices.Contains(secrets, path) {
		return
	}
	if !slices.ContainsFunc(secrets, func(secret string) bool { return computer.Within(secret, path) }) {
		r.grant(path, readRights)
		return
	}
	r.grant(path, listRights)
	entries, _ := os.ReadDir(path) // what cannot be listed stays closed
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			r.grantAround(filepath.Join(path, entry.Name()), secrets)
		}
	}
}

// grant passes over a path that cannot be reached.
func (r *ruleset) grant(path string, rights uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	if rights &= r.handled; rights != 0 {
		r.add(unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}))
	}
}

// grantPorts opens every port that a test might listen on. Landlock knows ports and not
// addresses, so this opens them on other hosts too.
func (r *ruleset) grantPorts(allowed []int) {
	const ruleNetPort, firstUnprivileged = 2, 1024
	taken := listeningPorts()
	attr := &struct{ rights, port uint64 }{rights: unix.LANDLOCK_ACCESS_NET_CONNECT_TCP}
	for port := range 1 << 16 {
		if port >= firstUnprivileged && !taken[port] || slices.Contains(allowed, port) {
			attr.port = uint64(port)
			r.add(ruleNetPort, unsafe.Pointer(attr))
		}
	}
}

func (r *ruleset) add(kind uintptr, attr unsafe.Pointer) {
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.file.Fd(), kind, uintptr(attr), 0, 0, 0)
	if errno != 0 && r.err == nil {
		r.err = errors.Join(errors.New("adding a rule to Landlock"), errno)
	}
}

// listeningPorts are those of the host's TCP servers.
func listeningPorts() map[int]bool {
	const local, state, listening = 1, 3, "0A" // as in proc_net(5)
	ports := map[int]bool{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // there may be no IPv6
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); len(fields) > state && fields[state] == listening {
				_, hex, _ := strings.Cut(fields[local], ":")
				port, _ := strconv.ParseUint(hex, 16, 16)
				ports[int(port)] = true
			}
		}
	}
	return ports
}
