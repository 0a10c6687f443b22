package guest_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/computertest"
	"github.com/dogged/dogged/internal/computer/guest"
)

type dialer = func(context.Context) (io.ReadWriteCloser, error)

func spawn(context.Context) (io.ReadWriteCloser, error) {
	return guest.Spawn(exec.Command(os.Args[0], guest.Arg))
}

// inProcess dials a server that is in the test's own process.
func inProcess(server *guest.Server) dialer {
	return func(context.Context) (io.ReadWriteCloser, error) {
		outer, inner := net.Pipe()
		go server.Serve(inner) //nolint:errcheck // the outer half reports what matters
		return outer, nil
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, opts guest.Options) *guest.Computer {
	t.Helper()
	if opts.Dir == "" {
		opts.Dir, opts.Session = t.TempDir(), rand.Text()
	}
	c, err := guest.Open(opts)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func run(t *testing.T, c computer.Computer, script string) string {
	t.Helper()
	var out strings.Builder
	_, err := computer.Run(t.Context(), c, computer.Command{Script: script, Output: &out})
	must(t, err)
	return out.String()
}

func TestContract(t *testing.T) {
	computertest.Run(t, func(dir, session string) (computer.Computer, error) {
		return guest.Open(guest.Options{Dir: dir, Session: session, Dial: spawn})
	})
}

func TestFilesOfEverySize(t *testing.T) {
	const chunk, name = 128 << 10, "not \xff UTF-8"
	c := open(t, guest.Options{Dial: inProcess(new(guest.Server))})
	for _, size := range []int{0, 1, chunk - 1, chunk, chunk + 1, 2 * chunk, 3 << 20} {
		want := make([]byte, size)
		rand.Read(want)
		must(t, c.WriteFile(name, bytes.NewReader(want), 0o600))
		broken := io.MultiReader(bytes.NewReader(make([]byte, size)), iotest.ErrReader(io.ErrNoProgress))
		if err := c.WriteFile(name, broken, 0o600); !errors.Is(err, io.ErrNoProgress) {
			t.Errorf("a reader that broke after %d bytes gave %v", size, err)
		}
		if err := c.WriteFile(name+"/below", bytes.NewReader(want), 0o600); !errors.Is(err, syscall.ENOTDIR) {
			t.Errorf("writing %d bytes below a file gave %v", size, err)
		}
		abandoned, err := c.Open(name)
		must(t, err)
		must(t, abandoned.Close())

		file, err := c.Open(name)
		must(t, err)
		if got, err := io.ReadAll(file); err != nil || !bytes.Equal(got, want) {
			t.Errorf("read %d bytes (%v), want the %d that were written", len(got), err, size)
		}
		must(t, file.Close())
	}
}

func TestLargeFolderCarriesWhatSnapshotsNeed(t *testing.T) {
	const count = 2001
	c := open(t, guest.Options{Dial: inProcess(new(guest.Server))})
	for i := range count {
		must(t, os.WriteFile(filepath.Join(c.Dir(), fmt.Sprintf("%04d", i)), []byte("text"), 0o640))
	}
	entries, err := c.ReadDir(".")
	if err != nil || len(entries) != count {
		t.Fatalf("listed %d entries (%v), want %d", len(entries), err, count)
	}
	got, err := entries[count-1].Info()
	must(t, err)
	want, err := os.Lstat(filepath.Join(c.Dir(), "2000"))
	must(t, err)
	if fs.FormatFileInfo(got) != fs.FormatFileInfo(want) || !got.ModTime().Equal(want.ModTime()) ||
		got.Sys().(*syscall.Stat_t).Ino != want.Sys().(*syscall.Stat_t).Ino {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestKeptProcessesSurviveADroppedConnection(t *testing.T) {
	// A command that holds this pipe open answers through it.
	const alive = `(exec 3<>pipe 4>pipe; exec 3<&-; echo >&4) 2>/dev/null && echo alive`
	opts := guest.Options{
		Dir: t.TempDir(), Session: rand.Text(), Dial: inProcess(&guest.Server{Keep: true}),
		Network: computer.Network{Proxy: func(conn net.Conn) { conn.Close() }},
	}
	first := open(t, opts)
	proxy := run(t, first, "mkfifo pipe gate; echo $HTTP_PROXY")
	p, err := first.Start(t.Context(), computer.Command{Script: "exec 3<>pipe; echo >gate; exec sleep 600"})
	must(t, err)
	run(t, first, "read line <gate")

	first.Disconnect()
	<-p.Done()
	must(t, first.EndLeftovers(t.Context()))
	if got := run(t, first, alive+"; echo $HTTP_PROXY"); got != "alive\n"+proxy {
		t.Errorf("after reconnecting: %q, want the process alive and the proxy at %s", got, proxy)
	}

	first.Disconnect()
	second := open(t, opts)
	must(t, second.EndLeftovers(t.Context()))
	if got := run(t, second, alive); got != "" {
		t.Errorf("after another holder's EndLeftovers: %q", got)
	}
}

func TestGuestsThatCannotServe(t *testing.T) {
	for script, want := range map[string]string{
		"echo no such image >&2; exit 3":            "exit status 3: no such image",
		"echo dogged guest 000; cat >/dev/null":     `version "000"`,
		"echo Welcome to the image; cat >/dev/null": "check its image",
	} {
		c := open(t, guest.Options{Dial: func(context.Context) (io.ReadWriteCloser, error) {
			return guest.Spawn(exec.Command("sh", "-c", script))
		}})
		if _, err := c.Stat("."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want an error with %q", script, err, want)
		}
	}
}

func TestSilentGuestHoldsNoOneUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := open(t, guest.Options{Dial: func(context.Context) (io.ReadWriteCloser, error) {
		outer, _ := net.Pipe()
		cancel()
		return outer, nil
	}})
	if _, err := c.Start(ctx, computer.Command{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
