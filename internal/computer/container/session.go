package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/dogged/dogged/internal/computer/guest"
)

// joinTries allows for an agent's container that stops by itself just as a session comes.
const joinTries = 3

// dial enters the agent's container, for as long as the connection lasts.
func (c *container) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	program, err := c.opts.guest()
	if err != nil {
		return nil, err
	}
	if err := c.engine.learn(ctx); err != nil {
		return nil, err
	}
	h, err := c.engine.hold(ctx, c.spec.State, c.opts)
	if err != nil {
		return nil, err
	}
	release := func() error {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return h.release(ctx)
	}
	conn, err := c.enter(ctx, h, program)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	return connection{conn, sync.OnceValue(func() error { return errors.Join(conn.Close(), release()) })}, nil
}

func (c *container) enter(ctx context.Context, h *hold, program string) (conn io.ReadWriteCloser, err error) {
	mounts, err := planMounts(c.spec, program, h.Folders)
	if err != nil {
		return nil, err
	}
	args := append(h.mountArgs(), "--interactive", "--entrypoint", guestPath,
		"--label", systemLabel+"="+h.Name, "--label", sessionLabel+"="+c.spec.Session, "--label", holderLabel+"="+c.holder)
	for _, m := range mounts {
		args = append(args, "--mount", m.String())
	}
	apart := slices.Concat(c.engine.runArgs(""), args, []string{h.Image, apartArg})
	if c.spec.ReadOnly { // on the shared loopback, it could ask another session's server to write for it
		return c.spawn(ctx, apart)
	}
	joined := slices.Concat(c.engine.runArgs(h.Name), args, []string{"--label", joinedLabel + "=" + h.Name, h.Image, joinArg})
	for range joinTries {
		if err = h.start(ctx, program); err == nil {
			conn, err = c.spawn(ctx, joined)
		}
		if err == nil || ctx.Err() != nil {
			return conn, err
		}
	}
	// The agent's container has no log. If Dogged cannot run in this system at all, this says why.
	trial, cause := c.spawn(ctx, apart)
	if cause != nil {
		return nil, cause
	}
	trial.Close()
	return nil, err
}

// spawn returns when the session's first process has said that it is in place.
func (c *container) spawn(ctx context.Context, args []string) (io.ReadWriteCloser, error) {
	client, err := guest.Spawn(c.engine.command(context.WithoutCancel(ctx), args...))
	if err != nil {
		return nil, err
	}
	conn := connection{client, sync.OnceValue(func() error {
		err := client.Close()
		if err == nil {
			return nil
		}
		// The engine's client may have died before its container.
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return errors.Join(explain(err), c.engine.removeLabelled(ctx, holderLabel+"="+c.holder))
	})}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the container does not answer"))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	_, err = io.ReadFull(conn, make([]byte, 1))
	switch {
	case !stop():
		return nil, errors.Join(context.Cause(ctx), conn.Close())
	case err != nil:
		return nil, errors.Join(errors.New("the container did not start"), conn.Close())
	}
	return conn, nil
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
	ids, err := c.engine.labelled(ctx, sessionLabel+"="+c.spec.Session)
	if err != nil || len(ids) == 0 {
		return err
	}
	own, err := c.engine.labelled(ctx, holderLabel+"="+c.holder)
	if err != nil {
		return err
	}
	return c.engine.remove(ctx, slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(own, id) }))
}
