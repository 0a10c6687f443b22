package mirror

import (
	"errors"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// A rig has both sides on this machine.
type rig struct {
	t           rapid.TB
	host, guest string
	mirror      *Mirror
	server      *Server
	rules       Rules
}

func newRig(t rapid.TB, dir string) *rig {
	r := &rig{t: t, host: filepath.Join(dir, "host"), server: &Server{Root: filepath.Join(dir, "guest")}}
	r.guest, r.mirror = filepath.Join(r.server.Root, r.host), &Mirror{Dir: r.host}
	r.must(os.MkdirAll(r.host, 0o755))
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) sh(dir, script string) {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

func (r *rig) sync() (noted []string) {
	r.t.Helper()
	ours, theirs := net.Pipe()
	defer ours.Close()
	go r.server.Serve(theirs)
	notes, err := r.mirror.Sync(ours, r.rules)
	r.must(err)
	for _, note := range notes {
		noted = append(noted, note.Path)
	}
	return noted
}

// describe writes a folder as words: "file=content", "program*=content", "link->target" and "folder/".
func (r *rig) describe(root string) string {
	var words []string
	r.must(filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		name := strings.TrimPrefix(path, root+"/")
		switch {
		case err != nil || path == root:
		case info.IsDir():
			words = append(words, name+"/")
		case info.Mode().IsRegular():
			if info.Mode()&0o100 != 0 {
				name += "*"
			}
			data, _ := os.ReadFile(path)
			words = append(words, name+"="+strings.TrimSpace(string(data)))
		default:
			target, _ := os.Readlink(path)
			words = append(words, name+"->"+target)
		}
		return err
	}))
	return strings.Join(words, " ")
}

