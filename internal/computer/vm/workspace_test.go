package vm_test

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/vm"
)

func TestWorkspace(t *testing.T) {
	opts := options(t)
	keepAwake(t, opts)
	for name, test := range map[string]func(*testing.T, computer.Spec, vm.Options){
		"the host is current":          testHostIsCurrent,
		"an edit on the host is kept":  testConcurrentEdit,
		"hooks behind a link":          testLinkedHooks,
		"a reader beside a writer":     testReaderBesideWriter,
		"the host's variables":         testVariables,
		"a socket is the only network": testSocket,
	} {
		t.Run(name, func(t *testing.T) { test(t, newSpec(t), opts) })
	}
}

func testHostIsCurrent(t *testing.T, spec computer.Spec, opts vm.Options) {
	c := open(t, spec, opts)
	run(t, c, "echo 1 >by-command; ln -s /etc/hostname out")
	wantOnHost(t, spec.Dir, "by-command", "1\n")
	must(t, c.WriteFile("by-tool", strings.NewReader("2"), 0o644))
	wantOnHost(t, spec.Dir, "by-tool", "2")
	if data, err := fs.ReadFile(c, "out"); string(data) != "dogged\n" {
		t.Errorf("a link out of the workspace gave %q (%v), want the machine's file", data, err)
	}
}

func testConcurrentEdit(t *testing.T, spec computer.Spec, opts vm.Options) {
	c := open(t, spec, opts)
	run(t, c, "echo first >file; mkfifo /tmp/gate")
	var out strings.Builder
	p, err := c.Start(t.Context(), computer.Command{Script: "read </tmp/gate; echo agent >file", Output: &out})
	must(t, err)
	// This session has another workspace, so opening the gate synchronises nothing here.
	must(t, os.WriteFile(filepath.Join(spec.Dir, "file"), []byte("person\n"), 0o644))
	run(t, open(t, newSpec(t), opts), "echo >/tmp/gate")
	<-p.Done()
	wantOnHost(t, spec.Dir, "file", "person\n")
	wantOnHost(t, spec.Dir, "file.conflict-1", "agent\n")
	if !strings.Contains(out.String(), "your version is file.conflict-1") {
		t.Errorf("the command was told %q", out.String())
	}
}

func testLinkedHooks(t *testing.T, spec computer.Spec, opts vm.Options) {
	must(t, errors.Join(os.Mkdir(spec.Dir+"/.git", 0o755), os.Mkdir(spec.Dir+"/hooks", 0o755), os.Symlink("../hooks", spec.Dir+"/.git/hooks")))
	c := open(t, spec, opts)
	want(t, c, "echo >hooks/new", "dogged: hooks/new is protected, so the change to it was undone\n")
	if err := c.WriteFile(".git/hooks/new", strings.NewReader(""), 0o755); !errors.Is(err, syscall.EROFS) {
		t.Errorf("WriteFile = %v", err)
	}
	if entries, _ := os.ReadDir(spec.Dir + "/hooks"); len(entries) > 0 {
		t.Errorf("the host has the hooks %v", entries)
	}
}

func testReaderBesideWriter(t *testing.T, spec computer.Spec, opts vm.Options) {
	writer := open(t, spec, opts)
	run(t, writer, "echo written >file")
	spec.ReadOnly, spec.Session = true, "reader"
	want(t, open(t, spec, opts), `cat file; {
		mount -o remount,rw . && echo remounted
		mv "${PWD%/*}" "${PWD%/*}.moved" && echo moved
		test -b /dev/vda && echo has the disk
		for f in file "/proc/1/root$PWD/file" /usr/local/file; do echo read-only >"$f" && echo wrote "$f"; done
	} 2>/dev/null`, "written\n")
	want(t, writer, "cat file", "written\n")
}

func testVariables(t *testing.T, spec computer.Spec, opts vm.Options) {
	spec.Env = []string{"PATH=/nowhere", "HOME=/home/a", "JAVA_HOME=" + t.TempDir(), "PREFIX=/api/v1", "DATA=" + spec.Dir}
	want(t, open(t, spec, opts), `env echo $HOME ${JAVA_HOME-none} $PREFIX $DATA`, "/root none /api/v1 "+spec.Dir+"\n")
}

func testSocket(t *testing.T, spec computer.Spec, opts vm.Options) {
	socket := filepath.Join(t.TempDir(), "s")
	listener, err := net.Listen("unix", socket)
	must(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			greeter("hello")(conn)
		}
	}()
	spec.Network.Sockets, spec.Env = []string{socket}, []string{"SOCKET=" + socket}
	want(t, open(t, spec, opts), `ls /sys/class/net
		perl -MSocket -e 'socket S, AF_UNIX, SOCK_STREAM, 0; connect S, pack_sockaddr_un $ENV{SOCKET}; syswrite S, "guest\n"; print <S>'`,
		"lo\nhello guest\n")
}

func TestProbe(t *testing.T) {
	opts := options(t)
	if e, err := vm.Probe(t.Context(), opts); err != nil || e.Backend != "QEMU, emulated" || !e.ReadOnly {
		t.Errorf("Probe = %+v, %v", e, err)
	}
	for want, change := range map[string]func(*vm.Options){
		"choose qemu":           func(o *vm.Options) { o.Backend = "xen" },
		"from 512 MiB":          func(o *vm.Options) { o.MemoryMiB = 2 },
		"from 1 to 32":          func(o *vm.Options) { o.CPUs = -1 },
		"dogged computer build": func(o *vm.Options) { o.Image = t.TempDir() },
		"GOOS=linux":            func(o *vm.Options) { o.Program = "vm.go" },
	} {
		bad := opts
		change(&bad)
		if _, err := vm.Probe(t.Context(), bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Probe(%+v) = %v, want %q", bad, err, want)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := vm.Probe(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "install QEMU") {
		t.Errorf("without QEMU, Probe = %v", err)
	}
}

func TestUnusableWorkspaces(t *testing.T) {
	for dir, want := range map[string]string{"/": "own system", "/usr": "own system", "/no/such": "restore it", "here": "absolute"} {
		_, err := vm.Open(computer.Spec{Dir: dir, Session: "s", State: t.TempDir()}, vm.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%s) = %v, want %q", dir, err, want)
		}
	}
}

func TestADamagedDiskIsExplained(t *testing.T) {
	spec, opts := newSpec(t), options(t)
	spec.State = t.TempDir()
	must(t, errors.Join(os.Mkdir(spec.State+"/vm", 0o700), os.WriteFile(spec.State+"/vm/disk", make([]byte, 1<<20), 0o600)))
	_, err := open(t, spec, opts).Stat("/")
	if err == nil || !strings.Contains(err.Error(), "dogged computer remove") || !strings.Contains(err.Error(), "mounting /dev/vda") {
		t.Errorf("got %v", err)
	}
}
