package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool/sleep"
)

// Wake says when an idle session next needs Advance, besides when a command arrives.
type Wake struct {
	At time.Time // zero if no time will wake it
	// Stirred, if set, reports whether the file or process that it sleeps on has
	// stirred. It is cheap, and may be called after the driver is closed.
	Stirred func() bool
}

// Never reports whether only a command can wake the session.
func (w Wake) Never() bool { return w.At.IsZero() && w.Stirred == nil }

// Due reports whether the time has come, or what it sleeps on has stirred.
func (w Wake) Due(now time.Time) bool {
	return !w.At.IsZero() && !now.Before(w.At) || w.Stirred != nil && w.Stirred()
}

// idle commits what is staged and returns how to be woken. It returns errRethink
// if what the agent sleeps on has stirred already.
func (d *Driver) idle(ctx context.Context, a session.Idle) (Wake, error) {
	wake := Wake{At: a.Until}
	if a.Watch == nil {
		return wake, d.commit(ctx)
	}
	if err := d.openTools(ctx); err != nil {
		return wake, err
	}
	subject, stamp, c, sh := a.Watch.Subject, a.Watch.Stamp, d.computer, d.shell
	news := func() string {
		if sleep.Stamp(c, subject) == stamp {
			return ""
		}
		return subject + " has changed"
	}
	if a.Watch.For == event.ForProcess {
		news = func() string { return sh.Ended(subject) }
	}
	if reason := news(); reason != "" {
		d.decide(event.Runtime, event.Woken{Reason: reason})
		return wake, errRethink
	}
	wake.Stirred = func() bool { return news() != "" }
	return wake, d.commit(ctx)
}

// Busy reports whether a background process of the agent is running, which Close would end.
func (d *Driver) Busy() bool { return d.shell != nil && d.shell.Busy() }

func (d *Driver) notify(ctx context.Context, a session.Notify) error {
	d.decide(event.Runtime, event.Notified{Card: a.Card.ID})
	if err := d.commit(ctx); err != nil || d.engine.Notify == nil {
		return err
	}
	d.engine.Notify(ctx, d.state.ID, fmt.Sprintf("%s needs you: %s", d.state.Title(), session.Gist(a.Card)))
	return nil
}
