package guest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// farewell is how long a guest has to end its processes and exit, once it is hung up on.
const farewell = 5 * time.Second

// Spawn starts a command that runs a guest with Arg, and returns the connection to its
// standard input and output. Close returns when the command is gone; if that failed,
// the error has what it printed.
func Spawn(cmd *exec.Cmd) (io.ReadWriteCloser, error) {
	if err := keepDescriptors(); err != nil {
		return nil, err
	}
	ours, theirs, err := SocketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	var printed firstWords
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, theirs, &printed
	cmd.WaitDelay = time.Second // for a stray holder of standard error
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C is for Dogged, which then closes the computer
	}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	return child{ours, sync.OnceValue(func() error {
		ours.Close()
		defer time.AfterFunc(farewell, func() { _ = cmd.Process.Kill() }).Stop()
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, bytes.TrimSpace(printed))
		}
		return nil
	})}, nil
}

// keepDescriptors keeps from all children the open files that Dogged's own parent left
// it. They would pass through any wall.
func keepDescriptors() error {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

// SocketPair returns an end to use, and one to give to a child. Unlike a pipe, a socket
// cannot be reopened through /proc.
func SocketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	_ = syscall.SetNonblock(fds[0], true) // cannot fail on a new socket
	return os.NewFile(uintptr(fds[0]), "guest"), os.NewFile(uintptr(fds[1]), "dogged"), nil
}

type child struct {
	io.ReadWriter
	close func() error
}

func (c child) Close() error { return c.close() }

// firstWords keeps the start of what is written to it.
type firstWords []byte

func (w *firstWords) Write(p []byte) (int, error) {
	const most = 2 << 10
	*w = append(*w, p[:min(len(p), most-len(*w))]...)
	return len(p), nil
}
