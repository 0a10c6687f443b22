package egress

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite what testdata expects")

func save(name string, content []byte) {
	_ = os.MkdirAll(filepath.Dir(name), 0o700)
	if err := os.WriteFile(name, content, 0o600); err != nil {
		panic(err)
	}
}

// describe shows settings, with each placeholder as <its value -> its hosts>.
func describe(s Settings) string {
	text := fmt.Sprintln("hosts:", s.Hosts, "ports:", s.Ports)
	for _, line := range slices.Concat(s.Problems, s.Env) {
		text += line + "\n"
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		text += fmt.Sprintf("== %s\n%s", name, s.Files[name])
	}
	for _, secret := range s.Secrets {
		text = strings.ReplaceAll(text, secret.Placeholder, fmt.Sprintf("<%s -> %s>", secret.Value, strings.Join(secret.Hosts, " ")))
	}
	return text
}

// carriedFrom reads an archive as a home folder, with its comment as the environment.
func carriedFrom(t *testing.T, archive *txtar.Archive, mark, ending string) string {
	home := t.TempDir()
	t.Chdir(home)
	for _, f := range archive.Files {
		save(f.Name, []byte(mark+strings.ReplaceAll(string(f.Data), "\n", ending)))
	}
	s := readMirrors(strings.Split(strings.ReplaceAll(string(archive.Comment), "$HOME", home), "\n"), home, home+"/etc")
	if seen := fmt.Sprintf("%s %s %s", s.Env, s.Files, s.Problems); strings.Contains(seen, "SECRET") {
		t.Errorf("a credential is carried in: %s", seen)
	}
	return describe(s)
}

// An archive's last file is what should be carried in.
func TestMirrors(t *testing.T) {
	for _, name := range must(filepath.Glob(must(filepath.Abs("testdata/*.txtar")))) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive := must(txtar.ParseFile(name))
			want, got := &archive.Files[len(archive.Files)-1], carriedFrom(t, archive, "", "\n")
			if *update {
				want.Data = []byte(got)
				save(name, txtar.Format(archive))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(got, carriedFrom(t, archive, "\ufeff", "\r\n")); diff != "" {
				t.Error("with a BOM and CRLF:", diff)
			}
		})
	}
}

func TestCustomAuthoritiesComeWithoutKeys(t *testing.T) {
	home, a, b := t.TempDir(), newWorld(t).roots(), newWorld(t).roots()
	save(home+"/a.pem", slices.Concat(a, []byte("-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n")))
	save(home+"/.npmrc", fmt.Appendf(nil, "ca[]=%q\ncafile=~/a.pem\n", b))
	s := readMirrors([]string{"NODE_EXTRA_CA_CERTS=" + home + "/a.pem"}, home, home)
	if want := slices.Concat(b, a); !bytes.Equal(s.CAs, want) || !bytes.Contains(New(Config{Mirrors: s}).Roots(), want) {
		t.Errorf("got %s", s.CAs)
	}
}
