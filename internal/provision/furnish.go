package provision

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/dogged/dogged/internal/computer"
)

// furnish returns a computer that puts files in its home folder before its first
// command. Only the computer knows where that folder is.
func furnish(c computer.Computer, files map[string][]byte) computer.Computer {
	return &furnished{Computer: c, missing: files}
}

type furnished struct {
	computer.Computer
	mu      sync.Mutex
	missing map[string][]byte
}

func (f *furnished) Start(ctx context.Context, cmd computer.Command) (computer.Process, error) {
	if err := f.writeFiles(ctx); err != nil {
		return nil, err
	}
	return f.Computer.Start(ctx, cmd)
}

func (f *furnished) writeFiles(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for name, content := range f.missing {
		var printed strings.Builder
		p, err := computer.Run(ctx, f.Computer, computer.Command{
			Script: `file=$HOME/$name; mkdir -p "${file%/*}" && printf %s "$content" >"$file.$$" && mv -f "$file.$$" "$file"`,
			Env:    []string{"name=" + name, "content=" + string(content)},
			Output: &printed,
		})
		if err != nil {
			return err
		}
		if p.ExitCode() != 0 {
			return fmt.Errorf("cannot carry your mirrors into ~/%s: %s", name, printed.String())
		}
		delete(f.missing, name)
	}
	return nil
}
