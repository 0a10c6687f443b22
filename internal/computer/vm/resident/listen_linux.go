package resident

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/vm/monitor"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// listen serves one keeper after another: on the serial port if the machine has one, or else by vsock.
func listen(serve func(io.ReadWriteCloser) error) error {
	if devices, _ := filepath.Glob("/sys/bus/virtio/drivers/virtio_console/virtio*"); len(devices) == 0 {
		return listenVsock(serve)
	}
	port, err := openPort()
	if err != nil {
		return err
	}
	// A keeper that dies hangs the port up. That ends this loop, and so the machine.
	for line := wire.NewLine(port); err == nil; {
		err = serve(line.Next())
	}
	return err
}

// openPort waits for the port to appear, and then for its other end, without which it reads as ended.
func openPort() (*os.File, error) {
	for ; ; time.Sleep(2 * time.Millisecond) {
		names, _ := filepath.Glob("/dev/vport*p1") // the pattern is sound
		if len(names) == 0 {
			continue
		}
		fd, err := unix.Open(names[0], unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if errors.Is(err, unix.ENXIO) {
			continue
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: names[0], Err: err}
		}
		for state := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}; state[0].Revents&unix.POLLIN == 0; {
			time.Sleep(2 * time.Millisecond)
			_, _ = unix.Poll(state, 0) // if interrupted, it is asked again
		}
		return os.NewFile(uintptr(fd), names[0]), nil
	}
}

func listenVsock(serve func(io.ReadWriteCloser) error) error {
	listener, err := unix.Socket(unix.AF_VSOCK, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		err = errors.Join(unix.Bind(listener, &unix.SockaddrVM{CID: unix.VMADDR_CID_ANY, Port: monitor.VsockPort}), unix.Listen(listener, 4))
	}
	for err == nil || errors.Is(err, unix.EINTR) || errors.Is(err, unix.ECONNABORTED) {
		var fd int
		// A snapshot ends the connections, and spares the listener.
		if fd, _, err = unix.Accept4(listener, unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK); err == nil {
			go serve(os.NewFile(uintptr(fd), "vsock")) //nolint:errcheck // the next keeper has a link of its own
		}
	}
	return os.NewSyscallError("vsock", err)
}
