package mirror

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
	"time"
)

// A stamp tells the states of one path on one side apart. The zero stamp is nothing,
// or something that is not mirrored, such as a socket.
type stamp struct {
	Kind               kind
	Perm               fs.FileMode
	Size, Mtime, Ctime int64
	Inode              uint64
}

type kind uint8

const (
	nothing kind = iota
	folder
	file
	link
	unknown // matches no real stamp, so whatever is there counts as changed
)

func stampOf(info fs.FileInfo) stamp {
	if info == nil {
		return stamp{}
	}
	s := stamp{Perm: info.Mode().Perm()}
	switch info.Mode().Type() {
	case fs.ModeDir:
		s.Kind = folder
		return s // its entries have their own
	case fs.ModeSymlink:
		s.Kind = link
	case 0:
		s.Kind = file
	default:
		return stamp{}
	}
	stat := info.Sys().(*syscall.Stat_t)
	s.Size, s.Mtime, s.Ctime, s.Inode = info.Size(), info.ModTime().UnixNano(), changeTime(stat), stat.Ino
	return s
}

func (s stamp) hasContent() bool { return s.Kind == file || s.Kind == link }

// settle waits until a further write would get another change time, so that what is
// read afterwards cannot be outdated unnoticed.
func (s stamp) settle() {
	const clockTick = 10 * time.Millisecond
	if age := time.Since(time.Unix(0, s.Ctime)); age > -clockTick {
		time.Sleep(clockTick - age)
	}
}

// A listing holds stamps by slash-separated path.
type listing map[string]stamp

// A scanner adds folders to a listing.
type scanner struct {
	found listing
	skip  func(path string) bool
	enter func(path string) // called before a folder is read
}

func (s scanner) scan(root *os.Root, dir string) error {
	s.enter(dir)
	f, err := root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	infos, err := f.Readdir(-1)
	f.Close()
	if err != nil {
		return err
	}
	for _, info := range infos {
		name, now := path.Join(dir, info.Name()), stampOf(info)
		if now.Kind == nothing || s.skip(name) {
			continue
		}
		s.found[name] = now
		if now.Kind != folder {
			continue
		}
		// The guest is root, so only the host meets folders that it may not read.
		if err := s.scan(root, name); err != nil && !isGone(err) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
