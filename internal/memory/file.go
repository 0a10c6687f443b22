package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/textfile"
)

// file is a page as it was found on the disk. One that is missing has no info.
type file struct {
	info   fs.FileInfo
	data   []byte
	format textfile.Format
	text   string
}

// errOvertaken means that an editor, which takes no lock, has saved the file meanwhile.
var errOvertaken = errors.New("another program keeps changing the page; try again")

func (m *Memory) path(name string) string { return filepath.Join(m.dir, filepath.FromSlash(name)) }

// load follows no link, since one could lead out of the folder, to the facts, or from
// what is shared to what is private.
func (m *Memory) load(name string) (f file, err error) {
	path := m.dir
	for part := range strings.SplitSeq(name, "/") {
		path = filepath.Join(path, part)
		if f.info, err = os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return file{}, nil
		} else if err != nil {
			return file{}, err
		} else if f.info.Mode()&fs.ModeSymlink != 0 {
			return file{}, fmt.Errorf("%s is or goes through a link, which memory does not follow; put a copy there", name)
		}
	}
	if !f.info.Mode().IsRegular() {
		return file{}, fmt.Errorf("%s is not a plain file; use another name", name)
	}
	if f.info.Size() > 4*MaxPage { // which is room for any encoding
		return file{}, tooLarge(name)
	}
	if f.data, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
		return file{}, nil
	} else if err != nil {
		return file{}, err
	}
	if f.text, f.format, err = textfile.Decode(f.data); err != nil {
		return file{}, fmt.Errorf("%s: %w; save it as text, or move it away", name, err)
	}
	f.text, err = m.clean(f.text)
	return f, err
}

func tooLarge(name string) error {
	return fmt.Errorf("%w: a page holds at most %s; split %s into several", ErrInvalid, output.Bytes(MaxPage), name)
}

// save gives a file new text, in the encoding that it had. No text removes it.
func (m *Memory) save(name string, was file, text string) error {
	data, err := was.format.Encode(text)
	if err != nil { // its old encoding lacks a character
		data = []byte(text)
	}
	path := m.path(name)
	if added, grown := bytes.CutPrefix(data, was.data); grown && text != "" {
		err = appendTo(path, added)
	} else if text != "" {
		err = atomicfile.WriteIf(path, data, func() error { return unchanged(path, was) })
	} else if err = unchanged(path, was); err == nil {
		return os.Remove(path)
	}
	if err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, m.now())
}

func unchanged(path string, was file) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(data, was.data) {
		return errOvertaken
	}
	return err
}

// appendTo cannot undo what another program writes at the same moment.
func appendTo(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close(), atomicfile.SyncFolder(filepath.Dir(path)))
}

// stampOf tells versions of a file apart without reading it. It is empty for a file
// so new that a second change could get the same time.
func (m *Memory) stampOf(info fs.FileInfo) string {
	if info == nil || m.now().Sub(info.ModTime()).Abs() < 2*time.Second {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// walk finds the files of the pages in sight.
func (m *Memory) walk() (map[string]fs.FileInfo, error) {
	found := map[string]fs.FileInfo{}
	err := fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name()[0] == '.' || !strings.HasPrefix(name+"/", m.scope)):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasPrefix(name, m.scope) && validName(name):
			if info, err := entry.Info(); err == nil { // otherwise it has just gone
				found[name] = info
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", m.dir, err)
	}
	return found, nil
}
