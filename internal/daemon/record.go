// Package daemon is how clients find, start and stop the server of a home.
//
// A running server holds a lock on the file in which it publishes its address.
// The system drops the lock however the process ends, so a client can tell a
// stale address without connecting to it, and never offers its token to whoever
// has the port by then.
package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/service"
)

const (
	recordName = "server.json"
	pollEvery  = 5 * time.Millisecond
)

// ErrNotRunning means that a home has no server at the moment.
var ErrNotRunning = errors.New("no server is running")

// Record is what a running server says about itself.
type Record struct {
	PID int    `json:"pid"`
	URL string `json:"url,omitempty"` // empty while it stops
}

// Publication is a server's hold on its Record.
type Publication struct {
	home string
	file *os.File
}

// Publish announces this process as the server of home. The caller must
// already hold the home's one server lock, and be listening at url.
func Publish(home, url string) (*Publication, error) {
	p := &Publication{home: home}
	if err := p.write(url); err != nil {
		return nil, fmt.Errorf("cannot publish the server's address; check that %s can be written: %w", home, err)
	}
	return p, nil
}

// Withdraw takes the address back. Call it before giving up the port.
func (p *Publication) Withdraw() error { return p.write("") }

// Close tells those who wait in Stop or Ensure that the server has ended. Call
// it after releasing the server lock, so that a successor can take that.
func (p *Publication) Close() error { return p.file.Close() }

// write locks a new file before giving it the record's name, so that no reader
// sees half a record, or a predecessor's address under this server's lock.
func (p *Publication) write(url string) error {
	path := filepath.Join(p.home, recordName)
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(
		json.NewEncoder(file).Encode(Record{PID: os.Getpid(), URL: url}),
		syscall.Flock(int(file.Fd()), syscall.LOCK_EX),
	)
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if p.file != nil {
		_ = p.file.Close() // it was only held for its lock
	}
	p.file = file
	return nil
}

// Running returns the record of home's server, if that process is alive.
func Running(home string) (Record, bool) {
	path := filepath.Join(home, recordName)
	file, err := os.Open(path)
	if err != nil {
		return Record{}, false
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		var r Record
		err := json.NewDecoder(file).Decode(&r)
		return r, err == nil && r.PID > 0
	}
	if replaced(file, path) {
		return Running(home)
	}
	return Record{}, false
}

// replaced reports whether path has come to name another file since this one was opened.
func replaced(file *os.File, path string) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(path)
	return err == nil && !os.SameFile(opened, current)
}

// Find returns the URL of home's server: the one that is running, or else an
// installed service that the first connection will wake. It connects to nothing.
func Find(ctx context.Context, home string) (url string, ok bool) {
	if r, ok := Running(home); ok && r.URL != "" {
		return r.URL, true
	}
	return service.Listening(ctx, home)
}

// Stop asks home's server to stop, and waits until it has. It fails with
// ErrNotRunning if there is none. An installed service stays installed.
func Stop(ctx context.Context, home string) error {
	r, ok := Running(home)
	if !ok {
		return ErrNotRunning
	}
	if r.URL != "" { // a second signal would cut short a stop that is under way
		if err := syscall.Kill(r.PID, syscall.SIGTERM); err != nil && !errors.Is(err, syscall.ESRCH) {
			return fmt.Errorf("cannot stop the server, process %d; try as the user who started it: %w", r.PID, err)
		}
	}
	err := await(ctx, func() bool {
		now, ok := Running(home)
		return !ok || now.PID != r.PID
	})
	if err != nil {
		return fmt.Errorf("the server is still stopping; `kill -9 %d` ends it at once and loses nothing: %w", r.PID, err)
	}
	return nil
}

// await polls for something that another process does.
func await(ctx context.Context, happened func() bool) error {
	for tick := time.Tick(pollEvery); !happened(); {
		select {
		case <-tick:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
