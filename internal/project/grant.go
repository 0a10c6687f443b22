package project

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/computer/egress"
)

// spell gives the one spelling of a grant. A relative path starts at the workspace. If
// nothing is at a path, the error matches fs.ErrNotExist and the spelling still holds.
func (p Project) spell(text string) (string, error) {
	g, err := egress.ParseGrant(p.anchor(text))
	return g.String(), err
}

func (p Project) anchor(text string) string {
	path := strings.TrimPrefix(strings.TrimSpace(text), "unix:")
	first, _, _ := strings.Cut(path, "/")
	if first == "." || first == ".." {
		return filepath.Join(p.dir, path)
	}
	return text
}

// spellOwn is spell for a repository's file, which is read again for every session. So
// a path may be missing, and a link in the workspace is not followed: a command could
// have made it since the file was trusted.
func (p Project) spellOwn(text string) (string, error) {
	path := filepath.Clean(strings.TrimPrefix(p.anchor(text), "unix:"))
	if strings.HasPrefix(path+"/", p.dir+"/") {
		return path, nil
	}
	spelled, err := p.spell(text)
	if errors.Is(err, fs.ErrNotExist) {
		return spelled, nil
	}
	return spelled, err
}
