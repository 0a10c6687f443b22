package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// largestListing bounds a folder's listing in memory. It holds about two million names.
const largestListing = 256 << 20

// Dir implements computer.Files.
func (c *Computer) Dir() string { return c.opts.Dir }

func (c *Computer) call() (call, error) {
	l, err := c.connect(context.Background())
	if err != nil {
		return call{}, err
	}
	return l.call()
}

// Stat implements computer.Files.
func (c *Computer) Stat(name string) (fs.FileInfo, error) { return c.stat(opStat, name) }

// Lstat implements computer.Files.
func (c *Computer) Lstat(name string) (fs.FileInfo, error) { return c.stat(opLstat, name) }

func (c *Computer) stat(op op, name string) (fs.FileInfo, error) {
	answer, err := c.ask(context.Background(), request{op: op, name: name})
	if err != nil {
		return nil, err
	}
	return answer.info()
}

func (r *reply) info() (fs.FileInfo, error) {
	if len(r.infos) != 1 {
		return nil, errGarbled
	}
	return &r.infos[0], nil
}

// ReadLink implements computer.Files.
func (c *Computer) ReadLink(name string) (string, error) {
	answer, err := c.ask(context.Background(), request{op: opReadLink, name: name})
	return string(answer.data), err
}

// Symlink implements computer.Files.
func (c *Computer) Symlink(target, name string) error {
	_, err := c.ask(context.Background(), request{op: opSymlink, name: name, data: []byte(target)})
	return err
}

// Remove implements computer.Files.
func (c *Computer) Remove(name string) error {
	_, err := c.ask(context.Background(), request{op: opRemove, name: name})
	return err
}

// ReadDir implements computer.Files. The entries carry their information with them.
func (c *Computer) ReadDir(name string) ([]fs.DirEntry, error) {
	call, err := c.call()
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	size, deadline := 0, time.Now().Add(patience)
	answer, err := call.exchange(request{op: opReadDir, name: name})
	for ; err == nil; answer, err = call.receive(deadline) {
		for i := range answer.infos {
			entry := &answer.infos[i]
			if !isBaseName(entry.name) {
				return nil, call.link.check(errGarbled)
			}
			size += len(entry.name) + 100
			entries = append(entries, entry)
		}
		if !answer.more {
			call.release()
			return entries, answer.err()
		}
		if size > largestListing || time.Now().After(deadline) {
			call.stream.Close()
			return nil, fmt.Errorf("%s has too many entries to list; use a command such as find", name)
		}
	}
	return nil, err
}

func isBaseName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}

// WriteFile implements computer.Files.
func (c *Computer) WriteFile(name string, content io.Reader, perm fs.FileMode) error {
	call, err := c.call()
	if err != nil {
		return err
	}
	r := request{op: opWrite, name: name, number: int(perm)}
	var unread error
	for {
		r.data, unread = io.ReadAll(io.LimitReader(content, chunkSize))
		if unread != nil {
			r = request{op: opAbort}
		}
		if r.more = len(r.data) == chunkSize; !r.more {
			break
		}
		if err := call.send(r); err != nil {
			return err
		}
	}
	answer, err := call.exchange(r)
	if err != nil {
		return err
	}
	call.release()
	if unread != nil {
		return unread
	}
	return answer.err()
}

// Open implements computer.Files. A small file arrives whole in one round trip.
func (c *Computer) Open(name string) (fs.File, error) {
	call, err := c.call()
	if err != nil {
		return nil, err
	}
	f := &file{call: call}
	answer := f.fetch(request{op: opOpen, name: name})
	if f.err != nil && !errors.Is(f.err, io.EOF) {
		return nil, f.err
	}
	if f.info, err = answer.info(); err != nil {
		return nil, call.link.check(err)
	}
	return f, nil
}

// A file holds its stream until err is set.
type file struct {
	call call
	info fs.FileInfo
	data []byte // fetched and not yet read
	err  error  // what follows data
}

func (f *file) fetch(r request) reply {
	answer, err := f.call.exchange(r)
	if f.data, f.err = answer.data, err; err != nil || answer.more {
		return answer
	}
	f.call.release()
	if f.err = answer.err(); f.err == nil {
		f.err = io.EOF
	}
	return answer
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *file) Read(p []byte) (int, error) {
	if len(f.data) == 0 && f.err == nil {
		if answer := f.fetch(request{op: opRead}); answer.more && len(answer.data) == 0 {
			f.err = f.call.link.check(errGarbled)
		}
	}
	if len(f.data) == 0 {
		return 0, f.err
	}
	n := copy(p, f.data)
	f.data = f.data[n:]
	return n, nil
}

func (f *file) Close() error {
	if f.err == nil {
		f.call.stream.Close()
	}
	f.data, f.err = nil, fs.ErrClosed
	return nil
}
