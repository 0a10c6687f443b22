package container

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/image/imagetest"
)

// storeVariable names the tests' own podman storage, which a child process shares.
const storeVariable = "DOGGED_TEST_PODMAN_STORE"

func TestMain(m *testing.M) {
	if os.Getenv(storeVariable) == "" {
		store := must(os.MkdirTemp("", "pod")) // short, since sockets lie in it
		os.Setenv(storeVariable, store)
		defer os.RemoveAll(store)
		defer unmount(store)
	}
	m.Run()
}

// unmount undoes what podman's storage driver leaves mounted.
func unmount(store string) { _ = exec.Command("umount", store+"/root/overlay").Run() }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func podman(tb testing.TB) Options {
	tb.Helper()
	if _, err := exec.LookPath("podman"); err != nil {
		tb.Skip("podman is not installed")
	}
	store := os.Getenv(storeVariable)
	engine := []string{"podman", "--root", store + "/root", "--runroot", store + "/run", "--tmpdir", store + "/tmp", "--events-backend", "none"}
	if _, err := exec.LookPath("runc"); err == nil {
		engine = append(engine, "--runtime", "runc")
	}
	return Options{Engine: engine, ImageDir: imagetest.Image(tb).Dir}
}

// newSpec has a fresh workspace. Filling a system takes a while, so tests share a State.
func newSpec(tb testing.TB) computer.Spec {
	return computer.Spec{Dir: must(filepath.EvalSymlinks(tb.TempDir())), Session: rand.Text(), State: os.Getenv(storeVariable) + "/state"}
}

func open(tb testing.TB, spec computer.Spec, o Options) computer.Computer {
	c := must(Open(spec, o))
	tb.Cleanup(func() { c.Close() })
	return c
}

func run(tb testing.TB, c computer.Computer, script string) (output string, status int) {
	tb.Helper()
	var out strings.Builder
	p, err := computer.Run(tb.Context(), c, computer.Command{Script: script, Output: &out})
	if err != nil {
		tb.Fatal(err)
	}
	return strings.TrimSpace(out.String()), p.ExitCode()
}

func want(tb testing.TB, c computer.Computer, script, output string) {
	tb.Helper()
	if got, status := run(tb, c, script); got != output || status != 0 {
		tb.Errorf("%s\nprinted %q and gave %d, want %q", script, got, status, output)
	}
}

func wantRefused(tb testing.TB, c computer.Computer, scripts ...string) {
	tb.Helper()
	for _, script := range scripts {
		if got, status := run(tb, c, script); status == 0 || status == 127 {
			tb.Errorf("%s\nprinted %q and gave %d, want it refused", script, got, status)
		}
	}
}

// write makes files that hold their own names.
func write(tb testing.TB, dir string, names ...string) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(name), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}
