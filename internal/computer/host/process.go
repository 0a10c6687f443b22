package host

import (
	"context"
	"errors"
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
	relays  []*relay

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
	p.relays = append(p.relays, startRelay(output, cmd.Output)) // which ends with its pipe if the start fails
	if cmd.Dialogue != nil {
		release, err := p.converse(shell, cmd.Dialogue)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	if err := startScript(shell, cmd.Script); err != nil {
		return nil, err
	}
	p.group = c.groups.add(shell.Process.Pid)
	go func() {
		_ = shell.Wait() // the status is in ProcessState
		p.group.leaderExited()
		p.finish(exitCode(shell.ProcessState))
	}()
	return p, nil
}

// converse gives the shell pipes for its input and its errors. Once it has started,
// release closes this process's copies of its ends.
func (p *process) converse(shell *exec.Cmd, d *computer.Dialogue) (release func(), err error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	complaints, stderr, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), input.Close())
	}
	shell.Stdin, shell.Stderr = stdin, stderr
	p.relays = append(p.relays, startRelay(complaints, d.Errors))
	go func() {
		defer input.Close()
		_, _ = io.Copy(input, d.Input) // a command need not read it all
	}()
	return func() { stdin.Close(); stderr.Close() }, nil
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
		for _, r := range p.relays {
			r.finish()
		}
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
