package mirror

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

// largestFile is the size beyond which a file stays on its side.
const largestFile = 2 << 30

var (
	errMoved    = errors.New("it changed meanwhile")
	errTooLarge = fmt.Errorf("it is larger than %d GiB", largestFile>>30)
)

// A tree is one side's folder. It follows no link, not even one that stays inside, so
// a path that passed the rules is the path that is touched.
type tree struct {
	root *os.Root
	// hasty writes new files in place. That suits the guest, where system calls may be
	// slow and what a crash leaves is overruled.
	hasty  bool
	buffer [32 << 10]byte

	lastName string
	last     *os.Root // the folder of the path before, which is often that of the next
}

func (t *tree) forget() {
	if t.last != nil {
		t.last.Close()
	}
	t.last = nil
}

// parent opens the folder that holds name. It is valid until the next call.
func (t *tree) parent(name string, create bool) (*os.Root, error) {
	dir := path.Dir(name)
	if t.last != nil && t.lastName == dir {
		return t.last, nil
	}
	t.forget()
	at, err := t.root.OpenRoot(".")
	for part := range strings.SplitSeq(dir, "/") {
		if err != nil {
			break
		}
		above := at
		at, err = descend(above, part, create)
		above.Close()
	}
	t.last, t.lastName = at, dir
	return at, err
}

func descend(from *os.Root, name string, create bool) (*os.Root, error) {
	info, err := from.Lstat(name)
	if create && errors.Is(err, fs.ErrNotExist) {
		if err = from.Mkdir(name, 0o755); err == nil {
			info, err = from.Lstat(name)
		}
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.ENOTDIR}
	}
	return from.OpenRoot(name)
}

// lstat returns nil for what is not there.
func (t *tree) lstat(name string) (info fs.FileInfo, err error) {
	dir, err := t.parent(name, false)
	if err == nil {
		info, err = dir.Lstat(path.Base(name))
	}
	if isGone(err) {
		return nil, nil
	}
	return info, err
}

func (t *tree) stamp(name string) (stamp, error) {
	info, err := t.lstat(name)
	return stampOf(info), err
}

// read writes the content of a file, or the target of a link.
func (t *tree) read(name string, s stamp, to io.Writer) error {
	dir, err := t.parent(name, false)
	switch {
	case err != nil:
		return err
	case s.Size > largestFile:
		return errTooLarge
	case s.Kind == link:
		target, err := dir.Readlink(path.Base(name))
		if err != nil || int64(len(target)) != s.Size {
			return errMoved
		}
		_, err = io.WriteString(to, target)
		return err
	}
	f, err := dir.OpenFile(path.Base(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	s.settle()
	_, err = io.CopyBuffer(to, io.LimitReader(f, s.Size), t.buffer[:])
	return err
}

// send puts a path on the wire as it is now, and returns the stamp that was sent.
func (t *tree) send(w *wire, name string) stamp {
	now, err := t.stamp(name)
	w.putStamp(now)
	if now.hasContent() {
		err = t.read(name, now, w)
	}
	w.end(err)
	return now
}

// receive takes what send sent and, if it is of the kind wanted, puts it in the place of old.
func (t *tree) receive(w *wire, name string, old stamp, wanted kind) (sent, made stamp, err error) {
	sent = w.stamp()
	content := &body{wire: w, room: min(max(sent.Size, 0), largestFile)}
	defer io.Copy(io.Discard, content) //nolint:errcheck // the wire keeps its error
	if !sent.hasContent() {
		if _, err := io.Copy(io.Discard, content); err != nil {
			return sent, stamp{}, err
		}
	}
	if sent.Kind != wanted {
		return sent, stamp{}, errMoved
	}
	if err = t.replace(name, old, sent, content); err == nil {
		made, err = t.stamp(name)
	}
	return sent, made, err
}
