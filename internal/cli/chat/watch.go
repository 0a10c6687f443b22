package chat

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

const (
	// A server that cannot be reached is tried this often, and this many times in a row.
	retryEvery = time.Second
	retries    = 120
	// pollEvery is how often a status is read that can change with no event: a
	// driver's coming or going leaves none.
	pollEvery = time.Second
	// mostItems bounds a batch of news.
	mostItems = 256
)

// news is what has happened in a session since the last news.
type news struct {
	items   []api.Item
	session *api.Session // read after the items, unless they are only deltas
	offline bool         // the service cannot be reached, for now
	err     error        // the end of all news
}

// watcher follows one session, through restarts of the server too.
type watcher struct {
	svc   api.Service
	id    string
	after int64
	news  chan news
	stop  context.CancelFunc
}

// watch sends news of the events after a Seq, starting with the session's status.
// The channel is closed when the watcher stops.
func watch(ctx context.Context, svc api.Service, id string, after int64) *watcher {
	ctx, stop := context.WithCancel(ctx)
	w := &watcher{svc: svc, id: id, after: after, news: make(chan news), stop: stop}
	go w.run(ctx)
	return w
}

func (w *watcher) run(ctx context.Context) {
	defer close(w.news)
	for failures := 1; ; failures++ {
		connected, err := w.follow(ctx)
		if connected {
			failures = 1
		}
		switch {
		case ctx.Err() != nil:
			return
		case isFinal(err):
			send(ctx, w.news, news{err: err})
			return
		case failures == retries:
			send(ctx, w.news, news{err: fmt.Errorf("%w; once the server is back, run `dogged chat %s`", err, w.id)})
			return
		}
		send(ctx, w.news, news{offline: true})
		select {
		case <-time.After(retryEvery):
		case <-ctx.Done():
		}
	}
}

// isFinal reports whether trying again would meet the same error.
func isFinal(err error) bool {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Code != api.Internal && refusal.Code != api.TooMany
	}
	return errors.As(err, new(*event.NewerError))
}

// follow passes on news for as long as one connection lasts.
func (w *watcher) follow(ctx context.Context) (connected bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream := w.open(ctx)
	var poll <-chan time.Time
	var n news
	for stale := true; ; n, stale = (news{}), false {
		if connected {
			select {
			case item, open := <-stream.items:
				if !open {
					return true, stream.err
				}
				n.items = stream.batch(item)
			case <-poll:
				stale = true
			}
		}
		seen := w.after
		for _, item := range n.items {
			if item.Event != nil {
				seen, stale = item.Event.Seq, true
			}
		}
		if stale {
			session, err := w.svc.Get(ctx, w.id)
			if err != nil {
				return connected, err
			}
			n.session, poll = &session, pollAfter(session.Status)
		}
		send(ctx, w.news, n)
		w.after, connected = seen, true
	}
}

func pollAfter(status api.Status) <-chan time.Time {
	if status == api.Working || status == api.Inactive {
		return time.After(pollEvery)
	}
	return nil
}

// stream reads ahead, so that a burst of items costs one status and one redraw.
type stream struct {
	items chan api.Item
	err   error // why items is closed
}

func (w *watcher) open(ctx context.Context) *stream {
	s := &stream{items: make(chan api.Item, mostItems), err: errors.New("the server ended the stream of events")}
	events := w.svc.Events(ctx, w.id, w.after, true)
	go func() {
		defer close(s.items)
		for item, err := range events {
			if err != nil {
				s.err = err
				return
			}
			send(ctx, s.items, item)
		}
	}()
	return s
}

// batch returns first, and the items that have already arrived after it.
func (s *stream) batch(first api.Item) []api.Item {
	items := []api.Item{first}
	for range len(s.items) {
		items = append(items, <-s.items)
	}
	return items
}

func send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}
