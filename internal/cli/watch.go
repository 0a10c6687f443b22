package cli

import (
	"context"
	"os"
	"time"

	"github.com/dogged/dogged/internal/cli/view"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/store"
)

// frame is how often a watcher looks. Reading the log in batches keeps the
// display off the driver's path.
const frame = 50 * time.Millisecond

// watcher shows a session's events as they are committed. It is a reader of the
// log like any other, so a slow terminal holds no step up.
type watcher struct {
	store *store.Store
	id    string
	feed  *view.Feed // nil for JSON
	read  int64      // the last Seq that was read
	shown int64      // events up to this one are not printed

	cancel context.CancelFunc
	done   chan error
}

func (a *app) newWatcher(id string, after int64) *watcher {
	w := &watcher{store: a.engine.Store, id: id, shown: after}
	if a.json {
		w.read = after
	} else {
		w.feed = view.For(os.Stdout).Feed()
	}
	return w
}

// watch shows a session's events after the given Seq until stop is called.
func (a *app) watch(ctx context.Context, id string, after int64) *watcher {
	w := a.newWatcher(id, after)
	if w.feed != nil {
		a.engine.OnDelta = func(_ string, delta model.Delta) { w.feed.Stream(delta) }
	}
	ctx, w.cancel = context.WithCancel(context.WithoutCancel(ctx))
	w.done = make(chan error, 1)
	go func() { w.done <- w.follow(ctx, func() bool { return ctx.Err() == nil }) }()
	return w
}

// stop shows the last events, and clears the live status.
func (w *watcher) stop() error {
	w.cancel()
	return <-w.done
}

// follow shows events for as long as more says, and then those that remain.
func (w *watcher) follow(ctx context.Context, more func() bool) error {
	if w.feed != nil {
		defer w.feed.Close()
	}
	ticker := time.NewTicker(frame)
	defer ticker.Stop()
	for {
		last := !more()
		if err := w.showNew(context.WithoutCancel(ctx)); err != nil || last {
			return err
		}
		if w.feed != nil {
			w.feed.Draw(time.Now())
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

func (w *watcher) showNew(ctx context.Context) error {
	for e, err := range w.store.Events(ctx, w.id, w.read) {
		if err == nil {
			err = w.show(e)
		}
		if err != nil {
			return err
		}
		w.read, w.shown = e.Seq, max(w.shown, e.Seq)
	}
	return nil
}

func (w *watcher) show(e event.Event) error {
	if w.feed == nil {
		return printJSON(e)
	}
	w.feed.Add(e, e.Seq > w.shown)
	return nil
}
