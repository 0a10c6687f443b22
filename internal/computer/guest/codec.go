package guest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const (
	// chunkSize is how much of a file, or of a command's output, one message carries.
	chunkSize = 128 << 10
	// largestReply bounds what a guest can make the outer half hold.
	largestReply = 1 << 20
	// largestRequest leaves room for a long script.
	largestRequest = 64 << 20
)

var errGarbled = errors.New("a message between Dogged and its computer is garbled")

// A message lists its fields once, for both encoding and decoding. JSON would change
// names and scripts that are not UTF-8, and gob is not safe with hostile input.
type message interface{ fields(c *codec) }

// A codec appends fields to buf, or takes them from it.
type codec struct {
	buf      []byte
	decoding bool
	garbled  bool
}

func number[N ~int | ~int64 | ~uint32 | ~uint64](c *codec, n *N) {
	if !c.decoding {
		c.buf = binary.AppendVarint(c.buf, int64(*n))
		return
	}
	value, size := binary.Varint(c.buf)
	if size <= 0 {
		c.garbled = true
		return
	}
	*n, c.buf = N(value), c.buf[size:]
}

func flag(c *codec, b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if number(c, &n); c.decoding {
		*b = n != 0
	}
}

// length codes a count of things that each take at least a byte.
func length(c *codec, n int) int {
	if number(c, &n); c.decoding && (c.garbled || n < 0 || n > len(c.buf)) {
		c.garbled = true
		return 0
	}
	return n
}

func text[T ~string | ~[]byte](c *codec, t *T) {
	if n := length(c, len(*t)); c.decoding {
		*t, c.buf = T(c.buf[:n]), c.buf[n:]
	} else {
		c.buf = append(c.buf, *t...)
	}
}

func list[T any](c *codec, items *[]T, code func(*codec, *T)) {
	n := length(c, len(*items))
	for i := 0; i < n && !c.garbled; i++ {
		if c.decoding {
			*items = append(*items, *new(T))
		}
		code(c, &(*items)[i])
	}
}

// send writes a message after its length.
func send(w io.Writer, m message) error {
	c := codec{buf: make([]byte, 4, 256)}
	m.fields(&c)
	binary.BigEndian.PutUint32(c.buf, uint32(len(c.buf)-4))
	_, err := w.Write(c.buf)
	return err
}

// receive fills m, which must be empty, with a message of at most limit bytes.
func receive(r io.Reader, m message, limit uint32) error {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(header[:])
	if size > limit {
		return fmt.Errorf("%w: it has %d bytes, and the limit is %d", errGarbled, size, limit)
	}
	c := codec{buf: make([]byte, size), decoding: true}
	if _, err := io.ReadFull(r, c.buf); err != nil {
		return err
	}
	if m.fields(&c); c.garbled || len(c.buf) > 0 {
		return errGarbled
	}
	return nil
}
