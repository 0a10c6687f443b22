package vm

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/vm/mirror"
)

// Dir implements computer.Files.
func (c *machine) Dir() string { return c.spec.Dir }

// read uses the host's copy of the workspace, which is quick and needs no machine. Other paths are the machine's.
func read[T any](c *machine, name string, followLast bool, here func(place) (T, error), there func(computer.Files, string) (T, error)) (T, error) {
	var none T
	c.mu.Lock()
	a, stale := c.awake, time.Now().After(c.stale)
	c.mu.Unlock()
	if a != nil && stale {
		_ = c.sync(a) // for what processes did in the background; without it, the host's copy is all there is
	}
	p, err := c.locate(name, followLast)
	if err != nil {
		return none, err
	}
	if p.root != "" {
		return here(p)
	}
	if a, err = c.ready(c.life); err != nil {
		return none, err
	}
	return there(a.guest, name)
}

func (p place) lstat() (fs.FileInfo, error) { return in(p, (*os.Root).Lstat) }

// Stat implements computer.Files.
func (c *machine) Stat(name string) (fs.FileInfo, error) {
	return read(c, name, true, place.lstat, computer.Files.Stat)
}

// Lstat implements computer.Files.
func (c *machine) Lstat(name string) (fs.FileInfo, error) {
	return read(c, name, false, place.lstat, computer.Files.Lstat)
}

// ReadLink implements computer.Files.
func (c *machine) ReadLink(name string) (string, error) {
	return read(c, name, false, func(p place) (string, error) { return in(p, (*os.Root).Readlink) }, computer.Files.ReadLink)
}

// Open implements computer.Files.
func (c *machine) Open(name string) (fs.File, error) {
	return read(c, name, true, func(p place) (fs.File, error) {
		switch info, err := p.lstat(); {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.EISDIR}
		case !info.Mode().IsRegular():
			return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
		}
		file, err := p.open()
		if err != nil {
			return nil, err
		}
		return file, nil
	}, computer.Files.Open)
}

// ReadDir implements computer.Files.
func (c *machine) ReadDir(name string) ([]fs.DirEntry, error) {
	return read(c, name, true, func(p place) (entries []fs.DirEntry, err error) {
		if _, err := p.lstat(); err != nil {
			return nil, err
		}
		dir, err := p.open()
		if err != nil {
			return nil, err
		}
		defer dir.Close()
		infos, err := dir.Readdir(-1)
		for _, info := range infos {
			if !c.hides(path.Join(p.path(), info.Name())) {
				entries = append(entries, fs.FileInfoToDirEntry(info))
			}
		}
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		return entries, err
	}, computer.Files.ReadDir)
}

// change is made in the machine, and reaches the host as a command's does. What would not is refused.
func (c *machine) change(op, name string, followLast bool, do func(computer.Files) error) error {
	a, err := c.ready(c.life)
	if err != nil {
		return err
	}
	p, err := c.locate(name, followLast)
	if err != nil {
		return err
	}
	shared := func(dir string) bool { return computer.Within(path.Clean(name), dir) }
	if p.root == "" && slices.ContainsFunc(c.spec.Share, shared) ||
		p.root != "" && (p.hidden || c.spec.ReadOnly || mirror.Rules{Protect: c.terms().Protect}.Forbids(p.name)) {
		return &fs.PathError{Op: op, Path: name, Err: syscall.EROFS}
	}
	if err := do(a.guest); err != nil {
		return err
	}
	if err := c.sync(a); err != nil {
		return err
	}
	if p.root != "" {
		p.flush()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.notes, func(note mirror.Note) bool { return note.Path == p.name }); i >= 0 {
		defer func() { c.notes = slices.Delete(c.notes, i, i+1) }()
		return fmt.Errorf("%s %s", name, c.notes[i].Text)
	}
	return nil
}

// WriteFile implements computer.Files.
func (c *machine) WriteFile(name string, content io.Reader, perm fs.FileMode) error {
	return c.change("write", name, true, func(f computer.Files) error { return f.WriteFile(name, content, perm) })
}

// Symlink implements computer.Files.
func (c *machine) Symlink(target, name string) error {
	return c.change("symlink", name, false, func(f computer.Files) error { return f.Symlink(target, name) })
}

// Remove implements computer.Files.
func (c *machine) Remove(name string) error {
	return c.change("remove", name, false, func(f computer.Files) error { return f.Remove(name) })
}
