package monitor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// A process is a monitor's program.
type process struct {
	cmd     *exec.Cmd
	gone    chan struct{}
	printed tail
}

// start hands the program files from descriptor 3 on, and closes them.
func (p *process) start(c Config, args []string, files ...*os.File) error {
	cmd := exec.Command(c.Program, args...)
	cmd.Dir, cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = c.Dir, slices.Concat(files, []*os.File{c.Lock}), &p.printed, &p.printed
	cmd.SysProcAttr = dieWithParent()
	err := cmd.Start()
	for _, file := range files {
		file.Close()
	}
	if err != nil {
		return err
	}
	p.cmd, p.gone = cmd, make(chan struct{})
	go func() {
		defer close(p.gone)
		_ = cmd.Wait() // what it printed says more
	}()
	return nil
}

func (p *process) Stop() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // fails only if it is already gone
		<-p.gone
	}
}

func (p *process) LastWords() string { return p.printed.String() }

// until polls for something of which a monitor gives no notice.
func (p *process) until(ctx context.Context, holds func() (bool, error)) error {
	for {
		if ok, err := holds(); ok || err != nil {
			return err
		}
		select {
		case <-p.gone:
			return errors.New("the machine stopped")
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// A tail keeps the end of what is written to it, since a guest can print without end.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const most = 3 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-most):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
