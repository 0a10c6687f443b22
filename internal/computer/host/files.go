package host

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errIrregular = errors.New("not a regular file")

// files implements computer.Files.
type files struct{ dir string }

func (f files) Dir() string { return f.dir }

// path does not clean the name, so that ".." after a link means what it does in a shell.
func (f files) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return f.dir + "/" + name
}

func (f files) Open(name string) (fs.File, error) {
	// Look first, since merely opening a device can act on it. O_NONBLOCK covers a
	// pipe that takes the file's place in between.
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if err := requireRegular("open", name, info); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func requireRegular(op, name string, info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return &fs.PathError{Op: op, Path: name, Err: syscall.EISDIR}
	default:
		return &fs.PathError{Op: op, Path: name, Err: errIrregular}
	}
}

func (f files) Stat(name string) (fs.FileInfo, error) { return os.Stat(f.path(name)) }

func (f files) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(f.path(name)) }

func (f files) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(f.path(name)) }

func (f files) ReadLink(name string) (string, error) { return os.Readlink(f.path(name)) }

func (f files) Remove(name string) error { return os.Remove(f.path(name)) }

func (f files) Symlink(target, name string) error {
	dir, _ := filepath.Split(f.path(name))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.Symlink(target, f.path(name))
}

func (f files) WriteFile(name string, content io.Reader, perm fs.FileMode) error {
	path, old, err := follow(f.path(name))
	if err != nil {
		return err
	}
	if old != nil {
		if err := requireRegular("write", name, old); err != nil {
			return err
		}
	}
	dir, base := filepath.Split(path)
	if base == "" {
		return &fs.PathError{Op: "write", Path: name, Err: syscall.EISDIR}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, ".dogged-*.tmp")
	if err != nil {
		return err
	}
	keepOwner(draft, old)
	err = errors.Join(fill(draft, content, perm), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		os.Remove(draft.Name())
		return err
	}
	syncFolder(dir)
	return nil
}

// follow returns the path that a chain of links leads to, and what is there, if anything.
func follow(path string) (string, fs.FileInfo, error) {
	const longestChain = 40
	for range longestChain {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return "", nil, &fs.PathError{Op: "write", Path: path, Err: syscall.ELOOP}
}

// keepOwner matters when root works on a person's files. Others may not be allowed it.
func keepOwner(draft *os.File, old fs.FileInfo) {
	if old == nil {
		return
	}
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid))
	}
}

func fill(draft *os.File, content io.Reader, perm fs.FileMode) error {
	if _, err := io.Copy(draft, content); err != nil {
		return err
	}
	if err := draft.Chmod(perm); err != nil {
		return err
	}
	return draft.Sync()
}

// syncFolder makes a rename durable on the file systems that support it.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
