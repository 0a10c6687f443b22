package daemon

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// newSocket opens a port as a service manager would.
func newSocket(t *testing.T) (socket *os.File, url string) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	socket, err = listener.File()
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket, "http://" + listener.Addr().String()
}

func startServer(t *testing.T, cmd *exec.Cmd) Record {
	home := t.TempDir()
	cmd.Env = append(cmd.Env, "DOGGED_HOME="+home)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var r Record
	must(t, await(t.Context(), func() (ok bool) {
		r, ok = Running(home)
		return ok
	}))
	return r
}

// bySystemd passes the socket as descriptor 3, to the process that LISTEN_PID names.
func bySystemd(socket *os.File, pid string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", "LISTEN_FDS=1 LISTEN_PID="+pid+` exec "$0" serve`, os.Args[0])
	cmd.ExtraFiles = []*os.File{socket}
	return cmd
}

func TestSocketFromSystemd(t *testing.T) {
	socket, url := newSocket(t)
	if r := startServer(t, bySystemd(socket, "$$")); r.URL != url {
		t.Fatalf("the server is at %s, want %s", r.URL, url)
	}
	if got := get(t, url+"/LISTEN_FDS"); got != "" {
		t.Errorf("commands would inherit LISTEN_FDS=%s", got)
	}
}

func TestSocketMeantForAnotherProcess(t *testing.T) {
	socket, url := newSocket(t)
	if r := startServer(t, bySystemd(socket, "$PPID")); r.URL == url {
		t.Errorf("the server took %s", url)
	}
}

func TestSystemdPassesSomethingElse(t *testing.T) {
	file, err := os.Open(os.DevNull)
	must(t, err)
	defer file.Close()
	cmd := bySystemd(file, "$$")
	cmd.Env = []string{"DOGGED_HOME=" + t.TempDir()}
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "one TCP socket") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestSocketOnStandardInput(t *testing.T) {
	socket, url := newSocket(t)
	cmd := exec.Command(os.Args[0], "serve")
	cmd.Stdin, cmd.Env = socket, []string{"BY=launchd"}
	if r := startServer(t, cmd); r.URL != url {
		t.Fatalf("the server is at %s, want %s", r.URL, url)
	}
	if got := get(t, url+"/BY"); got != "launchd" {
		t.Errorf("got %q", got)
	}
}
