package guest

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer"
)

const (
	// largestCommand is the most that a script and its variables may have in all.
	largestCommand = largestRequest / 2
	// endPatience is well above the time in which a host computer gives up on a process.
	endPatience = 30 * time.Second
)

type process struct {
	call call
	id   int
	done chan struct{}
	code int
	end  sync.Once
}

// Start implements computer.Computer.
func (c *Computer) Start(ctx context.Context, cmd computer.Command) (computer.Process, error) {
	if len(cmd.Script)+len(strings.Join(cmd.Env, " ")) > largestCommand {
		return nil, fmt.Errorf("a command may have at most %d MiB; write its data to a file", largestCommand>>20)
	}
	l, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	call, err := l.call()
	if err != nil {
		return nil, err
	}
	answer, err := call.exchangeUntil(ctx, request{op: opStart, data: []byte(cmd.Script), env: cmd.Env}, func(late reply) {
		if p, err := follow(call, late, nil); err == nil {
			p.End()
		}
	})
	if err != nil {
		return nil, err
	}
	return follow(call, answer, cmd.Output)
}

// follow returns the process that a first reply announces.
func follow(c call, first reply, output io.Writer) (computer.Process, error) {
	if err := first.err(); err != nil {
		c.release()
		return nil, err
	}
	if output == nil {
		output = io.Discard
	}
	p := &process{call: c, id: first.number, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.code = p.relay(output)
	}()
	return p, nil
}

// relay copies the output, and returns the exit status.
func (p *process) relay(output io.Writer) int {
	for {
		answer, err := p.call.receive(time.Time{})
		if err != nil {
			return 128 + int(syscall.SIGKILL)
		}
		if !answer.more {
			p.call.release()
			return answer.number
		}
		_, _ = output.Write(answer.data) // a writer that fails must not stall the command
	}
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) ExitCode() int { return p.code }

func (p *process) End() {
	p.end.Do(func() {
		// A command may have stopped the guest. It then goes, with all that is in it.
		defer time.AfterFunc(endPatience, p.call.link.drop).Stop()
		_, _ = p.call.link.ask(context.Background(), request{op: opEnd, number: p.id}) // a lost link also closes done
		<-p.done
	})
}
