package mirror

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
	"time"
)

// replace changes a path, whole or not at all, unless it is no longer old.
func (t *tree) replace(name string, old, next stamp, content io.Reader) error {
	dir, err := t.parent(name, next.Kind != nothing)
	if next.Kind == nothing && isGone(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if !next.hasContent() {
		return t.commit(dir, name, "", old, next)
	}
	if t.hasty && old.Kind == nothing {
		if err = t.create(dir, path.Base(name), next, content); errors.Is(err, fs.ErrExist) {
			return errMoved
		}
		return err
	}
	draft := ".dogged-" + rand.Text() + ".tmp"
	if err := t.create(dir, draft, next, content); err != nil {
		return err
	}
	if err = t.commit(dir, name, draft, old, next); err != nil {
		_ = dir.Remove(draft) // the first error says more
	}
	return err
}

func (t *tree) commit(dir *os.Root, name, draft string, old, next stamp) error {
	base := path.Base(name)
	switch info, err := t.lstat(name); {
	case err != nil:
		return err
	case stampOf(info) != old:
		return errMoved
	case info != nil && old.Kind == nothing:
		return errors.New("a socket, pipe or device is in its place")
	}
	if old.Kind != nothing && old.Kind != next.Kind {
		if err := dir.Remove(base); err != nil {
			return err
		}
	}
	switch {
	case next.hasContent():
		return dir.Rename(draft, base)
	case next.Kind == nothing:
		return nil
	case old.Kind != folder:
		if err := t.create(dir, base, next, nil); err != nil {
			return err
		}
	}
	return dir.Chmod(base, next.Perm|0o700) // or its entries could not follow
}

func (t *tree) create(dir *os.Root, name string, s stamp, content io.Reader) (err error) {
	switch s.Kind {
	case folder:
		err = dir.Mkdir(name, 0o700)
	case link:
		var target []byte
		if target, err = io.ReadAll(io.LimitReader(content, longestText)); err == nil {
			err = dir.Symlink(string(target), name)
		}
	default:
		err = t.createFile(dir, name, s, content)
	}
	if err != nil || t.hasty || os.Geteuid() != 0 {
		return err
	}
	// What root makes in a person's folder is that person's.
	if info, err := dir.Stat("."); err == nil {
		if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
			_ = dir.Lchown(name, int(owner.Uid), int(owner.Gid)) // some file systems have no owners
		}
	}
	return nil
}

func (t *tree) createFile(dir *os.Root, name string, s stamp, content io.Reader) error {
	f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, 0o600) // the last flag spares system calls
	if err != nil {
		return err
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{f}, content, t.buffer[:]) // a file would bring its own buffer
	if failure := cmp.Or(err, f.Chmod(s.Perm|0o400), f.Close()); failure != nil {
		_ = dir.Remove(name) // the first error says more
		return failure
	}
	return dir.Chtimes(name, time.Time{}, time.Unix(0, s.Mtime)) // build tools compare these
}
