// Package computer defines the place where an agent's commands run and its
// files live. Tools, checks and snapshots reach the workspace only through it.
package computer

import (
	"context"
	"io"
	"io/fs"
)

// Computer is one session's machine. It is safe for concurrent use.
type Computer interface {
	Files

	// Start runs a command in the workspace with no terminal. The process outlives
	// ctx, which bounds only the start.
	Start(ctx context.Context, cmd Command) (Process, error)

	// Busy reports whether Close would end a process. It starts nothing, and is cheap.
	Busy() bool

	// EndLeftovers ends every process that an earlier, crashed holder of this
	// session's computer left running.
	EndLeftovers(ctx context.Context) error

	// Close ends every process that was started here.
	Close() error
}

// Files is a computer's file system. A name is absolute, or relative to the
// workspace. Errors match fs.ErrNotExist and its kin.
type Files interface {
	// Dir is the absolute path of the workspace.
	Dir() string
	// Open opens a regular file. It refuses pipes and devices, which may block.
	Open(name string) (fs.File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	// ReadDir lists a folder, sorted by name.
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadLink(name string) (string, error)
	// WriteFile replaces the file that name leads to, whole or not at all, and
	// creates its folders.
	WriteFile(name string, content io.Reader, perm fs.FileMode) error
	// Symlink creates name as a link to target, and creates its folders.
	Symlink(target, name string) error
	// Remove deletes a file, a link or an empty folder.
	Remove(name string) error
}

// Command is a shell command to start.
type Command struct {
	Script string
	// Env holds NAME=value pairs that this command gets on top of the computer's
	// environment. They may be secret, so they are put on no command line or disk.
	Env []string
	// Output receives standard output and standard error, interleaved, from one
	// goroutine. Nothing is written to it once the process is done.
	Output io.Writer
	// Dialogue, if set, is for a program that speaks a protocol. Output then receives
	// standard output alone. Any other command has no standard input.
	Dialogue *Dialogue
}

// Dialogue is the further streams of a command that Dogged talks to.
type Dialogue struct {
	// Input is read until it ends or fails, which the caller must see to.
	Input io.Reader
	// Errors receives standard error, perhaps while Output is being written to.
	Errors io.Writer
}

// Process is a started command.
type Process interface {
	// Done is closed when the command's shell has exited and what it printed has
	// been written. Children that it left in the background may still run.
	Done() <-chan struct{}
	// ExitCode is valid once Done is closed. Death by signal N gives 128+N.
	ExitCode() int
	// End ends the command and all its descendants, those that left its process
	// group included, and returns when it is done. It may be called at any time.
	End()
}

// Run starts a command and waits for it. If ctx ends first, Run ends the whole
// process tree and returns the context's cause.
func Run(ctx context.Context, c Computer, cmd Command) (Process, error) {
	p, err := c.Start(ctx, cmd)
	if err != nil {
		return nil, err
	}
	select {
	case <-p.Done():
		return p, nil
	case <-ctx.Done():
		p.End()
		return p, context.Cause(ctx)
	}
}
