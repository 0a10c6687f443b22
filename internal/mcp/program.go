package mcp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/textfile"
)

const (
	// exitTime is how long a program has to exit by itself once its input has ended.
	exitTime        = time.Second
	keptComplaints  = 1000
	maxEnvFileBytes = 64 << 10
)

// A program is a server that speaks on its standard input and output.
type program struct {
	process    computer.Process
	input      *io.PipeWriter
	messages   *io.PipeReader
	complaints tail
	// stop ends it and all that it started, and waits.
	stop func()
}

// start runs the server inside a computer or, with none, on this machine.
func (s *server) start(ctx context.Context, inside computer.Computer) (_ *program, err error) {
	leave := func() {}
	if inside == nil {
		// Not in the workspace, where the agent could plant what npx or python would load.
		own, err := host.Open(host.Options{Dir: filepath.Dir(s.of.File()), Session: rand.Text(), Env: s.of.hub.Environ()})
		if err != nil {
			return nil, err
		}
		inside, leave = own, func() { _ = own.Close() } // what cannot be ended cannot be helped
	}
	p := new(program)
	stdin, input := io.Pipe()
	printed, stdout := io.Pipe()
	cmd := computer.Command{Script: s.script(), Output: stdout, Dialogue: &computer.Dialogue{Input: stdin, Errors: &p.complaints}}
	if cmd.Env, err = s.environment(inside); err == nil {
		p.process, err = inside.Start(ctx, cmd)
	}
	if err != nil {
		input.Close()
		leave()
		return nil, err
	}
	p.input, p.messages = input, p.sift(printed)
	go func() {
		<-p.process.Done()
		stdin.Close()
		stdout.Close()
	}()
	p.stop = sync.OnceFunc(func() {
		input.Close()
		p.messages.Close()
		p.exits()
		p.process.End()
		leave()
	})
	return p, nil
}

func (s *server) script() string {
	words := append([]string{s.Command}, s.Args...)
	if len(s.Args) == 0 && !strings.Contains(strings.Fields(s.Command + " .")[0], "/") {
		words = strings.Fields(s.Command) // some write the whole line as the command
	}
	script := "exec"
	for _, word := range words {
		script += " " + Quote(word)
	}
	if s.Dir != "" {
		script = "cd -- " + Quote(s.Dir) + " && " + script
	}
	return script
}

// Quote spells a word for a shell, and leaves a plain one as it is.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@:"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return computer.Quote(word)
}

// environment is the entry's envFile, and then its env.
func (s *server) environment(files computer.Files) (env []string, err error) {
	if s.EnvFile != "" {
		if env, err = readEnvFile(files, s.EnvFile); err != nil {
			return nil, fmt.Errorf("its envFile cannot be read; create it, or remove the setting: %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, name+"="+s.Env[name])
	}
	return env, nil
}

func readEnvFile(files computer.Files, name string) (env []string, err error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxEnvFileBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxEnvFileBytes {
		return nil, fmt.Errorf("it is over %d kB", maxEnvFileBytes>>10)
	}
	text, _, err := textfile.Decode(data)
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if value = strings.TrimSpace(value); strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		if ok && !strings.HasPrefix(name, "#") {
			env = append(env, strings.TrimSpace(name)+"="+value)
		}
	}
	return env, err
}

func (p *program) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: p.messages, Writer: p.input, MaxLineLength: maxMessageBytes}
}

// sift passes on the lines that are messages. Many programs also print a banner or a log.
func (p *program) sift(printed *io.PipeReader) *io.PipeReader {
	messages, kept := io.Pipe()
	go func() {
		defer printed.Close()
		lines := bufio.NewScanner(printed)
		lines.Buffer(nil, maxMessageBytes)
		for lines.Scan() {
			line, to := bytes.TrimSpace(lines.Bytes()), io.Writer(&p.complaints)
			if bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
				to = kept
			}
			if _, err := to.Write(append(slices.Clip(line), '\n')); err != nil {
				return
			}
		}
		if lines.Err() != nil {
			kept.CloseWithError(errTooLarge)
		}
		kept.Close()
	}()
	return messages
}

// exits reports whether the program has exited, or does so in a moment.
func (p *program) exits() bool {
	select {
	case <-p.process.Done():
		return true
	case <-time.After(exitTime):
		return false
	}
}

// explain returns the program's last words in place of err, if it has exited. p may be nil.
func (p *program) explain(err error) error {
	if p == nil || isAnswer(err) || !p.exits() || errors.Is(err, errTooLarge) {
		return err
	}
	return fmt.Errorf("its program exited with status %d%s", p.process.ExitCode(), p.complaints.quoted())
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, data...); len(t.text) > keptComplaints {
		t.text, t.cut = bytes.Clone(t.text[len(t.text)-keptComplaints:]), true
	}
	return len(data), nil
}

func (t *tail) quoted() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	if t.cut { // the rest of a secret could not be masked
		_, text, _ = strings.Cut(text, "\n")
	}
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return ", after printing: " + text
}
