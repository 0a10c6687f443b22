package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/guest"
)

// The versions of Landlock that brought what is used here.
const (
	abiRefer    = 2
	abiTruncate = 3
	abiTCP      = 4
	abiScopes   = 6
	abiUnix     = 9
)

// landlock confines the guest among the host's own files and network. It needs no program
// and no namespace, but it can only grant: nothing below a writable folder can be guarded.
type landlock struct{ abi int }

func landlockABI() int {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(abi)
}

func (landlock) namespaced() bool { return false }

func (l landlock) enforcement() computer.Enforcement {
	e := computer.Enforcement{
		Backend: "Landlock",
		Holds:   []string{"files outside the workspace are unreadable or read-only", "commands have no privileges, and no UDP"},
		Gaps: []string{
			"git's hooks and configuration, and protected paths, can be written",
			"the modes and times of all the user's files can be seen and changed",
			"other processes' command lines and shared memory can be reached",
			"a server that a command starts can be reached from outside",
		},
	}
	since := func(abi int, holds, gap string) {
		if l.abi >= abi {
			e.Holds = append(e.Holds, holds)
		} else {
			e.Gaps = append(e.Gaps, gap)
		}
	}
	if l.abi < abiTruncate {
		e.Gaps = append(e.Gaps, "files outside the workspace can be emptied")
	}
	since(abiTCP, "TCP ports below 1024, and those that the host already listens on, are closed", "TCP is open to every host")
	if l.abi >= abiTCP {
		e.Gaps = append(e.Gaps, "other TCP ports are open on every host, past the proxy")
	}
	since(abiScopes, "other processes cannot be signalled", "the user's other processes can be signalled")
	since(abiUnix, "the host's Unix sockets are closed", "commands cannot use Unix sockets, and allowing one opens them all")
	return e
}

func (l landlock) command(v *view, network computer.Network) (*exec.Cmd, error) {
	if l.abi == 0 {
		return nil, errors.New("this kernel has no Landlock, or has it turned off")
	}
	rules, err := l.ruleset(v, network)
	if err != nil {
		return nil, err
	}
	refusals := slices.Concat(commonFilter(), tcpOnlyFilter())
	if l.abi < abiUnix && len(network.Sockets) == 0 {
		refusals = append(refusals, refuse(unix.SYS_SOCKET, unix.EACCES, arg(0, bpf.JumpEqual, unix.AF_UNIX)))
	}
	filter, err := filterFile(refusals)
	if err != nil {
		rules.Close()
		return nil, err
	}
	cmd := exec.Command(selfPath, confineArg)
	cmd.ExtraFiles = []*os.File{rules, filter}
	return cmd, nil
}

const (
	// selfPath is the running program, even if a command has replaced its file.
	selfPath = "/proc/self/exe"
	// confineArg makes the program confine itself and become a guest.
	confineArg = "--dogged-landlock"
)

func init() {
	if len(os.Args) == 2 && os.Args[1] == confineArg {
		fmt.Fprintln(os.Stderr, confine(os.NewFile(3, "rules"), os.NewFile(4, "filter")))
		os.Exit(1)
	}
}

// confine returns only if it fails. Each restriction binds one thread, and that thread
// is all that an exec leaves.
func confine(rules, filter *os.File) error {
	runtime.LockOSThread()
	program, err := io.ReadAll(filter)
	if err != nil || len(program) == 0 {
		return errors.Join(errors.New("reading the filter"), err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules.Fd(), 0, 0); errno != 0 {
		return fmt.Errorf("entering Landlock: %w", errno)
	}
	prog := unix.SockFprog{Len: uint16(len(program) / unix.SizeofSockFilter), Filter: (*unix.SockFilter)(unsafe.Pointer(&program[0]))}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&prog))); errno != 0 {
		return fmt.Errorf("filtering system calls: %w", errno)
	}
	rules.Close()
	filter.Close()
	return unix.Exec(selfPath, []string{"guest", guest.Arg}, os.Environ())
}
