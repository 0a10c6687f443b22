package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// TestMain makes this binary the server that Ensure starts.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	if err := serve(os.Getenv("DOGGED_HOME")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serve answers a request for /NAME with the value of that variable.
func serve(home string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	fmt.Fprintln(os.Stderr, "starting")
	listener, err := Inherited()
	if listener == nil && err == nil {
		listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	}
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(home, "lock"))
	if free, _ := lock.TryLock(); !free {
		return errors.New("this home is served")
	}
	published, err := Publish(home, "http://"+listener.Addr().String())
	if err != nil {
		return err
	}
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, os.Getenv(r.URL.Path[1:]))
		}))
	}()
	<-ctx.Done()
	return errors.Join(published.Withdraw(), lock.Close(), published.Close())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome returns a home whose server is stopped when the test ends.
func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Cleanup(func() {
		if r, ok := Running(home); ok && r.PID != os.Getpid() {
			must(t, Stop(context.WithoutCancel(t.Context()), home))
		}
	})
	return home
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func TestEnsureStartsOneDetachedServer(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "the caller's")
	home := newHome(t)
	urls := make([]string, 6)
	errs := make([]error, len(urls))
	var callers sync.WaitGroup
	for i := range urls {
		callers.Go(func() { urls[i], errs[i] = Ensure(t.Context(), home) })
	}
	callers.Wait()
	must(t, errors.Join(errs...))

	r, _ := Running(home)
	for _, url := range urls {
		if url != r.URL {
			t.Errorf("a caller got %q, but the server is at %q", url, r.URL)
		}
	}
	if log, _ := os.ReadFile(LogPath(home)); string(log) != "starting\n" {
		t.Errorf("one server must start, and the log is %q", log)
	}
	if got := get(t, r.URL+"/HTTPS_PROXY"); got != "the caller's" {
		t.Errorf("the server's HTTPS_PROXY is %q", got)
	}
	if session, err := unix.Getsid(r.PID); session != r.PID {
		t.Errorf("process %d is in session %d, not its own: %v", r.PID, session, err)
	}

	must(t, Stop(t.Context(), home))
	if url, ok := Find(t.Context(), home); ok {
		t.Errorf("found %s after Stop", url)
	}
	if err := Stop(t.Context(), home); !errors.Is(err, ErrNotRunning) {
		t.Errorf("the second Stop: %v", err)
	}
}

func TestKilledServerIsNotFound(t *testing.T) {
	home := newHome(t)
	_, err := Ensure(t.Context(), home)
	must(t, err)
	killed, _ := Running(home)
	must(t, syscall.Kill(killed.PID, syscall.SIGKILL))
	must(t, await(t.Context(), func() bool { return syscall.Kill(killed.PID, 0) != nil }))

	if url, ok := Find(t.Context(), home); ok {
		t.Errorf("found %s", url)
	}
	url, err := Ensure(t.Context(), home)
	must(t, err)
	if got := get(t, url+"/DOGGED_HOME"); got != home {
		t.Errorf("the new server's home is %q", got)
	}
}

// Both the process id and the port of a dead server may be reused.
func TestStaleRecordOfLiveProcessAndPort(t *testing.T) {
	home := newHome(t)
	other, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer other.Close()
	published, err := Publish(home, "http://"+other.Addr().String())
	must(t, err)
	must(t, published.Close())

	if url, ok := Find(t.Context(), home); ok {
		t.Errorf("found %s", url)
	}
	if err := Stop(t.Context(), home); !errors.Is(err, ErrNotRunning) {
		t.Errorf("Stop: %v", err)
	}
}

func TestEnsureWaitsForServerThatIsStopping(t *testing.T) {
	home := newHome(t)
	published, err := Publish(home, "http://old.invalid")
	must(t, err)
	must(t, published.Withdraw())
	if url, ok := Find(t.Context(), home); ok {
		t.Errorf("found %s after it was withdrawn", url)
	}
	ensured := make(chan error)
	go func() {
		_, err := Ensure(t.Context(), home)
		ensured <- err
	}()
	must(t, await(t.Context(), func() bool {
		_, err := os.Stat(filepath.Join(home, "server.starting"))
		return err == nil
	}))
	must(t, published.Close())
	must(t, <-ensured)
	if r, ok := Running(home); !ok || r.PID == os.Getpid() {
		t.Errorf("no new server is running: %+v", r)
	}
}

func TestFailedStartShowsTheLog(t *testing.T) {
	home := newHome(t)
	lock := flock.New(filepath.Join(home, "lock"))
	must(t, lock.Lock())
	defer lock.Close()
	_, err := Ensure(t.Context(), home)
	for _, want := range []string{"exit status 1", LogPath(home), "this home is served"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestLogKeepsItsNewestLines(t *testing.T) {
	home := t.TempDir()
	log, err := OpenLog(home)
	must(t, err)
	defer log.Close()
	const lines = 3000
	for i := range lines {
		_, err := fmt.Fprintf(log, "line %01000d\n", i)
		must(t, err)
	}
	data, err := os.ReadFile(LogPath(home))
	must(t, err)
	if len(data) > maxLogBytes || len(data) < maxLogBytes/3 {
		t.Errorf("the log has %d bytes", len(data))
	}
	next := lines - strings.Count(string(data), "\n")
	for line := range strings.Lines(string(data)) {
		if line != fmt.Sprintf("line %01000d\n", next) {
			t.Fatalf("line %d is %q", next, line)
		}
		next++
	}
}
