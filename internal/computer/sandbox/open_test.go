package sandbox_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/sandbox"
)

func TestBadSpecs(t *testing.T) {
	for want, spoil := range map[string]func(*computer.Spec){
		"not an absolute path":    func(s *computer.Spec) { s.State = "" },
		"inside the workspace":    func(s *computer.Spec) { s.Protect = []string{"../file"} },
		"protect whole folders":   func(s *computer.Spec) { s.Protect = strings.Fields(strings.Repeat("a ", sandbox.MaxProtected+1)) },
		"the whole machine":       func(s *computer.Spec) { s.Dir = "/" },
		"choose another folder":   func(s *computer.Spec) { s.Dir += "/missing" },
		"holds Dogged's own data": func(s *computer.Spec) { s.Hide = []string{s.Dir} },
	} {
		spec := computer.Spec{Dir: t.TempDir(), State: t.TempDir(), Session: "session"}
		spoil(&spec)
		c, err := sandbox.OpenOn(backends()[0], spec)
		if err == nil {
			_, err = c.Stat(".")
			c.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestNothingStartsBeforeFirstUse(t *testing.T) {
	each(t, func(b *box) {
		b.open()
		b.must(b.c.EndLeftovers(b.Context()))
		b.must(b.c.Close())
		if _, err := os.Stat(b.spec.State); err == nil {
			b.Error("the sandbox was launched")
		}
	})
}

func TestSandboxStartsAgainAfterItsGuestIsKilled(t *testing.T) {
	each(t, func(b *box) {
		b.want("mkfifo gate", "")
		p, err := b.c.Start(b.Context(), computer.Command{Script: "read pid <gate; kill -9 $pid; sleep 600"})
		b.must(err)
		_, _ = b.c.Start(b.Context(), computer.Command{Script: "echo $PPID >gate"}) // the guest may die before it answers
		if <-p.Done(); p.ExitCode() != 137 {
			b.Errorf("exit status %d, want 137", p.ExitCode())
		}
		b.want("echo again", "again")
	})
}

func TestInheritedFilesStayOutside(t *testing.T) {
	each(t, func(b *box) {
		b.write("home/key", "secret")
		fd, err := syscall.Open(b.path("home/key"), syscall.O_RDONLY, 0) // as a parent would leave it: open across exec
		b.must(err)
		defer syscall.Close(fd)
		if out, _ := b.run(fmt.Sprintf("cat <&%d", fd)); strings.Contains(out, "secret") {
			b.Errorf("a command read %q", out)
		}
	})
}

func TestManyProtectedPaths(t *testing.T) {
	t.Parallel()
	b := newBox(t, backends()[0])
	for i := range sandbox.MaxProtected {
		name := fmt.Sprintf("odd 'name' %d/-%d", i/5, i)
		b.write("workspace/"+name, "text")
		b.spec.Protect = append(b.spec.Protect, name)
	}
	b.want(`for f in */*; do (echo >>"$f") 2>&1; done | wc -l`, fmt.Sprint(sandbox.MaxProtected))
}
