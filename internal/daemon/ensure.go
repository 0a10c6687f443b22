package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	startPatience = time.Minute
	// rivalPatience is how long a server that someone else started at the same
	// moment may take from locking the home to publishing its address.
	rivalPatience = 500 * time.Millisecond
)

// Ensure returns the URL of home's server, and starts one if there is none. That
// server has this process's environment, and outlives it and its terminal.
func Ensure(ctx context.Context, home string) (url string, err error) {
	if url, ok := Find(ctx, home); ok {
		return url, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startPatience, fmt.Errorf("it was not ready after %v", startPatience))
	defer cancel()
	if url, err = startOnce(ctx, home); err != nil {
		return "", fmt.Errorf("cannot start the server: %w", err)
	}
	return url, nil
}

// startOnce makes callers take turns, so that all but the first find its server.
func startOnce(ctx context.Context, home string) (string, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	turn := flock.New(filepath.Join(home, "server.starting"))
	if _, err := turn.TryLockContext(ctx, pollEvery); err != nil {
		return "", err
	}
	defer turn.Close()

	// A server that is stopping still has the home.
	var r Record
	var running bool
	if err := await(ctx, func() bool {
		r, running = Running(home)
		return !running || r.URL != ""
	}); err != nil || running {
		return r.URL, err
	}
	return start(ctx, home)
}

func start(ctx context.Context, home string) (string, error) {
	log, err := OpenLog(home)
	if err != nil {
		return "", err
	}
	defer log.Close()
	cmd, err := serveCommand(home, log.file)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}

	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() {
		_ = cmd.Wait() // ProcessState tells
		time.AfterFunc(rivalPatience, func() { giveUp(errors.New(cmd.ProcessState.String())) })
	}()
	var url string
	if err := await(ctx, func() bool {
		if r, ok := Running(home); ok {
			url = r.URL
		}
		return url != ""
	}); err != nil {
		return "", fmt.Errorf("%w. The end of %s:\n%s", err, LogPath(home), log.lastLines())
	}
	return url, nil
}

func serveCommand(home string, output *os.File) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, "serve", "--background")
	cmd.Env = append(os.Environ(), "DOGGED_HOME="+home)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}
