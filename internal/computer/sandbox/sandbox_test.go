package sandbox_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/computertest"
	"github.com/dogged/dogged/internal/computer/sandbox"
)

const bubblewrap, landlock, seatbelt = "bubblewrap", "Landlock", "Seatbelt"

func backends() []string {
	if runtime.GOOS == "darwin" {
		return []string{seatbelt}
	}
	return []string{bubblewrap, landlock}
}

// works holds each back end's trial, so that it is made once.
var works sync.Map

func require(t testing.TB, backend string) {
	t.Helper()
	trial, _ := works.LoadOrStore(backend, sync.OnceValue(func() error { return sandbox.Try(context.Background(), backend) }))
	if err := trial.(func() error)(); err != nil {
		t.Skipf("%s does not work here: %v", backend, err)
	}
}

// each runs a test on every back end.
func each(t *testing.T, test func(*box)) {
	t.Parallel()
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			test(newBox(t, backend))
		})
	}
}

// A box is a folder with a home, a workspace and a state, and a sandbox on them.
type box struct {
	testing.TB
	backend, root string
	spec          computer.Spec
	c             computer.Computer
}

func newBox(t testing.TB, backend string) *box {
	require(t, backend)
	b := &box{TB: t, backend: backend}
	root, err := filepath.EvalSymlinks(t.TempDir())
	b.must(err)
	b.root = root
	b.spec = computer.Spec{
		Dir: b.path("workspace"), State: b.path("state"), Session: rand.Text(),
		Env: []string{"HOME=" + b.path("home"), "PATH=/usr/bin:/bin"},
	}
	b.must(errors.Join(os.Mkdir(b.spec.Dir, 0o755), os.Mkdir(b.path("home"), 0o755)))
	return b
}

func (b *box) path(name string) string { return filepath.Join(b.root, name) }

func (b *box) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *box) write(name, content string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	b.must(os.WriteFile(b.path(name), []byte(content), 0o755))
}

func (b *box) open() {
	b.Helper()
	c, err := sandbox.OpenOn(b.backend, b.spec)
	b.must(err)
	b.Cleanup(func() { b.must(c.Close()) })
	b.c = c
}

func (b *box) run(script string) (string, int) {
	b.Helper()
	if b.c == nil {
		b.open()
	}
	var out strings.Builder
	p, err := computer.Run(b.Context(), b.c, computer.Command{Script: script, Output: &out})
	b.must(err)
	return out.String(), p.ExitCode()
}

// want runs a script that must succeed and print something.
func (b *box) want(script, part string) {
	b.Helper()
	if out, status := b.run(script); status != 0 || !strings.Contains(out, part) {
		b.Errorf("%s\nexited with %d and printed %q, want %q", script, status, out, part)
	}
}

func (b *box) wantRefused(scripts ...string) {
	b.Helper()
	for _, script := range scripts {
		if out, status := b.run(script); status == 0 || status == 127 {
			b.Errorf("%s\nexited with %d and printed %q, want it refused", script, status, out)
		}
	}
}

func runContract(t *testing.T, backend string) {
	t.Parallel()
	b := newBox(t, backend)
	computertest.Run(t, func(dir, session string) (computer.Computer, error) {
		return sandbox.OpenOn(backend, computer.Spec{Dir: dir, Session: session, State: dir + ".state", Env: b.spec.Env})
	})
}

func TestContract(t *testing.T) { runContract(t, backends()[0]) }

func TestIsolation(t *testing.T) {
	t.Parallel()
	lacks := map[string][]computertest.Ability{
		landlock: {computertest.Guarding, computertest.OwnLoopback},
		seatbelt: {computertest.OwnLoopback},
	}
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			require(t, backend)
			computertest.RunIsolated(t, func(spec computer.Spec) (computer.Computer, error) {
				return sandbox.OpenOn(backend, spec)
			}, lacks[backend]...)
		})
	}
}
