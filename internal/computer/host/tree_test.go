package host

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// bystander starts a process that leads a group and belongs to no computer.
func bystander(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(posixShell, append([]string{"-c", "read line"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

// wantUntouched ends a bystander with a signal that a computer never sends.
func wantUntouched(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	_ = cmd.Process.Signal(syscall.SIGUSR1)
	_ = cmd.Wait()
	if got, want := exitCode(cmd.ProcessState), 128+int(syscall.SIGUSR1); got != want {
		t.Errorf("the bystander ended with status %d, want %d", got, want)
	}
}

func TestReusedGroupIDIsNotSignalled(t *testing.T) {
	stranger := bystander(t)
	var set groups
	stale := set.add(stranger.Process.Pid)
	stale.leaderless.Store(true)

	if err := (tree{tag: "DOGGED_TAG_OF_NOBODY=", groups: []*group{stale}}).end(t.Context()); err != nil {
		t.Error(err)
	}
	stale.kill()
	wantUntouched(t, stranger)
}

func TestMentioningATagIsNotCarryingIt(t *testing.T) {
	dir := t.TempDir()
	c, err := Open(Options{Dir: dir, Session: dir, Env: os.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	stranger := bystander(t, c.sessionTag+"old.1.")
	if err := c.EndLeftovers(t.Context()); err != nil {
		t.Error(err)
	}
	wantUntouched(t, stranger)
}
