package sandbox_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/sandbox"
)

func TestContractOnLandlock(t *testing.T) { runContract(t, landlock) }

// Whoever runs the tests covers one kind of user. Root can cover both.
func TestAsAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("all the other tests are running as an ordinary user")
	}
	for _, backend := range backends() {
		require(t, backend)
	}
	needs(t, "git")
	dir := unprivilegedFolder(t)
	_, err := sandbox.OpenOn(bubblewrap, computer.Spec{Dir: dir, State: t.TempDir(), Session: dir})
	if err == nil || !strings.Contains(err.Error(), "run Dogged as that user") {
		t.Errorf("root in another user's workspace got %v", err)
	}

	program := filepath.Join(dir, "test")
	if out, err := exec.Command("cp", os.Args[0], program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	out, err := unprivileged(dir, program, "-test.v", "-test.run=^Test(Isolation|Repository|NoPrivileges|HomeAsWorkspace)$").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if strings.Contains(string(out), "--- SKIP") {
		t.Skipf("an ordinary user has fewer back ends here:\n%s", out)
	}
}

func TestNoPrivileges(t *testing.T) {
	each(t, func(b *box) {
		b.want("grep -E '^(CapPrm|CapEff|NoNewPrivs|Seccomp):' /proc/self/status | tr -d '\t\n'",
			"CapPrm:0000000000000000CapEff:0000000000000000NoNewPrivs:1Seccomp:2")
		b.wantRefused("unshare --user true", "cat /proc/$PPID/environ", "test -r /etc/shadow && : </etc/shadow")
	})
}

// call is a script that makes one call in Perl, which Debian and most others always have.
func call(perl string) string { return `perl -MSocket -e '` + perl + ` or exit 1'` }

func TestOtherProcessesAndSocketsAreOutOfReach(t *testing.T) {
	needs(t, "perl")
	each(t, func(b *box) {
		neighbour := exec.CommandContext(b.Context(), "sleep", "600")
		b.must(neighbour.Start())
		b.Cleanup(func() { _ = neighbour.Wait() })
		abstract := b.spec.Session
		l, err := net.Listen("unix", "@"+abstract)
		b.must(err)
		defer l.Close()

		b.wantRefused(
			fmt.Sprintf("cat /proc/%d/environ", neighbour.Process.Pid),
			call(`socket(S, AF_UNIX, SOCK_STREAM, 0) and connect(S, pack("S", AF_UNIX) . "\0`+abstract+`")`),
		)
		if b.backend == landlock {
			b.wantRefused(call("socket(S, AF_INET, SOCK_DGRAM, 0)"), call("socket(S, AF_INET6, SOCK_DGRAM, 0)"))
		} else {
			b.want("tail -n +3 /proc/net/dev | grep -c '^ *lo:'; tail -n +2 /proc/net/route | wc -l", "1\n0\n")
		}
	})
}

func TestOlderLandlock(t *testing.T) {
	needs(t, "perl")
	t.Parallel()
	for abi, gap := range map[int]string{1: "can be emptied", 3: "TCP is open", 5: "can be signalled", 8: "cannot use Unix sockets"} {
		t.Run(fmt.Sprint(abi), func(t *testing.T) {
			b := newBox(t, landlock)
			b.write("home/key", "secret")
			c, enforcement, err := sandbox.OpenOnOldLandlock(abi, b.spec)
			b.must(err)
			defer c.Close()
			b.c = c
			b.want("echo text >file && cat file", "text")
			b.wantRefused("cat ../home/key", "echo >>../home/key", call("socket(S, AF_UNIX, SOCK_STREAM, 0)"))
			if !slices.ContainsFunc(enforcement.Gaps, func(g string) bool { return strings.Contains(g, gap) }) {
				t.Errorf("gaps %q, want one with %q", enforcement.Gaps, gap)
			}
		})
	}
}

func TestHomeAsWorkspace(t *testing.T) {
	each(t, func(b *box) {
		for _, name := range []string{".ssh/id", ".netrc", ".local/share/dogged/store", ".bashrc", "notes"} {
			b.write("home/"+name, "text")
		}
		b.spec.Dir, b.spec.State = b.path("home"), b.path("home/.local/share/dogged/state")
		b.spec.Hide = []string{b.path("home/.local/share/dogged")}
		if b.open(); b.backend == landlock {
			if _, err := b.c.Stat("notes"); err == nil || !strings.Contains(err.Error(), "install bubblewrap") {
				b.Errorf("got %v, want a refusal that says what to do", err)
			}
			return
		}
		b.want("cat notes && echo >new && echo >~/private && mkdir .local/dir && perl -e 'rename(qq(new), qq(.local/new)) or die $!'", "text")
		b.wantRefused("cat .ssh/id", "cat .netrc", "cat .local/share/dogged/store", "echo >>.bashrc", "mv .local moved")
	})
}

func TestProbe(t *testing.T) {
	for _, backend := range backends() {
		require(t, backend)
		t.Setenv("DOGGED_SANDBOX", strings.ToLower(backend))
		e, err := sandbox.Probe(t.Context())
		if err != nil || e.Backend != backend || len(e.Holds) == 0 || e.ReadOnly != (backend == bubblewrap) {
			t.Errorf("Probe = %+v, %v, want %s", e, err, backend)
		}
	}
	t.Setenv("DOGGED_SANDBOX", "jail")
	if _, err := sandbox.Probe(t.Context()); err == nil || !strings.Contains(err.Error(), "bubblewrap or landlock") {
		t.Errorf("got %v, want the names of the back ends", err)
	}
}

// Namespaces are barred inside the sandbox, as they are in many containers.
func TestProbeWhereBubblewrapIsBarred(t *testing.T) {
	const inside = "SANDBOX_TEST_INSIDE"
	if os.Getenv(inside) != "" {
		e, err := sandbox.Probe(t.Context())
		fmt.Println("found:", e.Backend, errors.Is(err, sandbox.ErrUnavailable), err)
		return
	}
	t.Parallel()
	require(t, landlock)
	b := newBox(t, bubblewrap)
	self, err := os.Executable()
	b.must(err)
	b.spec.Share, b.spec.Env = []string{self}, append(b.spec.Env, inside+"=1")
	again := self + " -test.run=" + t.Name()
	b.want(again, "found: Landlock false <nil>")
	for _, part := range []string{"true no sandbox works", "bwrap: ", "install bubblewrap", "--computer host"} {
		b.want("DOGGED_SANDBOX=bubblewrap "+again, part)
	}
}
