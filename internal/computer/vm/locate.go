package vm

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/vm/keeper"
	"github.com/dogged/dogged/internal/computer/vm/mirror"
)

// A place is a path of the workspace, with no link on the way to it. The zero place
// stands for everything else, which only the machine knows.
type place struct {
	root, name string
	hidden     bool
}

// locate follows a name for as long as it stays in the workspace, or on the way there.
func (c *machine) locate(name string, followLast bool) (place, error) {
	const longestChain = 40
	dir, at, links := c.spec.Dir, c.spec.Dir, 0
	if path.IsAbs(name) {
		at = "/"
	}
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		next := path.Join(at, rest[0])
		if rest = rest[1:]; !computer.Within(next, dir) && !computer.Within(dir, next) {
			return place{}, nil
		}
		if c.hides(next) {
			return place{root: dir, name: strings.TrimPrefix(next, dir+"/"), hidden: true}, nil
		}
		target, err := os.Readlink(next)
		if err != nil || computer.Within(dir, next) || len(rest) == 0 && !followLast {
			at = next
			continue
		}
		if links++; links > longestChain {
			return place{}, &fs.PathError{Op: "open", Path: name, Err: syscall.ELOOP}
		}
		if rest = append(strings.Split(target, "/"), rest...); path.IsAbs(target) {
			at = "/"
		}
	}
	if !computer.Within(at, dir) {
		return place{}, nil
	}
	return place{root: dir, name: path.Clean("." + strings.TrimPrefix(at, dir))}, nil
}

func (c *machine) hides(absolute string) bool {
	name, inside := strings.CutPrefix(absolute, c.spec.Dir+"/")
	return inside && mirror.Rules{Hide: keeper.Inside(c.spec.Dir, c.spec.Hide)}.Hides(name)
}

func (p place) path() string { return path.Join(p.root, p.name) }

// in runs an operation that cannot leave the workspace, whatever has changed since the place was located.
func in[T any](p place, do func(*os.Root, string) (T, error)) (result T, err error) {
	if p.hidden {
		return result, &fs.PathError{Op: "open", Path: p.path(), Err: syscall.ENOENT}
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return result, err
	}
	defer root.Close()
	return do(root, p.name)
}

// open follows no link at all, since a new one could lead to something hidden.
func (p place) open() (*os.File, error) {
	const flags = unix.O_RDONLY | unix.O_NONBLOCK | unix.O_NOFOLLOW | unix.O_CLOEXEC
	fd, err := unix.Open(p.root+"/.", flags, 0)
	for part := range strings.SplitSeq(p.name, "/") {
		if err == nil {
			above := fd
			fd, err = unix.Openat(above, part, flags, 0)
			unix.Close(above)
		}
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: p.path(), Err: err}
	}
	return os.NewFile(uintptr(fd), p.path()), nil
}

// flush makes a change durable, on the file systems that support it.
func (p place) flush() {
	for _, name := range []string{p.name, path.Dir(p.name)} {
		if file, err := (place{root: p.root, name: name}).open(); err == nil {
			_ = file.Sync()
			file.Close()
		}
	}
}
