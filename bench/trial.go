//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// trialTimeout ends a trial that has hung.
const trialTimeout = 15 * time.Minute

// sample is what one trial measured.
type sample struct {
	start        time.Duration   // from exec to the first request
	steps        []time.Duration // from each reply to the next request
	firstRequest int             // bytes
	memory       int             // peak bytes
}

// runTrial runs one agent through one workload, in a new home and repository.
func runTrial(ctx context.Context, o options, a agent, w workload) (sample, error) {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	model := &scriptedModel{agent: a, workload: w}
	server := httptest.NewServer(model)
	defer server.Close()

	home, err := os.MkdirTemp(o.scratch, a.name+"-")
	if err != nil {
		return sample{}, err
	}
	cmd, err := setUp(ctx, a, a.path(o), home, server.URL)
	if err != nil {
		return sample{}, err
	}
	// A file, not a pipe: nothing here should have to wake for the agent's output.
	output, err := os.Create(filepath.Join(home, "output"))
	if err != nil {
		return sample{}, err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output

	began := time.Now()
	if err := cmd.Start(); err != nil {
		return sample{}, err
	}
	peak := watchMemory(cmd.Process.Pid)
	err = cmd.Wait()
	s := sample{memory: peak()}
	_ = cmd.Cancel() // Ends what the agent left running, if anything.

	seen := model.seen()
	if _, missing := os.Stat(filepath.Join(cmd.Dir, doneFile)); err != nil || missing != nil || len(seen) <= w.steps {
		return s, fmt.Errorf("the run did not finish (%s, after %d requests); its output ends:\n%s",
			cmd.ProcessState, len(seen), tail(output.Name()))
	}
	s.start, s.firstRequest = seen[0].arrived.Sub(began), seen[0].bytes
	for i := range w.steps {
		s.steps = append(s.steps, seen[i+1].arrived.Sub(seen[i].answered))
	}
	return s, nil
}

// setUp fills the home and returns the agent's command, in a process group of its own.
func setUp(ctx context.Context, a agent, path, home, url string) (*exec.Cmd, error) {
	expand := strings.NewReplacer("$URL", url, "$HOME", home).Replace
	cmd := exec.CommandContext(ctx, path)
	cmd.Dir = filepath.Join(home, "project")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + filepath.Join(home, "tmp"), "SHELL=/bin/bash",
		"ANTHROPIC_API_KEY=" + dummyKey, "OPENAI_API_KEY=" + dummyKey,
	}
	for _, arg := range a.args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	for _, variable := range a.env {
		cmd.Env = append(cmd.Env, expand(variable))
	}
	for name, content := range a.files {
		name = filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(name, []byte(expand(content)), 0o600); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(filepath.Join(home, "tmp"), 0o700); err != nil {
		return nil, err
	}
	if out, err := exec.CommandContext(ctx, "git", "init", "--quiet", cmd.Dir).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git init: %w: %s", err, out)
	}
	return cmd, nil
}

// tail is the end of a file, for an error message.
func tail(name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		return err.Error()
	}
	return string(data[max(0, len(data)-2000):])
}
