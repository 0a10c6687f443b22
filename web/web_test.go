package web_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/web"
)

// roots, and the way that they are hashed, are those of scripts/stamp.mjs.
var roots = []string{"index.html", "package-lock.json", "public", "src", "tsconfig.json", "vite.config.ts"}

// types leaves nothing in a build.
const types = "src/api/types.gen.ts"

func TestTheCommittedBuildIsOfTheseSources(t *testing.T) {
	hash := sha256.New()
	for _, path := range sources(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(hash, "%s\x00%s\x00", path, strings.ReplaceAll(string(data), "\r\n", "\n"))
	}
	stamp, err := fs.ReadFile(web.Page(), "sources.sha256")
	if want := fmt.Sprintf("%x", hash.Sum(nil)); err != nil || strings.TrimSpace(string(stamp)) != want {
		t.Errorf("web/dist is stale: run `npm ci && npm run build` in web/, and commit it (built from %q, want %s; %v)", stamp, want, err)
	}
}

func sources(t *testing.T) (paths []string) {
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
				return filepath.SkipDir
			case !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() && path != types:
				paths = append(paths, path)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(paths)
	return paths
}
