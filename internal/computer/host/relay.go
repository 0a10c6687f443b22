package host

import (
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// largestPipe is the most that a pipe can hold without privileges.
const largestPipe = 1 << 20

type buffer [32 << 10]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// A relay copies a command's output from its pipe. It cannot just wait for the end
// of the file, because a child in the background holds the pipe open.
type relay struct {
	pipe    *os.File
	to      io.Writer
	flushed chan struct{}
}

func startRelay(pipe *os.File, to io.Writer) *relay {
	if to == nil {
		to = io.Discard
	}
	r := &relay{pipe: pipe, to: to, flushed: make(chan struct{})}
	go r.run()
	return r
}

// finish returns once all that is in the pipe now has been written.
func (r *relay) finish() {
	_ = r.pipe.SetReadDeadline(time.Now()) // fails only if run has already closed the pipe
	<-r.flushed
}

func (r *relay) run() {
	defer r.pipe.Close()
	buf := buffers.Get().(*buffer)
	defer buffers.Put(buf)

	for {
		n, err := r.pipe.Read(buf[:])
		if err == io.EOF {
			close(r.flushed)
			return
		}
		if err != nil {
			break // finish has set the deadline
		}
		r.write(buf[:n])
	}
	_ = r.pipe.SetReadDeadline(time.Time{})
	r.drain(buf[:])
	close(r.flushed)

	// Children that go on printing must neither block nor die of SIGPIPE.
	_, _ = io.Copy(io.Discard, r.pipe)
}

// drain copies what the pipe holds without waiting for more. It is bounded, since
// a child may refill the pipe for ever.
func (r *relay) drain(buf []byte) {
	raw, err := r.pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(fd uintptr) (finished bool) {
		for left := largestPipe; left > 0; {
			n, _ := syscall.Read(int(fd), buf)
			if n <= 0 {
				break
			}
			r.write(buf[:n])
			left -= n
		}
		return true
	})
}

// write ignores errors: a writer that fails must not stall the command.
func (r *relay) write(p []byte) { _, _ = r.to.Write(p) }
