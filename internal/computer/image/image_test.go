package image

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSourcesFollowThisMachinesApt(t *testing.T) {
	for targets, want := range map[string][]string{
		"":                                  nil,
		"Ubuntu http://u.example/ubuntu/\n": nil,
		"Vendor https://v.example/\nDebian http://a.example/debian/\nDebian http://b.example/\nDebian-Security http://a.example/security/\n": {
			"deb http://a.example/debian/ bookworm main", "deb http://a.example/security/ bookworm-security main",
		},
		"Debian cdrom://[disc]/\nDebian http://b.example/\n": {"deb http://b.example/ bookworm main"},
	} {
		if diff := cmp.Diff(want, sourcesLike(targets)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", targets, diff)
		}
	}
}

func TestBadRecipes(t *testing.T) {
	for want, recipe := range map[string]Recipe{
		"not the name":    {Packages: []string{"git", "./local.deb"}},
		"not a URL":       {Mirror: "deb.example"},
		"me:xxxxx@m.exam": {Mirror: "https://me:secret@m.example/"},
	} {
		if err := recipe.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", recipe, err, want)
		}
	}
}

func TestAFailedBuildChangesNothing(t *testing.T) {
	programs := t.TempDir()
	for _, name := range []string{"mmdebstrap", "fakeroot"} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\necho half >root.tar; exit 1"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", programs)
	for name, want := range map[string]string{tarFile: "was not built", "thesis.txt": "no part of an image"} {
		dir := filepath.Join(t.TempDir(), "image")
		if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o644)); err != nil {
			t.Fatal(err)
		}
		_, err := Build(t.Context(), dir, Recipe{}, io.Discard)
		kept, _ := os.ReadFile(filepath.Join(dir, name))
		beside, _ := os.ReadDir(filepath.Dir(dir))
		if err == nil || !strings.Contains(err.Error(), want) || string(kept) != "old" || len(beside) != 1 {
			t.Errorf("with %s: %v; it holds %q, and the folder above %v", name, err, kept, beside)
		}
	}
}

func TestAKernelThatIsCutShortIsRefused(t *testing.T) {
	header := make([]byte, 0x260)
	copy(header[0x202:], "HdrS")
	header[0x24d] = 0xff
	for _, packed := range [][]byte{nil, make([]byte, 4096), header} {
		if _, err := unpack(packed); err == nil {
			t.Errorf("%d bytes were taken for a kernel", len(packed))
		}
	}
}
