package host

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer"
)

// longestArgument is safely below Linux's limit of 128 kB for one argument.
const longestArgument = 100 << 10

type process struct {
	tag     string
	group   *group
	started time.Time
	relay   *relay

	once sync.Once
	done chan struct{}
	code int
}

func (c *Computer) launch(cmd computer.Command, tag string) (*process, error) {
	if err := c.groups.watch(); err != nil {
		return nil, err
	}
	output, printed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer printed.Close()

	shell := exec.Command(c.shell)
	shell.Dir = c.dir
	shell.Env = slices.Concat(c.env, cmd.Env, []string{tag})
	shell.Stdout, shell.Stderr = printed, printed
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a new group, and no terminal
	p := &process{tag: tag, started: time.Now(), done: make(chan struct{})}
	if err := startScript(shell, cmd.Script); err != nil {
		output.Close()
		return nil, err
	}
	p.group = c.groups.add(shell.Process.Pid)
	p.relay = startRelay(output, cmd.Output)
	go func() {
		_ = shell.Wait() // the status is in ProcessState
		p.group.leaderExited()
		p.finish(exitCode(shell.ProcessState))
	}()
	return p, nil
}

// startScript passes the script as an argument, or through a pipe if it is too long.
func startScript(shell *exec.Cmd, script string) error {
	if len(script) <= longestArgument {
		shell.Args = append(shell.Args, "-c", "--", script)
		return shell.Start()
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	go func() {
		defer w.Close()
		_, _ = io.WriteString(w, script) // fails only if the shell is gone
	}()
	shell.Args = append(shell.Args, "-c", `eval "$(command -p cat <&3)" 3<&-`)
	shell.ExtraFiles = []*os.File{r}
	return shell.Start()
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

func (p *process) finish(code int) {
	p.once.Do(func() {
		p.relay.finish()
		p.code = code
		close(p.done)
	})
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) ExitCode() int { return p.code }

func (p *process) End() {
	descendants := tree{tag: p.tag, groups: []*group{p.group}, lowest: lowestDescendant(p.group.id, p.started)}
	if err := descendants.end(context.Background()); err != nil {
		// What cannot be killed, such as a command under sudo, must not hold up the
		// caller for ever. It is abandoned here, and Close reports it.
		p.group.kill()
		p.finish(128 + int(syscall.SIGKILL))
	}
	<-p.done
}
