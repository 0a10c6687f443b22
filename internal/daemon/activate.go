package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
)

// firstSystemdSocket is SD_LISTEN_FDS_START.
const firstSystemdSocket = 3

// Inherited returns the socket that systemd or launchd opened for this process,
// or nil if there is none. Call it before starting any other process, which
// would inherit the socket too.
func Inherited() (*net.TCPListener, error) {
	pid, count := os.Getenv("LISTEN_PID"), os.Getenv("LISTEN_FDS")
	for _, name := range []string{"LISTEN_PID", "LISTEN_FDS", "LISTEN_FDNAMES"} {
		_ = os.Unsetenv(name) // it cannot fail on Unix
	}
	switch {
	case pid == strconv.Itoa(os.Getpid()):
		if count != "1" || !awaitsConnections(firstSystemdSocket) {
			return nil, errors.New("the socket unit must pass one TCP socket, with Accept=no; `dogged service install` writes such a unit")
		}
		socket := os.NewFile(firstSystemdSocket, "systemd's socket")
		defer socket.Close()
		return listenOn(socket)
	case awaitsConnections(syscall.Stdin):
		// This is inetd's wait mode, launchd's only way that needs no C library.
		return listenOn(os.Stdin)
	default:
		return nil, nil
	}
}

func listenOn(socket *os.File) (*net.TCPListener, error) {
	listener, err := net.FileListener(socket)
	if err != nil {
		return nil, fmt.Errorf("cannot use the inherited socket; run `dogged service install` again: %w", err)
	}
	if tcp, ok := listener.(*net.TCPListener); ok {
		return tcp, nil
	}
	return nil, errors.Join(errors.New("the inherited socket is not TCP; run `dogged service install` again"), listener.Close())
}

// awaitsConnections reports whether fd is an internet socket with no peer.
// SO_ACCEPTCONN would say so directly, but macOS does not let it be read.
func awaitsConnections(fd int) bool {
	switch own, _ := syscall.Getsockname(fd); own.(type) {
	case *syscall.SockaddrInet4, *syscall.SockaddrInet6:
		_, err := syscall.Getpeername(fd)
		return errors.Is(err, syscall.ENOTCONN)
	default:
		return false
	}
}
