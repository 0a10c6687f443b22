package walk

import (
	"context"
	"crypto/sha1"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	name = filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func touch(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		write(t, dir, name, "")
	}
}

func open(t *testing.T, dir string) computer.Files {
	t.Helper()
	c, err := host.Open(host.Options{Dir: dir, Session: "walk"})
	must(t, err)
	return c
}

func expect(t *testing.T, c computer.Files, opts Options, want ...string) {
	t.Helper()
	var got []string
	must(t, Files(t.Context(), c, opts, func(path string, _ fs.DirEntry) error {
		got = append(got, path)
		return nil
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files of %s under %q (-want +got):\n%s", c.Dir(), opts.Under, diff)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this test compares with git, which is not installed")
	}
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

func expectAsGit(t *testing.T, dir string) {
	t.Helper()
	out := git(t, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	want := strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
	slices.SortFunc(want, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	expect(t, open(t, dir), Options{}, want...)
}

func trickyRepository(t *testing.T, initFlags ...string) string {
	t.Helper()
	dir := tempDir(t)
	git(t, dir, append([]string{"init"}, initFlags...)...)
	write(t, dir, ".git/info/exclude", "local*\n")
	write(t, dir, ".gitignore", "\uFEFF"+strings.Join([]string{
		"*.log", "!keep.log", "# comment", "/top", "/*.root", "build/", "!build/back", "docs/**", "!docs/keep.md",
		"**/a/b/c", "x/**/y", "[!m]ix", "{p,q}", `\#hash`, `\!bang`, `space\ `, "trail  ", "n[[:digit:]]",
		"broken[", "sub/gen/", "!local-back", "link/", "q?.o",
	}, "\r\n"))
	write(t, dir, "sub/.gitignore", "!again.log\n/own\n")
	touch(t, dir, "a.log", "keep.log", "# comment", "top", "a.root", "build/out", "build/back", "build/deep/tracked",
		"docs/a.md", "docs/keep.md", "docs/in/b.md", "a/a/b/c", "a/b/d", "x/y", "x/1/2/y", "x/z", "fix", "mix", "p", "{p,q}",
		"#hash", "!bang", "space ", "space", "trail", "n1", "nn", "broken[", "local-a", "local-back", "q1.o", "q12.o",
		"sub/top", "sub/a.root", "sub/build", "sub/again.log", "sub/b.log", "sub/own", "sub/in/own", "sub/gen/a",
		"sub/local-b", "sub/tracked.log", "intended.log", strings.Repeat("long", 50)+".log")
	must(t, os.Symlink("sub", filepath.Join(dir, "link")))
	git(t, dir, "add", "-f", "build/deep/tracked", "sub/tracked.log", ".gitignore", "long*")
	return dir
}

func TestAgreesWithGit(t *testing.T) {
	dir := trickyRepository(t)
	for _, change := range [][]string{
		{"commit", "-m", "first"},
		{"add", "-f", "--intent-to-add", "intended.log"}, // makes a version 3 index
		{"update-index", "--index-version", "4"},
		{"update-index", "--split-index"},
	} {
		git(t, dir, change...)
		expectAsGit(t, dir)
		expectAsGit(t, filepath.Join(dir, "sub"))
	}

	worktree := filepath.Join(tempDir(t), "tree")
	git(t, dir, "worktree", "add", worktree)
	touch(t, worktree, "local-c", "new.log", "new.go")
	expectAsGit(t, worktree)

	expectAsGit(t, trickyRepository(t, "--object-format=sha256"))
}

func TestTruncatedIndexGivesOnlyTruePaths(t *testing.T) {
	dir := trickyRepository(t)
	for _, version := range []string{"2", "4"} {
		git(t, dir, "update-index", "--index-version", version)
		data := readText(open(t, dir), ".git/index")
		all, _ := parseIndex(data, sha1.Size)
		if len(all) != 4 {
			t.Fatalf("version %s: got %q, want 4 paths", version, all)
		}
		for n := range data {
			if got, _ := parseIndex(data[:n], sha1.Size); !slices.Equal(got, all[:len(got)]) {
				t.Fatalf("version %s cut at %d: got %q", version, n, got)
			}
		}
	}
}

func TestUnder(t *testing.T) {
	dir, outside := tempDir(t), tempDir(t)
	write(t, dir, ".gitignore", "deps/\nout/*\n*.log\n")
	write(t, dir, "venv/.gitignore", "*\n")
	touch(t, dir, "deps/x/a.js", "out/b", "src/c.go", "src/d.log", "venv/e")
	touch(t, outside, "f.log")
	must(t, syscall.Mkfifo(filepath.Join(dir, "src/pipe"), 0o644))
	c := open(t, dir)

	expect(t, c, Options{}, ".gitignore", "src/c.go")
	expect(t, c, Options{Under: "./src/"}, "src/c.go")
	expect(t, c, Options{Under: filepath.Join(dir, "src")}, "src/c.go")
	expect(t, c, Options{Under: "src/d.log"}, "src/d.log")
	expect(t, c, Options{Under: "deps/x"}, "deps/x/a.js")
	expect(t, c, Options{Under: "out"}, "out/b")
	expect(t, c, Options{Under: "venv"}, "venv/.gitignore", "venv/e")
	expect(t, c, Options{Under: outside}, filepath.Join(outside, "f.log"))
	if err := Files(t.Context(), c, Options{Under: "absent"}, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent folder gave %v", err)
	}
}

func TestWorkspaceThatARepositoryIgnores(t *testing.T) {
	for _, rule := range []string{"*", "work/", "work/*"} {
		dir := tempDir(t)
		write(t, dir, ".gitignore", rule)
		write(t, dir, "work/.gitignore", "*.log")
		touch(t, dir, ".git/HEAD", "work/a.go", "work/b.log")
		expect(t, open(t, filepath.Join(dir, "work")), Options{}, ".gitignore", "a.go")
	}
}

func TestNestedRepositoryHasItsOwnRules(t *testing.T) {
	dir := tempDir(t)
	write(t, dir, ".gitignore", "*.log")
	write(t, dir, "inner/.git/info/exclude", "*.tmp")
	touch(t, dir, "inner/a.log", "inner/b.tmp")
	expect(t, open(t, dir), Options{}, ".gitignore", "inner/a.log")
}

func TestKeepSkipAndOnRules(t *testing.T) {
	dir := tempDir(t)
	write(t, dir, ".gitignore", "out/")
	touch(t, dir, ".git/HEAD", ".git/config", "out/kept", "out/other", "skipped/a")
	var ruleFiles []string
	expect(t, open(t, dir), Options{
		Keep:    func(p string, e fs.DirEntry) bool { return e.IsDir() || p == "out/kept" || p == ".git/config" },
		Skip:    func(dir string) bool { return dir == "skipped" },
		OnRules: func(p string) { ruleFiles = append(ruleFiles, p) },
	}, ".git/config", ".gitignore", "out/kept")
	if !slices.Equal(ruleFiles, []string{".gitignore"}) {
		t.Errorf("rule files: %q", ruleFiles)
	}
}

// lockedFolder refuses to list folders named locked, even to root.
type lockedFolder struct{ computer.Files }

func (c lockedFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	if filepath.Base(name) == "locked" {
		return nil, fs.ErrPermission
	}
	return c.Files.ReadDir(name)
}

func TestUnreadableFolderIsSkipped(t *testing.T) {
	dir := tempDir(t)
	touch(t, dir, "locked/a", "open/b")
	expect(t, lockedFolder{open(t, dir)}, Options{}, "open/b")
}

func TestStopping(t *testing.T) {
	dir := tempDir(t)
	touch(t, dir, "a/1", "b/2")
	for _, want := range []error{nil, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		visits := 0
		err := Files(ctx, open(t, dir), Options{}, func(string, fs.DirEntry) error {
			visits++
			if want == nil {
				return fs.SkipAll
			}
			cancel()
			return nil
		})
		cancel()
		if !errors.Is(err, want) || visits != 1 {
			t.Errorf("got %v after %d visits, want %v after 1", err, visits, want)
		}
	}
}
