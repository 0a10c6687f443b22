package guest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// doors are the guest's listeners for the host's ports and sockets. An address can be
// listened on only once, so the seats that list it share it.
type doors struct {
	mu   sync.Mutex
	open map[exit]*door
}

type door struct {
	listeners []net.Listener
	seats     []*seat
}

func (d *doors) join(e exit, s *seat) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open[e] == nil {
		listeners, err := e.listen()
		if err != nil {
			return fmt.Errorf("%s cannot be shown inside the computer, so do not allow it: %w", e, err)
		}
		if d.open == nil {
			d.open = map[exit]*door{}
		}
		d.open[e] = &door{listeners: listeners}
		for _, l := range listeners {
			go passOut(l, e, func() *seat { return d.connectedSeat(e) })
		}
	}
	d.open[e].seats = append(d.open[e].seats, s)
	return nil
}

func (d *doors) leave(s *seat) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for e, door := range d.open {
		if door.seats = slices.DeleteFunc(door.seats, func(other *seat) bool { return other == s }); len(door.seats) > 0 {
			continue
		}
		for _, l := range door.listeners {
			l.Close()
		}
		delete(d.open, e)
	}
}

func (d *doors) connectedSeat(e exit) *seat {
	d.mu.Lock()
	defer d.mu.Unlock()
	if door := d.open[e]; door != nil {
		if i := slices.IndexFunc(door.seats, (*seat).connected); i >= 0 {
			return door.seats[i]
		}
	}
	return nil
}

func (e exit) String() string {
	if e.socket != "" {
		return e.socket
	}
	return "localhost:" + strconv.Itoa(e.port)
}

// sharing lets guests that have one loopback, as in a container, listen for the same port.
// Whichever gets a connection passes it to the same place.
var sharing = net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
	var err error
	failure := socket.Control(func(fd uintptr) { err = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1) })
	return errors.Join(failure, err)
}}

func (e exit) listen() ([]net.Listener, error) {
	if e.socket != "" {
		return listenAtPath(e.socket)
	}
	port := strconv.Itoa(e.port)
	four, err := sharing.Listen(context.Background(), "tcp4", "127.0.0.1:"+port)
	if err != nil {
		return nil, err
	}
	if six, err := sharing.Listen(context.Background(), "tcp6", "[::1]:"+port); err == nil {
		return []net.Listener{four, six}, nil
	}
	return []net.Listener{four}, nil
}

// listenAtPath leaves alone a socket that is already there: it lies in a folder that
// is shared with the host, and is the real one.
func listenAtPath(path string) ([]net.Listener, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		return nil, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	l, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return []net.Listener{l}, nil
}

// passOut sends each connection to an exit, through whichever seat is given then.
func passOut(l net.Listener, e exit, through func() *seat) {
	for {
		conn, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of file descriptors, for now
			time.Sleep(50 * time.Millisecond)
			continue
		}
		go func() {
			defer conn.Close()
			s := through()
			if s == nil || !s.connected() {
				return
			}
			stream, err := s.mux.Load().OpenStream()
			if err == nil && send(stream, &e) == nil {
				splice(conn, tunnel{stream})
			}
		}()
	}
}
