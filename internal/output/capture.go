// Package output keeps what a command prints, and cuts it down for a model.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	// remembered is how much of each end of the output stays in memory.
	remembered = 128 << 10
	// LargestFile bounds a Capture's file. Longer output loses its middle.
	LargestFile = 16 << 20
	// streamed is how much goes straight to the file. The rest is for the tail.
	streamed = LargestFile - 2*remembered
)

// Capture receives a command's output in constant memory. It creates its file only
// when an excerpt cannot show everything. It is safe for concurrent use.
type Capture struct {
	path string

	mu         sync.Mutex
	head, tail []byte // tail starts after head, and ends with the last byte written
	size       int64
	newlines   int
	saved      bool     // the file has been created
	file       *os.File // nil until then, and after Close
	closed     bool
	err        error // why the file is missing or incomplete
}

// NewCapture returns a Capture whose file, if it needs one, is path.
func NewCapture(path string) *Capture { return &Capture{path: path} }

// Write never fails: a full disk must not break the command. Excerpt mentions it.
func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return len(p), nil
	}
	if c.size+int64(len(p)) > 2*remembered {
		c.create()
	}
	if c.size < streamed {
		c.writeAt(p[:min(int64(len(p)), streamed-c.size)], c.size)
	}
	c.remember(p)
	return len(p), nil
}

func (c *Capture) remember(p []byte) {
	c.size += int64(len(p))
	c.newlines += bytes.Count(p, []byte{'\n'})

	n := min(len(p), remembered-len(c.head))
	c.head, p = append(c.head, p[:n]...), p[n:]
	if len(p) >= remembered {
		c.tail, p = c.tail[:0], p[len(p)-remembered:]
	} else if len(c.tail)+len(p) > 2*remembered {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-remembered:]...)
	}
	c.tail = append(c.tail, p...)
}

// lastBytes depends only on the output, not on how it was split into writes.
func (c *Capture) lastBytes() []byte { return c.tail[max(0, len(c.tail)-remembered):] }

// Size is how many bytes have been written.
func (c *Capture) Size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}

// Saved reports whether the file holds the output, as it does once something has
// been left out of an excerpt.
func (c *Capture) Saved() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.saved && c.err == nil
}

// Save creates the file even if it is not needed, and brings it up to date.
func (c *Capture) Save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.save()
	return c.err
}

// Close completes the file, if there is one. The other methods still work afterwards.
func (c *Capture) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.saved {
		c.save()
	}
	return c.err
}

func (c *Capture) save() {
	c.create()
	if c.file == nil {
		return
	}
	if c.size > streamed {
		c.writeTail()
	}
	if c.closed {
		c.fail(c.file.Close())
		c.file = nil
	}
}

// create is called before memory has lost anything, and starts the file from it.
func (c *Capture) create() {
	if c.saved {
		return
	}
	c.saved = true
	c.fail(os.MkdirAll(filepath.Dir(c.path), 0o700))
	if c.err == nil {
		c.file, c.err = os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	c.writeAt(c.head, 0)
	c.writeAt(c.tail, int64(len(c.head)))
}

// writeTail replaces whatever follows the streamed part of the file.
func (c *Capture) writeTail() {
	tail := c.lastBytes()
	if lost := c.size - streamed - int64(len(tail)); lost > 0 {
		tail = slices.Concat(fmt.Appendf(nil, "\n[%s not kept]\n", Bytes(lost)), tail)
	} else {
		tail = tail[-lost:]
	}
	c.writeAt(tail, streamed)
	c.fail(c.file.Truncate(streamed + int64(len(tail))))
}

func (c *Capture) writeAt(p []byte, offset int64) {
	if c.file != nil && c.err == nil {
		_, c.err = c.file.WriteAt(p, offset)
	}
}

func (c *Capture) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Excerpt returns the cleaned output, or its head and tail, in at most room bytes
// of valid UTF-8. The same output always gives the same excerpt.
func (c *Capture) Excerpt(room int) string {
	c.mu.Lock()
	defer c.mu.Unlock()

	whole := c.size <= 2*remembered
	head, tail := string(c.head), string(c.lastBytes())
	if whole {
		head += tail
		tail = head
	}
	binary := isBinary(head) && isBinary(tail)
	if whole && !binary {
		if head = Clean(head); len(head) <= room {
			return head
		}
	}

	c.save()
	warning := c.warning()
	room -= len(warning)
	switch {
	case binary:
		return Clip(describeBinary(c.size, tail), room) + warning
	case whole:
		return Clip(head, room) + warning
	default:
		return ends{Clean(head), Clean(tail), c.size, c.newlines}.within(room) + warning
	}
}

func (c *Capture) warning() string {
	if c.err == nil {
		return ""
	}
	reason := c.err
	if withPath, ok := errors.AsType[*fs.PathError](reason); ok {
		reason = withPath.Err
	}
	return fmt.Sprintf("\n[the full output could not be saved: %v]", reason)
}

// describeBinary keeps any text at the end, which is where an error message would be.
func describeBinary(size int64, tail string) string {
	const shortestMessage = 16
	description := fmt.Sprintf("[%s of binary output not shown]", Bytes(size))
	_, message, _ := strings.Cut(tail[strings.LastIndexFunc(tail, isGarbage)+1:], "\n")
	if len(message) < shortestMessage {
		return description
	}
	return description + "\n" + Clean(message)
}
