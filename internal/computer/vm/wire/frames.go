package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
)

// A Line carries one connection after another over a serial port, which knows none.
// Data goes in frames, and an empty frame ends a connection. Once both ends have
// closed, nothing is in flight, so a snapshot taken then can meet a new peer.
type Line struct {
	in  *bufio.Reader
	out io.Writer
}

// NewLine takes over a port.
func NewLine(port io.ReadWriter) *Line { return &Line{bufio.NewReaderSize(port, 64<<10), port} }

// Next returns the next connection. The one before must have been closed. Close waits
// until the other end has closed too.
func (l *Line) Next() io.ReadWriteCloser {
	c := &framed{Line: l}
	c.close = sync.OnceValue(c.hangUp)
	return c
}

type framed struct {
	*Line
	close func() error

	reading sync.Mutex
	left    uint32 // of the current frame
	ended   bool

	writing sync.Mutex
	closed  bool
}

func (c *framed) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.left == 0 && !c.ended {
		if err := binary.Read(c.in, binary.BigEndian, &c.left); err != nil {
			return 0, unexpected(err)
		}
		c.ended = c.left == 0
	}
	if c.ended {
		return 0, io.EOF
	}
	n, err := c.in.Read(p[:min(len(p), int(c.left))])
	c.left -= uint32(n)
	return n, unexpected(err)
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (c *framed) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if err := c.frame(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (c *framed) frame(p []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.closed {
		return net.ErrClosed
	}
	c.closed = len(p) == 0
	_, err := c.out.Write(append(binary.BigEndian.AppendUint32(make([]byte, 0, 4+len(p)), uint32(len(p))), p...))
	return err
}

func (c *framed) Close() error { return c.close() }

func (c *framed) hangUp() error {
	sent := make(chan error, 1)
	go func() { sent <- c.frame(nil) }() // the peer may be unable to read until it has written
	if _, err := io.Copy(io.Discard, c); err != nil {
		return err
	}
	return <-sent
}
