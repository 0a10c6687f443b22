package mirror

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net"
	"time"
)

const (
	longestText = 64 << 10 // a path, a message or a chunk of a file
	mostPaths   = 2_000_000
	patience    = 2 * time.Minute
)

var errGarbled = errors.New("the machine's answer is garbled")

// A wire carries numbers and texts. After its first error it writes nothing and reads zeros.
type wire struct {
	conn net.Conn
	in   *bufio.Reader
	out  *bufio.Writer
	err  error
}

func newWire(conn net.Conn) *wire {
	return &wire{conn: conn, in: bufio.NewReaderSize(conn, longestText), out: bufio.NewWriterSize(conn, longestText)}
}

func (w *wire) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// progress gives the other side more time.
func (w *wire) progress() { w.fail(w.conn.SetDeadline(time.Now().Add(patience))) }

func (w *wire) flush() {
	w.progress()
	w.fail(w.out.Flush())
}

func (w *wire) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
}

func (w *wire) putNumber(n int64) { w.write(binary.AppendVarint(w.out.AvailableBuffer(), n)) }

func (w *wire) number() (n int64) {
	if w.err == nil {
		n, w.err = binary.ReadVarint(w.in)
	}
	return n
}

// count reads a number from 0 to most.
func (w *wire) count(most int) int {
	n := w.number()
	if n < 0 || n > int64(most) {
		w.fail(errGarbled)
	}
	if w.err != nil {
		return 0
	}
	return int(n)
}

func (w *wire) putText(text string) {
	text = text[:min(len(text), longestText)]
	w.putNumber(int64(len(text)))
	w.write([]byte(text))
}

func (w *wire) text() string {
	data := make([]byte, w.count(longestText))
	_, err := io.ReadFull(w.in, data)
	if w.fail(err); w.err != nil {
		return ""
	}
	return string(data)
}

func (w *wire) putFault(err error) {
	if err == nil {
		w.putText("")
		return
	}
	w.putText(err.Error())
}

// fault reads what went wrong with one path, or returns what is wrong with the wire.
func (w *wire) fault() error {
	if text := w.text(); text != "" {
		return errors.New(text)
	}
	return w.err
}

func (w *wire) putStamp(s stamp) {
	for _, n := range []int64{int64(s.Kind), int64(s.Perm), s.Size, s.Mtime, s.Ctime, int64(s.Inode)} {
		w.putNumber(n)
	}
}

func (w *wire) stamp() stamp {
	s := stamp{
		Kind: kind(w.count(int(link))), Perm: fs.FileMode(w.count(int(fs.ModePerm))),
		Size: w.number(), Mtime: w.number(), Ctime: w.number(), Inode: uint64(w.number()),
	}
	if s.Kind == nothing {
		return stamp{}
	}
	return s
}

// end follows the last Write of some content, or takes its place.
func (w *wire) end(fault error) {
	w.putText("")
	w.putFault(fault)
}

// Write sends a part of some content.
func (w *wire) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		chunk := rest[:min(len(rest), longestText)]
		w.progress()
		w.putNumber(int64(len(chunk)))
		w.write(chunk)
		rest = rest[len(chunk):]
	}
	return len(data), w.err
}

// A body is content that is arriving. It must be read to its end.
type body struct {
	wire *wire
	room int64 // what its stamp still allows
	left int   // of the current chunk
	err  error
}

func (b *body) Read(p []byte) (int, error) {
	if b.err == nil && b.left == 0 {
		b.wire.progress()
		b.left = b.wire.count(int(min(longestText, b.room)))
		if b.room -= int64(b.left); b.left == 0 {
			if b.err = b.wire.fault(); b.err == nil {
				b.err = io.EOF
			}
		}
	}
	if b.err != nil {
		return 0, b.err
	}
	n, err := io.ReadFull(b.wire.in, p[:min(len(p), b.left)])
	if b.left -= n; err != nil {
		b.wire.fail(io.ErrUnexpectedEOF)
		b.err = b.wire.err
	}
	return n, b.err
}
