package skill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/output"
)

// The bounds of the files that come with one skill.
const (
	maxBundled      = 2000
	maxBundledBytes = 64 << 20
)

// Bundled names the files beside a skill's SKILL.md, relative to its folder. Links to
// folders are left out. After an error it gives those that it has found.
func (l *Library) Bundled(s Skill) (names []string, err error) {
	root, err := os.OpenRoot(l.boundOf(s))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	dir, err := filepath.Rel(root.Name(), s.Dir())
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(impatient{root}, dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		if entry.IsDir() && isClutter(entry.Name()) {
			return fs.SkipDir
		}
		name, _ := filepath.Rel(dir, path) // which is below it
		if info, err := root.Stat(path); err == nil && info.Mode().IsRegular() && name != filepath.Base(s.Path) && !isClutter(entry.Name()) {
			if len(names) == maxBundled {
				return fmt.Errorf("it has over %d files", maxBundled)
			}
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// impatient waits on no pipe that a command has put in a folder's place.
type impatient struct{ root *os.Root }

func (i impatient) Open(name string) (fs.File, error) {
	return i.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Copy puts some of a skill's files in a folder of a computer, each as executable as it is here.
func (l *Library) Copy(ctx context.Context, s Skill, names []string, to computer.Files, dir string) error {
	left := int64(maxBundledBytes)
	for _, name := range names {
		info, err := os.Stat(filepath.Join(s.Dir(), name))
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		}
		if left -= info.Size(); left < 0 {
			return fmt.Errorf("its files take over %s", output.Bytes(maxBundledBytes))
		}
		data, err := l.readFile(s, name, maxBundledBytes)
		if err == nil {
			err = to.WriteFile(filepath.Join(dir, name), bytes.NewReader(data), info.Mode().Perm()|0o600)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
