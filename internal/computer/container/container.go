// Package container runs a computer in podman or docker.
//
// What lasts is a system: the folders of an image, copied into volumes that belong to
// one agent and workspace. Each session runs a container on those volumes for as long
// as it is awake. Sessions cannot share one, because a container's mounts are fixed
// when it is made, and they differ in what they may see and change.
package container

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/guest"
)

// Options say what to run containers with.
type Options struct {
	// Engine is podman or docker, and any flags that go before its verbs. By default it
	// is the first of the two that is installed.
	Engine []string
	// Image names an image that has sh, which the engine pulls if need be. If it is
	// empty, the image is the one that `dogged computer build` made in ImageDir.
	Image    string
	ImageDir string
	// Guest is a Linux build of this Dogged. By default it is the running program.
	Guest string
}

// Home is the folder of a Spec's State that commands have as their home.
func Home(state string) string { return filepath.Join(state, "container", "home") }

// Probe reports what a container would hold, or why there can be none. It starts none.
func Probe(ctx context.Context, o Options) (computer.Enforcement, error) {
	e, err := findEngine(o)
	if err != nil {
		return computer.Enforcement{}, err
	}
	if err := e.learn(ctx); err != nil {
		return computer.Enforcement{}, err
	}
	_, _, noImage := o.image()
	_, noGuest := o.guest()
	if err := errors.Join(noImage, noGuest); err != nil {
		return computer.Enforcement{}, err
	}
	held := computer.Enforcement{
		Backend: e.name(), ReadOnly: true,
		Holds: []string{
			"of this machine's files, only the workspace and what you allow are there",
			"git's hooks and configuration, and protected paths, are read-only",
			"the network is reached only through the proxy",
			"this machine's processes are hidden",
		},
		Gaps: []string{
			"a repository or protected path is guarded only if it existed when the container started",
			"a new .git/commondir can send git to other hooks and configuration",
			"a Unix socket inside the workspace or a shown folder can be reached",
		},
	}
	if e.keepsUser() {
		held.Gaps = append(held.Gaps, "commands are not root, so system packages must come with the image")
	} else {
		held.Gaps = append(held.Gaps, "commands can replace the container's programs, those that checks run included")
	}
	return held, nil
}

func (o Options) guest() (string, error) {
	switch {
	case o.Guest != "":
		if _, err := os.Stat(o.Guest); err != nil {
			return "", fmt.Errorf("a container needs a Linux build of dogged: %w", err)
		}
		return filepath.Abs(o.Guest)
	case runtime.GOOS != "linux":
		return "", errors.New("a container needs a Linux build of dogged; make one with GOOS=linux, and name it in the settings")
	}
	return os.Executable()
}

// The labels of a container.
const (
	sessionLabel = "dogged.session"
	holderLabel  = "dogged.holder"
)

type container struct {
	*guest.Computer
	spec   computer.Spec
	opts   Options
	engine *engine
	holder string
}

// Open returns a computer whose container starts when it is first used.
func Open(spec computer.Spec, o Options) (computer.Computer, error) {
	if !filepath.IsAbs(spec.State) {
		return nil, errors.New("container: the Spec needs an absolute State")
	}
	e, err := findEngine(o)
	if err != nil {
		return nil, err
	}
	c := &container{spec: spec, opts: o, engine: e, holder: rand.Text()}
	c.Computer, err = guest.Open(guest.Options{
		Dir: spec.Dir, Session: spec.Session, Holder: c.holder, Env: environment(spec), Network: spec.Network, Dial: c.dial,
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// dial starts a container, which lives for as long as the connection.
func (c *container) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	program, err := c.opts.guest()
	if err != nil {
		return nil, err
	}
	if err := c.engine.learn(ctx); err != nil {
		return nil, err
	}
	sys, err := c.engine.system(ctx, c.spec.State, c.opts)
	if err != nil {
		return nil, err
	}
	mounts, err := planMounts(c.spec, program, sys.Folders)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(c.engine.runArgs(), sys.mountArgs(), []string{
		"--interactive", "--label", sessionLabel + "=" + c.spec.Session, "--label", holderLabel + "=" + c.holder,
	})
	for _, m := range mounts {
		args = append(args, "--mount", m.String())
	}
	args = append(args, "--entrypoint", guestPath, sys.Image, initArg)
	conn, err := guest.Spawn(c.engine.command(context.WithoutCancel(ctx), args...))
	if err != nil {
		return nil, err
	}
	return connection{conn, sync.OnceValue(func() error {
		err := conn.Close()
		if err == nil {
			return nil
		}
		// The engine's client may have died before its container.
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		return errors.Join(explain(err), c.remove(ctx, holderLabel+"="+c.holder, ""))
	})}, nil
}

type connection struct {
	io.ReadWriter
	close func() error
}

func (c connection) Close() error { return c.close() }

// explain adds the cause to what a system says of a program whose C library it lacks.
func explain(err error) error {
	if text := err.Error(); strings.Contains(text, "GLIBC") || strings.Contains(text, guestPath+": no such file") {
		return fmt.Errorf("%w; this dogged needs a C library that the image lacks, so build it with CGO_ENABLED=0", err)
	}
	return err
}

// EndLeftovers implements computer.Computer. It starts no container.
func (c *container) EndLeftovers(ctx context.Context) error {
	return c.remove(ctx, sessionLabel+"="+c.spec.Session, holderLabel+"="+c.holder)
}

// remove ends the containers that have one label and not the other.
func (c *container) remove(ctx context.Context, label, except string) error {
	ids, err := c.engine.labelled(ctx, label)
	if err != nil || len(ids) == 0 {
		return err
	}
	if except != "" {
		spared, err := c.engine.labelled(ctx, except)
		if err != nil {
			return err
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(spared, id) })
	}
	return c.engine.remove(ctx, ids)
}
