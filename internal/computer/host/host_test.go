package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/computertest"
	"github.com/dogged/dogged/internal/computer/host"
)

func TestContract(t *testing.T) {
	computertest.Run(t, func(dir, session string) (computer.Computer, error) {
		return host.Open(host.Options{Dir: dir, Session: session, Env: os.Environ()})
	})
}

func open(t testing.TB, env ...string) *host.Computer {
	t.Helper()
	dir := t.TempDir()
	c, err := host.Open(host.Options{Dir: dir, Session: dir, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestOpenRefusesBadOptions(t *testing.T) {
	dir := t.TempDir()
	for want, opts := range map[string]host.Options{
		"Session is empty": {Dir: dir},
		"no such file":     {Dir: filepath.Join(dir, "missing"), Session: "s"},
		"not a folder":     {Dir: os.DevNull, Session: "s"},
	} {
		if _, err := host.Open(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%+v) = %v, want an error with %q", opts, err, want)
		}
	}
}

func TestEnvironmentIsOnlyWhatWasGiven(t *testing.T) {
	t.Setenv("PRIVATE", "leaked")
	c := open(t, "GIVEN=yes", "PAGER=less")
	var out strings.Builder
	if _, err := computer.Run(t.Context(), c, computer.Command{Script: `echo "$GIVEN,$PRIVATE,$PAGER"`, Output: &out}); err != nil {
		t.Fatal(err)
	}
	if got, want := out.String(), "yes,,cat\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStartNamesADeletedWorkspace(t *testing.T) {
	c := open(t)
	if err := os.Remove(c.Dir()); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Start(t.Context(), computer.Command{Script: "true"}); err == nil || !strings.Contains(err.Error(), "workspace") {
		t.Errorf("Start = %v, want an error about the workspace", err)
	}
}

func BenchmarkTrue(b *testing.B) {
	for name, after := range map[string]func(computer.Process){
		"run":     func(computer.Process) {},
		"run+end": computer.Process.End,
	} {
		b.Run(name, func(b *testing.B) {
			c := open(b, os.Environ()...)
			for b.Loop() {
				p, err := computer.Run(b.Context(), c, computer.Command{Script: "true"})
				if err != nil {
					b.Fatal(err)
				}
				after(p)
			}
		})
	}
}
