package admin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/setup"
)

// A folder of a million files must not hold a request up.
const (
	maxEntries = 20_000
	maxFolders = 1000
)

// Folder lists the folders in one, which is where the server started if path is "". It takes ~ for the user's home.
func (a *Admin) Folder(path string) (api.Folder, error) {
	dir, err := a.resolve(path)
	if err != nil {
		return api.Folder{}, err
	}
	entries, err := firstEntries(dir)
	if err != nil {
		return api.Folder{}, invalid(fmt.Errorf("%w; choose another folder", err))
	}
	out := api.Folder{Path: dir, Folders: []api.Subfolder{}, More: len(entries) == maxEntries}
	if parent := filepath.Dir(dir); parent != dir {
		out.Parent = parent
	}
	for _, entry := range entries {
		sub := api.Subfolder{Name: entry.Name(), Path: filepath.Join(dir, entry.Name())}
		if strings.HasPrefix(sub.Name, ".") || !utf8.ValidString(sub.Name) || !isFolder(entry, sub.Path) {
			continue
		}
		if len(out.Folders) == maxFolders {
			out.More = true
			break
		}
		_, err := os.Lstat(filepath.Join(sub.Path, ".git"))
		sub.Repository = err == nil
		out.Folders = append(out.Folders, sub)
	}
	return out, nil
}

// resolve finds the folder that a request means.
func (a *Admin) resolve(path string) (string, error) {
	path = cmp.Or(path, a.Dir)
	if home := a.Config.Getenv("HOME"); home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		return "", invalid(fmt.Errorf("%q is not an absolute path; begin it with / or ~", path))
	}
	dir, err := setup.Folder(path)
	if err != nil {
		return "", notFound(fmt.Errorf("there is no folder %s; check its spelling", path))
	}
	return dir, nil
}

func firstEntries(dir string) ([]fs.DirEntry, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(maxEntries)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())), cmp.Compare(a.Name(), b.Name()))
	})
	return entries, err
}

func isFolder(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
