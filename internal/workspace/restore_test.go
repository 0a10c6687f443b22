package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// randomTree draws from so few names and lines that two trees often disagree
// on whether a name is a file, a folder or a link.
func randomTree(r *rand.Rand, prefixes ...string) tree {
	names := []string{"a", "b", "a.b", "sp ace", "q\"\t\\\n", "é"}
	if runtime.GOOS == "linux" { // macOS refuses names that are not UTF-8
		names = append(names, "\xff\xfe")
	}
	lines := []string{"1\n", "2\n", "3\r\n", "\n", "-- x\n", "\xe9\n", "no newline"}
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	files := tree{}
	for range r.IntN(10) {
		name, content := pick(names), []string{pick(prefixes)}
		for range r.IntN(3) {
			name += "/" + pick(names[:2])
		}
		if content[0] == link {
			content = append(content, pick(names[:2]))
		} else {
			for range r.IntN(3) * r.IntN(15) {
				content = append(content, pick(lines))
			}
		}
		clashes := func(other string) bool {
			return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
		}
		if !slices.ContainsFunc(slices.Collect(maps.Keys(files)), clashes) {
			files[name] = strings.Join(content, "")
		}
	}
	return files
}

func forSeeds(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func TestRestoreUndoesAnyChangeAndCanBeUndone(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		before, after := randomTree(r, "", executable, link), randomTree(r, "", executable, link)
		f := newFixture(t, Options{}, before)
		from := f.snapshot("")
		f.become(after)
		to := f.snapshot(from)
		paths := f.changedPaths(from, to)

		for range 2 { // a second call finds nothing left to do
			must(t, f.Restore(from, paths))
			equal(t, f.read(), before)
		}
		must(t, f.Restore(to, paths))
		equal(t, f.read(), after)
	})
}

func TestRestoreTouchesOnlyItsPaths(t *testing.T) {
	f := newFixture(t, Options{}, tree{"a": "1", "b": "1", "secret": "s"})
	must(t, os.Chmod(f.abs("secret"), 0o600))
	id := f.snapshot("")
	f.become(tree{"a": "2", "b": "2", "new/x": "", "new/y": "", "deep/er/z": ""})
	must(t, f.Restore(id, []string{"a", "secret", "new/x", "deep/er/z", "never/was"}))
	equal(t, f.read(), tree{"a": "1", "b": "2", "secret": "s", "new/y": ""})
	info, err := os.Stat(f.abs("secret"))
	must(t, err)
	equal(t, info.Mode().Perm(), 0o600)
}

func TestRestoreNeverFollowsLinks(t *testing.T) {
	outside := newFixture(t, Options{}, tree{"x": "theirs", "y": "theirs"})
	f := newFixture(t, Options{}, tree{"d/x": "ours", "f": "ours"})
	id := f.snapshot("")
	f.become(tree{"d": link + outside.dir, "f": link + outside.abs("x")})

	failsWith(t, f.Restore(id, []string{"d/x"}), "d is in the way")
	failsWith(t, f.Restore(id, []string{"../x"}), "not the path of a file inside")
	must(t, f.Restore(id, []string{"d/y"}))
	must(t, f.Restore(id, []string{"d/x", "d", "f"}))
	equal(t, f.read(), tree{"d/x": "ours", "f": "ours"})
	equal(t, outside.read(), tree{"x": "theirs", "y": "theirs"})
}

func TestRestoreRefusesUpFront(t *testing.T) {
	f := newFixture(t, Options{}, tree{"a": "1", "huge": "", "was-file": ""})
	must(t, os.Truncate(f.abs("huge"), MaxStoredSize+1))
	id := f.snapshot("")
	now := tree{"a": "2", "new": "", "was-file/in/theirs": ""}
	f.become(now)

	equal(t, errors.Is(f.Restore(id, []string{"a", "new", "huge"}), ErrNotStored), true)
	failsWith(t, f.Restore(id, []string{"a", "new", "was-file"}), "was-file/in/theirs is in the way")
	equal(t, f.read(), now)
}

func TestRebase(t *testing.T) {
	f := newFixture(t, Options{}, nil)
	of := func(files tree) ID {
		f.become(files)
		return f.snapshot("")
	}
	base := of(tree{"agent": "0", "both": "0", "check": "0", "swept": "0", "file": "0", "dir/x": "0", "swap": "0"})
	from := of(tree{"agent": "1", "both": "1", "check": "0", "swept": "0", "added": "1", "swap": "0"})
	to := of(tree{"agent": "1", "both": "2", "check": "2", "added": "2", "report": "2", "file/x": "2", "dir": "2", "swap/x": "2"})

	got, err := f.Rebase(base, from, to, nil)
	must(t, err)
	want := tree{"agent": "0", "both": "0", "check": "2", "report": "2", "file": "0", "dir/x": "0", "swap/x": "2"}
	f = f.reopen(f.files)
	must(t, f.Restore(got, f.changedPaths(to, got)))
	equal(t, f.read(), want)
	equal(t, got, of(want))

	got, err = f.Rebase(from, from, to, nil)
	must(t, err)
	equal(t, got, to)
}

func (f *fixture) patch(from, to ID) string {
	f.t.Helper()
	var out bytes.Buffer
	must(f.t, f.Patch(&out, from, to))
	return out.String()
}

func (f *fixture) gitApply(patch string) {
	f.t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		f.t.Skip("this test needs git, which is not installed")
	}
	cmd := exec.Command("git", "apply")
	cmd.Dir, cmd.Stdin = f.dir, strings.NewReader(patch)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(f.dir)}
	if out, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("git apply: %v\n%s\n%s", err, out, patch)
	}
}

func TestGitAppliesAnyPatch(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		before, after := randomTree(r, "", executable), randomTree(r, "", executable)
		after["always"] = "differs"
		f := newFixture(t, Options{}, after)
		to := f.snapshot("")
		f.become(before)
		f.gitApply(f.patch(f.snapshot(""), to))
		equal(t, f.read(), after)
	})
}

func TestPatchNamesWhatItCannotCarry(t *testing.T) {
	before := tree{"a": "", "bin": "\x00", "l": link + "a", "t": "1\n"}
	f := newFixture(t, Options{}, before)
	from := f.snapshot("")
	f.write(tree{"a": executable, "bin": "\x00\x01", "huge": "", "l": "text\n", "t": "2\n"})
	must(t, os.Truncate(f.abs("huge"), MaxStoredSize+1))
	patch := f.patch(from, f.snapshot(from))
	equal(t, patch, `Binary files a/bin and b/bin differ
Large files /dev/null and b/huge differ
diff --git a/a b/a
old mode 100644
new mode 100755
diff --git a/l b/l
deleted file mode 120000
--- a/l
+++ /dev/null
@@ -1 +0,0 @@
-a
\ No newline at end of file
diff --git a/l b/l
new file mode 100644
--- /dev/null
+++ b/l
@@ -0,0 +1 @@
+text
diff --git a/t b/t
--- a/t
+++ b/t
@@ -1 +1 @@
-1
+2
`)
	f.become(before)
	f.gitApply(patch)
	equal(t, f.read(), tree{"a": executable, "bin": "\x00", "l": "text\n", "t": "2\n"})
}