func TestSync(t *testing.T) {
	const repository = "mkdir -p .git/hooks; echo 1 >.git/config; echo 1 >.git/hooks/h"
	const repositoryAsItWas = ".git/ .git/config=1 .git/hooks/ .git/hooks/h=1"
	for name, test := range map[string]struct {
		rules               Rules
		before, host, guest string // scripts: before the first Sync, and on each side after it
		want, wantInGuest   string // the second is the first unless it is set
		noted               string
	}{
		"every kind, both ways": {
			host: "mkdir a; echo 1 >a/f; ln -s /etc al", guest: "mkdir -p b/c; echo 2 >b/f; chmod +x b/f; ln -s ../x bl",
			want: "a/ a/f=1 al->/etc b/ b/c/ b/f*=2 bl->../x",
		},
		"kinds change": {
			before: "mkdir -p d/e; echo 1 >d/e/f; echo 1 >f; ln -s f l", guest: "rm -r d f l; echo 2 >d; mkdir f l; echo 3 >l/x",
			want: "d=2 f/ l/ l/x=3",
		},
		"a moved folder":      {before: "mkdir -p a/b; echo 1 >a/b/f", guest: "mv a z; echo 2 >z/b/g", want: "z/ z/b/ z/b/f=1 z/b/g=2"},
		"a name not in UTF-8": {guest: `echo 1 >"$(printf 'a\377\nb')"`, want: "a\xff\nb=1"},
		"same size and time":  {before: "echo 1 >f", guest: "touch -r f ../then; echo 2 >f; touch -r ../then f", want: "f=2"},
		"hard links":          {before: "echo 1 >a", guest: "ln a b; echo 2 >b", want: "a=2 b=2"},
		"a pipe stays":        {guest: "mkfifo p", wantInGuest: "p->"},
		"both edit a file":    {before: "echo 1 >f", host: "echo 2 >f", guest: "echo 3 >f", want: "f=2 f.conflict-1=3", noted: "f"},
		"both edit alike":     {before: "echo 1 >f", host: "echo 2 >f", guest: "echo 2 >f", want: "f=2"},
		"an edit beats a removal": {
			before: "echo 1 >f; echo 1 >g", host: "echo 2 >f; rm g", guest: "rm f; echo 3 >g", want: "f=2 g=3",
		},
		"a removed folder has gained a file": {
			before: "mkdir a b; echo 1 >a/old; echo 1 >b/old", host: "echo 2 >a/new; rm -r b", guest: "rm -r a; echo 3 >b/new",
			want: "a/ a/new=2 b/ b/new=3",
		},
		"a file meets a folder": {
			host: "echo 1 >x", guest: "mkdir x; echo 2 >x/f", want: "x=1", wantInGuest: "x/ x/f=2", noted: "x x/f",
		},
		"the copy itself is moved away": {before: "echo 1 >f", guest: `mv "$PWD" "$PWD.old"`, want: "f=1"},
		"protected paths": {
			rules:  Rules{Protect: []string{"t", "a/f"}},
			before: "mkdir t a; echo 1 >t/f; echo 1 >a/f", guest: "echo 2 >t/f; echo 2 >t/new; mkdir T; rm a/f; echo 2 >a/g",
			want: "a/ a/f=1 a/g=2 t/ t/f=1", noted: "T a/f t/f t/new",
		},
		"a link in the way of a protected path": {
			rules: Rules{Protect: []string{"a/f", "b/f"}}, before: "mkdir a; echo 1 >a/f", guest: "rm -r a; ln -s x a; ln -s x b",
			want: "a/ a/f=1", noted: "a a/f b",
		},
		"the host may change what is protected": {
			rules: Rules{Protect: []string{"f"}}, before: "echo 1 >f", host: "echo 2 >f", want: "f=2",
		},
		"hidden paths": {
			rules: Rules{Hide: []string{"a/key"}}, before: "mkdir a; echo 1 >a/key", guest: "test ! -e a/key; echo 2 >a/key",
			want: "a/ a/key=1", wantInGuest: "a/", noted: "a/key",
		},
		"one entry": {
			rules: Rules{Only: "f"}, before: "echo 1 >f; echo 1 >g", guest: "echo 2 >h", want: "f=1 g=1", wantInGuest: "f=1 h=2",
		},
		"frozen": {
			rules: Rules{Frozen: true}, before: "echo 1 >f", host: "echo 2 >h", guest: "rm f; echo 3 >g",
			want: "f=1 h=2", wantInGuest: "g=3 h=2",
		},
		"git's settings and hooks": {
			before: repository, guest: "echo 2 >.git/config; rm .git/hooks/h; mkdir .git/refs; echo 2 >.git/refs/config",
			want: repositoryAsItWas + " .git/refs/ .git/refs/config=2", noted: ".git/config .git/hooks/h",
		},
		"git pointed elsewhere": {
			before: repository, guest: "rm -r .git; echo gitdir: x >.git", want: repositoryAsItWas, noted: ".git .git/config .git/hooks .git/hooks/h",
		},
		"a new repository": {
			guest: "mkdir -p s/.git/modules/m; cd s/.git; echo 1 | tee HEAD config commondir modules/m/config",
			want:  "s/ s/.git/ s/.git/HEAD=1 s/.git/modules/ s/.git/modules/m/",
			wantInGuest: "s/ s/.git/ s/.git/HEAD=1 s/.git/commondir=1 s/.git/config=1 " +
				"s/.git/modules/ s/.git/modules/m/ s/.git/modules/m/config=1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, t.TempDir())
			defer r.server.Close()
			r.rules = test.rules
			r.sh(r.host, test.before)
			r.sync()
			r.sh(r.host, test.host)
			r.sh(r.guest, test.guest)
			got := []string{strings.Join(r.sync(), " "), r.describe(r.host), r.describe(r.guest)}
			if test.wantInGuest == "" {
				test.wantInGuest = test.want
			}
			if diff := cmp.Diff([]string{test.noted, test.want, test.wantInGuest}, got); diff != "" {
				t.Errorf("notes, host and guest (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheHostWinsAfterABoot(t *testing.T) {
	r := newRig(t, t.TempDir())
	defer r.server.Close()
	r.sh(r.host, "echo 1 | tee emptied lost whole")
	r.sync()
	whole := r.mirror.Guest["whole"]
	r.server.Close()
	r.sh(r.guest, ": >emptied; rm lost; echo 2 >stray")
	r.sync()
	for _, side := range []string{r.host, r.guest} {
		if got := r.describe(side); got != "emptied=1 lost=1 whole=1" {
			t.Errorf("%s holds %s", side, got)
		}
	}
	if r.mirror.Guest["whole"] != whole {
		t.Error("a file that had not changed was copied again")
	}
}

func TestLargeFiles(t *testing.T) {
	r := newRig(t, t.TempDir())
	defer r.server.Close()
	r.sync()
	long := strings.Repeat("0123456789", 100_000)
	huge := filepath.Join(r.guest, "huge")
	r.must(errors.Join(os.WriteFile(filepath.Join(r.guest, "long"), []byte(long), 0o644), os.WriteFile(huge, nil, 0o644), os.Truncate(huge, largestFile+1)))
	if noted := r.sync(); !slices.Equal(noted, []string{"huge"}) || r.describe(r.host) != "long="+long {
		t.Errorf("noted %q, and the host holds %.60s", noted, r.describe(r.host))
	}
}

// Whatever is done on one side between two Syncs, the other then looks the same.
func TestEitherSideIsFollowed(t *testing.T) {
	parent := t.TempDir()
	names := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 1, 3), func(parts []string) string { return filepath.Join(parts...) })
	changes := map[string]func(root *os.Root, name, other string) error{
		"write":  func(root *os.Root, name, other string) error { return root.WriteFile(name, []byte(other), 0o644) },
		"mkdir":  func(root *os.Root, name, _ string) error { return root.MkdirAll(name, 0o755) },
		"remove": func(root *os.Root, name, _ string) error { return root.RemoveAll(name) },
		"chmod":  func(root *os.Root, name, _ string) error { return root.Chmod(name, 0o750) },
		"rename": (*os.Root).Rename,
		"link":   (*os.Root).Symlink,
	}
	rapid.Check(t, func(t *rapid.T) {
		dir := filepath.Join(parent, "try")
		defer os.RemoveAll(dir)
		r := newRig(t, dir)
		defer r.server.Close()
		r.sync()
		for range 4 {
			side := rapid.SampledFrom([]string{r.host, r.guest}).Draw(t, "side")
			root, err := os.OpenRoot(side)
			r.must(err)
			for _, change := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(changes))), 1, 8).Draw(t, "changes") {
				_ = changes[change](root, names.Draw(t, "name"), names.Draw(t, "other")) // many make no sense
			}
			root.Close()
			want, noted := r.describe(side), r.sync()
			if host, guest := r.describe(r.host), r.describe(r.guest); host != want || guest != want || noted != nil {
				t.Fatalf("want  %s\nhost  %s\nguest %s\nnoted %q", want, host, guest, noted)
			}
		}
	})
}
