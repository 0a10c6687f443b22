package vm

import (
	"context"
	"fmt"
	"io"

	"github.com/dogged/dogged/internal/computer"
)

// Start implements computer.Computer.
func (c *machine) Start(ctx context.Context, cmd computer.Command) (computer.Process, error) {
	a, err := c.ready(ctx)
	if err != nil {
		return nil, err
	}
	inner, err := a.guest.Start(ctx, cmd)
	if err != nil {
		return nil, err
	}
	p := &process{Process: inner, done: make(chan struct{}), sync: func() error { return c.sync(a) }}
	go func() {
		defer close(p.done)
		<-inner.Done()
		remarks := cmd.Output
		if cmd.Dialogue != nil {
			remarks = cmd.Dialogue.Errors
		}
		if err := p.sync(); remarks != nil && c.life.Err() == nil {
			c.tell(remarks, err)
		}
	}()
	return p, nil
}

// tell adds to a command's output what became of its changes, unless that is as expected.
func (c *machine) tell(output io.Writer, err error) {
	c.mu.Lock()
	notes := c.notes
	c.notes = nil
	c.mu.Unlock()
	for _, note := range notes {
		fmt.Fprintf(output, "dogged: %s %s\n", note.Path, note.Text)
	}
	if err != nil {
		fmt.Fprintf(output, "dogged: %v\n", err)
	}
}

// A process is done when the host has its changes.
type process struct {
	computer.Process
	done chan struct{}
	sync func() error
}

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) End() {
	p.Process.End()
	<-p.done
	_ = p.sync() // for what its children did since; the next command reports a failure
}
