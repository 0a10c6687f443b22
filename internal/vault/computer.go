package vault

import (
	"context"
	"slices"

	"github.com/dogged/dogged/internal/computer"
)

// Wrap returns a computer whose commands see, as $NAME, the secrets that there are
// when they start, and whose output is masked. Files are left as they are.
func (v *Vault) Wrap(c computer.Computer) computer.Computer {
	return &maskingComputer{Computer: c, vault: v}
}

type maskingComputer struct {
	computer.Computer
	vault *Vault
}

func (c *maskingComputer) Start(ctx context.Context, cmd computer.Command) (computer.Process, error) {
	secrets, err := c.vault.load()
	if err != nil {
		return nil, err
	}
	cmd.Env = slices.Clip(cmd.Env)
	for name, value := range secrets.values {
		cmd.Env = append(cmd.Env, name+"="+string(value))
	}
	if len(secrets.values) == 0 || cmd.Output == nil {
		return c.Computer.Start(ctx, cmd)
	}

	output := &maskingWriter{masker: secrets.masker, to: cmd.Output}
	cmd.Output = output
	started, err := c.Computer.Start(ctx, cmd)
	if err != nil {
		return nil, err
	}
	p := &maskingProcess{Process: started, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		<-started.Done()
		_ = output.pass(true) // as with all output, a writer's failure is not the command's
	}()
	return p, nil
}

// A maskingProcess is done only once the output that was held back has been written.
type maskingProcess struct {
	computer.Process
	done chan struct{}
}

func (p *maskingProcess) Done() <-chan struct{} { return p.done }

func (p *maskingProcess) End() {
	p.Process.End()
	<-p.done
}
