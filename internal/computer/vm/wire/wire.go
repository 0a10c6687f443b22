// Package wire holds the plumbing between a session, a machine's keeper and its resident.
package wire

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/dogged/dogged/internal/computer/guest"
)

const largestMessage = 1 << 20

// Send writes a value as JSON, after its length.
func Send(w io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...))
	}
	return err
}

// Receive reads what Send wrote, and not a byte more.
func Receive(r io.Reader, value any) error {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return err
	}
	if size > largestMessage {
		return fmt.Errorf("a message has %d bytes, and the limit is %d", size, largestMessage)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// Splice copies both ways until either ends, and closes both.
func Splice(a, b io.ReadWriteCloser) {
	ended := make(chan struct{}, 2)
	pour := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from) // the peers learn of a failure from the close
		ended <- struct{}{}
	}
	go pour(a, b)
	go pour(b, a)
	<-ended
	a.Close()
	b.Close()
}

// Pair returns the two ends of a socket: one to use, and one to give to a child.
func Pair() (ours *net.UnixConn, theirs *os.File, err error) {
	file, theirs, err := guest.SocketPair()
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return conn.(*net.UnixConn), theirs, nil
}

// Dial connects to a socket in a folder whose path may be too long for an address.
func Dial(dir, name string) (net.Conn, error) {
	const longestAddress = 103
	if len(dir)+1+len(name) > longestAddress {
		short, err := os.MkdirTemp("/tmp", "dogged-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(short)
		if err := os.Symlink(dir, filepath.Join(short, "vm")); err != nil {
			return nil, err
		}
		dir = filepath.Join(short, "vm")
	}
	return net.Dial("unix", filepath.Join(dir, name))
}
