// Package host is the computer that Dogged itself runs on. It isolates nothing.
//
// Each command leads its own process group and carries a tag in its environment.
// The group finds descendants that cleared their environment; the tag finds those
// that left the group, and those that outlived a crash.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/computer"
)

// Options configure a Computer.
type Options struct {
	// Dir is the workspace, which must exist.
	Dir string
	// Session is a unique id. A Computer ends the leftovers of its own session only.
	Session string
	// Holder, if set, is a unique id in place of a random one. A second Computer with
	// the same id, outside a sandbox say, spares the first's processes in EndLeftovers.
	Holder string
	// Env is the whole environment of commands. Pagers, editors and prompts are
	// turned off on top of it.
	Env []string
}

// unattended keeps programs from waiting for a person, and from holding back output.
var unattended = []string{
	"TERM=dumb", "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0",
	"EDITOR=false", "VISUAL=false", "DEBIAN_FRONTEND=noninteractive", "PYTHONUNBUFFERED=1",
}

// Computer runs commands and keeps files on this machine.
type Computer struct {
	files
	shell string
	env   []string

	// A command's tag is the variable DOGGED_TAG_<session>=<holder>.<number>. and
	// these are its prefixes. The session is in the name so that a Dogged which runs
	// inside another adds its tag to the outer one and does not replace it.
	sessionTag, holderTag string

	mu      sync.Mutex
	started int
	closed  bool
	groups  groups

	witness   int // a process that Busy has found, and when
	witnessed time.Time
}

var _ computer.Computer = (*Computer)(nil)

// Open returns the computer of a session. It starts no process.
func Open(opts Options) (*Computer, error) {
	if opts.Session == "" {
		return nil, errors.New("host: Options.Session is empty; give the session's id")
	}
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	if err := checkWorkspace(dir); err != nil {
		return nil, err
	}
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = posixShell
	}
	session := sha256.Sum256([]byte(opts.Session))
	c := &Computer{
		files:      files{dir},
		shell:      shell,
		env:        slices.Concat(opts.Env, unattended, []string{"PWD=" + dir}),
		sessionTag: fmt.Sprintf("DOGGED_TAG_%X=", session[:12]),
	}
	c.holderTag = c.sessionTag + cmp.Or(opts.Holder, rand.Text()) + "."
	c.groups.tag = c.holderTag
	return c, nil
}

func checkWorkspace(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return fmt.Errorf("the workspace cannot be used; restore it or choose another folder: %w", err)
	}
	if !info.IsDir() {
		return fmt.Errorf("the workspace %s is not a folder; choose a folder", dir)
	}
	return nil
}

// Start implements computer.Computer.
func (c *Computer) Start(ctx context.Context, cmd computer.Command) (computer.Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if strings.ContainsRune(cmd.Script, 0) {
		return nil, errors.New(`a command cannot hold a NUL byte; produce one with printf '\0'`)
	}
	if err := checkWorkspace(c.dir); err != nil {
		return nil, err
	}

	// The lock is held across the fork, so that Close misses no process.
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errors.New("the computer has been closed; resume the session to run commands")
	}
	c.started++
	p, err := c.launch(cmd, fmt.Sprintf("%s%d.", c.holderTag, c.started))
	if err != nil {
		return nil, fmt.Errorf("starting the shell: %w", err)
	}
	return p, nil
}

// witnessTrust bounds how long a zombie, or a stranger with its id, passes for the witness.
const witnessTrust = 10 * time.Second

// Busy implements computer.Computer. It seldom reads the process table, since the
// process that it found last time is usually still there.
func (c *Computer) Busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || c.started == 0 {
		return false
	}
	if time.Since(c.witnessed) < witnessTrust && exists(c.witness) {
		return true
	}
	members, _ := tree{tag: c.holderTag, groups: c.groups.list()}.members(nil) // Close reports a failure
	if len(members) > 0 {
		c.witness, c.witnessed = members[0].pid, time.Now()
	}
	return len(members) > 0
}

// EndLeftovers implements computer.Computer. It spares what this Computer started.
func (c *Computer) EndLeftovers(ctx context.Context) error {
	return tree{tag: c.sessionTag, spare: c.holderTag}.end(ctx)
}

// Close implements computer.Computer.
func (c *Computer) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle := c.closed || c.started == 0
	c.closed = true
	defer c.groups.close()
	if idle {
		return nil
	}
	return tree{tag: c.holderTag, groups: c.groups.list()}.end(context.Background())
}
