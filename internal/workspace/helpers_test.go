package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
)

// A tree maps paths to contents. A prefix marks links and executables.
type tree map[string]string

const (
	link       = "link:"
	executable = "executable:"
)

// fixture is a workspace on the host, whose methods fail the test on an error.
type fixture struct {
	*Workspace
	t   testing.TB
	dir string
}

func newFixture(t testing.TB, opts Options, files tree) *fixture {
	t.Helper()
	c, err := host.Open(host.Options{Dir: t.TempDir(), Session: "workspace"})
	must(t, err)
	f := &fixture{Workspace: Open(c, filepath.Join(t.TempDir(), "home", "snapshots"), opts), t: t, dir: c.Dir()}
	f.write(files)
	return f
}

// reopen returns the workspace as another process would see it, through c.
func (f *fixture) reopen(c computer.Files) *fixture {
	return &fixture{Workspace: Open(c, f.store.dir, f.opts), t: f.t, dir: f.dir}
}

func (f *fixture) abs(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(files tree) {
	f.t.Helper()
	for name, content := range files {
		must(f.t, os.RemoveAll(f.abs(name)))
		must(f.t, os.MkdirAll(filepath.Dir(f.abs(name)), 0o755))
		if target, ok := strings.CutPrefix(content, link); ok {
			must(f.t, os.Symlink(target, f.abs(name)))
		} else if text, ok := strings.CutPrefix(content, executable); ok {
			must(f.t, os.WriteFile(f.abs(name), []byte(text), 0o755))
		} else {
			must(f.t, os.WriteFile(f.abs(name), []byte(content), 0o644))
		}
	}
}

// become replaces everything in the workspace.
func (f *fixture) become(files tree) {
	f.t.Helper()
	must(f.t, os.RemoveAll(f.dir))
	must(f.t, os.Mkdir(f.dir, 0o755))
	f.write(files)
}

// read returns what is on disk. An empty folder is listed with a slash.
func (f *fixture) read() tree {
	f.t.Helper()
	files := tree{}
	must(f.t, filepath.Walk(f.dir, func(abs string, info fs.FileInfo, err error) error {
		if err != nil || abs == f.dir {
			return err
		}
		name := strings.TrimPrefix(abs, f.dir+"/")
		delete(files, filepath.Dir(name)+"/")
		switch {
		case info.IsDir():
			files[name+"/"] = ""
		case gitMode(info.Mode()) == modeLink:
			target, err := os.Readlink(abs)
			files[name] = link + target
			return err
		default:
			data, err := os.ReadFile(abs)
			files[name] = map[string]string{modeExecutable: executable}[gitMode(info.Mode())] + string(data)
			return err
		}
		return nil
	}))
	return files
}

func (f *fixture) snapshot(previous ID) ID {
	f.t.Helper()
	id, err := f.Snapshot(f.t.Context(), previous)
	must(f.t, err)
	return id
}

func (f *fixture) diff(from, to ID) []Change {
	f.t.Helper()
	changes, err := f.Diff(from, to)
	must(f.t, err)
	return changes
}

func (f *fixture) changedPaths(from, to ID) []string {
	f.t.Helper()
	var paths []string
	for _, c := range f.diff(from, to) {
		paths = append(paths, c.Path)
	}
	return paths
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func failsWith(t failer, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one that says %q", err, text)
	}
}

// spy calls a function before each file is opened, and fails as it says.
type spy struct {
	computer.Files
	onOpen func(name string) error
}

func (s spy) Open(name string) (fs.File, error) {
	if err := s.onOpen(name); err != nil {
		return nil, err
	}
	return s.Files.Open(name)
}
