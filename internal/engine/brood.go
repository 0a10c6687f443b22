package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// lookEvery is how often a parent that waits for sub-agents looks at the clock, and at what it sleeps on.
const lookEvery = 500 * time.Millisecond

// brood is the drivers of a session's sub-agents. Each runs on a goroutine, but only
// within its parent's Advance, so whoever drives a session drives all below it.
type brood struct {
	children map[string]*child
	running  int
	rested   chan *child
}

// child belongs to its goroutine while it is running.
type child struct {
	driver  *Driver
	running bool
	fresh   bool // it has not been advanced since it was opened or stopped
	stopped bool
	wake    Wake
	err     error
}

// tend starts each sub-agent that is due, and records the end of each that has come to rest.
// With onlyStopped it leaves alone those that would work.
func (d *Driver) tend(ctx context.Context, onlyStopped bool) error {
	b := &d.brood
	for len(b.rested) > 0 {
		b.receive(<-b.rested)
	}
	for _, task := range d.state.Children.Running {
		if task.Session == "" || !task.Dismissed && (onlyStopped || task.Attempt == "" && d.state.Unwatched()) {
			continue
		}
		c, err := d.openChild(ctx, task)
		switch {
		case err != nil:
			return err
		case c.running:
		case c.err != nil:
			return fmt.Errorf("sub-agent %s: %w", task.Session, c.err)
		case c.fresh || c.wake.Due(d.engine.Now()):
			d.runChild(ctx, c)
		case c.wake.Never():
			return d.collect(ctx, c)
		}
	}
	return nil
}

// openChild also passes on a dismissal that the driver itself decided. Submit does so for people's.
func (d *Driver) openChild(ctx context.Context, task session.Child) (*child, error) {
	c := d.brood.children[task.Session]
	if c == nil {
		driver, err := d.engine.Drive(ctx, task.Session)
		if err != nil {
			return nil, err
		}
		if d.brood.children == nil {
			d.brood = brood{children: map[string]*child{}, rested: make(chan *child, session.MaxChildren)}
		}
		c = &child{driver: driver, fresh: true}
		d.brood.children[task.Session] = c
	}
	if !task.Dismissed || c.stopped {
		return c, nil
	}
	if err := d.commit(ctx); err != nil {
		return nil, err
	}
	c.stopped, c.fresh = true, true
	return c, d.engine.Submit(ctx, task.Session, session.Stop{})
}

func (d *Driver) runChild(ctx context.Context, c *child) {
	b := &d.brood
	c.running, c.fresh = true, false
	b.running++
	ctx, stop := context.WithCancel(ctx)
	go d.beat(ctx) // what it writes is its parent's doing
	go func() {
		defer func() {
			stop()
			if cause := recover(); cause != nil { // which the runner could not catch on this goroutine
				c.err = fmt.Errorf("a bug in Dogged: %v", cause)
			}
			b.rested <- c
		}()
		c.wake, c.err = c.driver.Advance(ctx)
	}()
}

func (b *brood) receive(c *child) {
	c.running = false
	b.running--
}

// collect is a decision, since it can be derived again from the sub-agent's log. So
// its report is taken once, wherever the parent dies. It returns errRethink.
func (d *Driver) collect(ctx context.Context, c *child) error {
	ended := c.driver.state
	delete(d.brood.children, ended.ID)
	if err := c.driver.Close(); err != nil { // its processes must not outlive its report
		return err
	}
	report := d.state.Collect(ended, d.engine.Now())
	if err := d.gatherAttempt(ctx, ended); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		report.Failure = fmt.Sprintf("its work is still in %s, since git could not keep it: %v", ended.Dir, err)
	}
	d.decide(event.Runtime, report)
	return cmp.Or(d.commit(ctx), errRethink)
}

// awaitChildren returns errRethink once a sub-agent comes to rest or anything else has
// happened. If all of them wait for a time, so does their parent.
func (d *Driver) awaitChildren(ctx context.Context, wake Wake) (Wake, error) {
	b := &d.brood
	for _, c := range b.children {
		if !c.running && !c.wake.At.IsZero() && (wake.At.IsZero() || c.wake.At.Before(wake.At)) {
			wake.At = c.wake.At
		}
	}
	if b.running == 0 {
		return wake, nil
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	grown := make(chan error, 1)
	go func(id string, seq int64) { grown <- d.engine.Store.Await(watching, id, seq) }(d.state.ID, d.state.Seq)
	for look := time.Tick(lookEvery); !wake.Due(d.engine.Now()); {
		select {
		case c := <-b.rested:
			b.receive(c)
			return Wake{}, errRethink
		case err := <-grown:
			if err != nil {
				return Wake{}, cmp.Or(context.Cause(ctx), err)
			}
			return Wake{}, cmp.Or(d.CatchUp(ctx), errRethink)
		case <-look:
		}
	}
	return Wake{}, errRethink
}

// rest waits for the goroutines, whose context has ended. The next Advance takes them up again.
func (b *brood) rest() {
	for b.running > 0 {
		b.receive(<-b.rested)
	}
	for _, c := range b.children {
		c.err, c.fresh = nil, c.fresh || c.err != nil
	}
}

func (b *brood) busy() bool {
	for _, c := range b.children {
		if c.driver.Busy() {
			return true
		}
	}
	return false
}

func (b *brood) close() (err error) {
	for _, c := range b.children {
		err = errors.Join(err, c.driver.Close())
	}
	*b = brood{}
	return err
}
