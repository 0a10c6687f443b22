package guest

import (
	"cmp"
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
	start, unheard := request{op: opStart, data: []byte(cmd.Script), env: cmd.Env}, computer.Command{}
	if cmd.Dialogue != nil {
		start.op, unheard.Dialogue = opConverse, &computer.Dialogue{Input: strings.NewReader("")}
	}
	answer, err := call.exchangeUntil(ctx, start, func(late reply) {
		if p, err := follow(call, late, unheard); err == nil {
			p.End()
		}
	})
	if err != nil {
		return nil, err
	}
	return follow(call, answer, cmd)
}

// follow returns the process that a first reply announces.
func follow(c call, first reply, cmd computer.Command) (computer.Process, error) {
	release := c.release
	if cmd.Dialogue != nil {
		release = func() { c.stream.Close() } // it carries no further request
	}
	if err := first.err(); err != nil {
		release()
		return nil, err
	}
	output, complaints := cmp.Or(cmd.Output, io.Discard), io.Discard
	if d := cmd.Dialogue; d != nil {
		complaints = cmp.Or(d.Errors, io.Discard)
		_ = c.stream.SetWriteDeadline(time.Time{}) // never fails
		go func() {
			defer c.stream.Close()            // for writing only
			_, _ = io.Copy(c.stream, d.Input) // a command need not read it all
		}()
	}
	p := &process{call: c, id: first.number, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.code = p.relay(output, complaints, release)
	}()
	return p, nil
}

// relay copies the outputs, and returns the exit status.
func (p *process) relay(output, complaints io.Writer, release func()) int {
	for {
		// A writer that fails must not stall the command.
		switch answer, err := p.call.receive(time.Time{}); {
		case err != nil:
			return 128 + int(syscall.SIGKILL)
		case !answer.more:
			release()
			return answer.number
		case answer.number == standardError:
			_, _ = complaints.Write(answer.data)
		default:
			_, _ = output.Write(answer.data)
		}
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
