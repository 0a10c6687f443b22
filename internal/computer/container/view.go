package container

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
)

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return computer.Within(path, dir) })
}

// A view says what of the host is seen. The nearest listed folder decides.
type view struct{ shown, hidden []string }

func (v view) shows(path string) bool {
	for ; path != filepath.Dir(path) && !slices.Contains(v.hidden, path); path = filepath.Dir(path) {
		if slices.Contains(v.shown, path) {
			return true
		}
	}
	return false
}

// covered lists what is hidden and would otherwise be seen.
func (v view) covered() []string {
	return slices.DeleteFunc(slices.Clone(v.hidden), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil || !v.shows(filepath.Dir(path))
	})
}

// cover makes an empty stand-in for a path, with places to mount what is shown below it.
func (v view) cover(state, path string) (string, error) {
	cover := filepath.Join(state, folder, "covers", fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))))
	for _, original := range append([]string{path}, v.shown...) {
		if below, ok := strings.CutPrefix(original, path); ok && computer.Within(original, path) {
			if err := makeBlank(cover+below, original); err != nil {
				return "", err
			}
		}
	}
	return cover, nil
}

// makeBlank makes an empty file or folder, whichever the original is.
func makeBlank(name, original string) error {
	if info, err := os.Stat(original); err == nil && info.IsDir() {
		return os.MkdirAll(name, 0o755)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, nil, 0o644)
}
