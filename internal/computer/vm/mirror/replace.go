package mirror

import (
	"crypto/rand"
	"errors"
	"io"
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
	base, draft := path.Base(name), ".dogged-"+rand.Text()+".tmp"
	if next.hasContent() {
		defer dir.Remove(draft) //nolint:errcheck // it is gone if all went well
		if err := create(dir, draft, next, content); err != nil {
			return err
		}
	}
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
		if err := create(dir, base, next, nil); err != nil {
			return err
		}
	}
	return dir.Chmod(base, next.Perm|0o700) // or its entries could not follow
}

func create(dir *os.Root, name string, s stamp, content io.Reader) (err error) {
	switch s.Kind {
	case folder:
		err = dir.Mkdir(name, 0o700)
	case link:
		var target []byte
		if target, err = io.ReadAll(io.LimitReader(content, longestText)); err == nil {
			err = dir.Symlink(string(target), name)
		}
	default:
		err = createFile(dir, name, s, content)
	}
	if err != nil || os.Geteuid() != 0 {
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

func createFile(dir *os.Root, name string, s stamp, content io.Reader) error {
	f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	if err := errors.Join(err, f.Chmod(s.Perm|0o400), f.Close()); err != nil {
		return err
	}
	return dir.Chtimes(name, time.Time{}, time.Unix(0, s.Mtime)) // build tools compare these
}
