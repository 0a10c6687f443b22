package desk

import (
	"context"
	"iter"
	"sync"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/model"
)

// deltaBuffer is how far a reader may fall behind before it loses deltas.
const deltaBuffer = 256

// deltas passes streaming replies to whoever is watching, and never waits for them.
type deltas struct {
	mu       sync.Mutex
	watchers map[string]map[chan api.DeltaFrame]bool // by session
}

func (d *deltas) publish(id string, delta model.Delta) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for watcher := range d.watchers[id] {
		select {
		case watcher <- api.DeltaFrame{Session: id, Text: delta.Text, Reasoning: delta.Reasoning}:
		default:
		}
	}
}

func (d *deltas) subscribe(ids ...string) (_ chan api.DeltaFrame, stop func()) {
	watcher := make(chan api.DeltaFrame, deltaBuffer)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.watchers == nil {
		d.watchers = map[string]map[chan api.DeltaFrame]bool{}
	}
	for _, id := range ids {
		if d.watchers[id] == nil {
			d.watchers[id] = map[chan api.DeltaFrame]bool{}
		}
		d.watchers[id][watcher] = true
	}
	return watcher, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		for _, id := range ids {
			if delete(d.watchers[id], watcher); len(d.watchers[id]) == 0 {
				delete(d.watchers, id)
			}
		}
	}
}

func (s service) Events(ctx context.Context, prefix string, after int64, follow bool) iter.Seq2[api.Item, error] {
	return func(yield func(api.Item, error) bool) {
		id, err := s.find(ctx, prefix)
		if err != nil {
			yield(api.Item{}, err)
			return
		}
		r := &reader{service: s, id: id, cursor: max(0, after), yield: yield}
		if follow {
			r.follow(ctx)
		} else {
			r.catchUp(ctx)
		}
	}
}

// reader reads the log by its own cursor, so nothing is kept for it and it can miss nothing.
type reader struct {
	service
	id     string
	cursor int64
	yield  func(api.Item, error) bool
}

// catchUp reports whether the reader wants more.
func (r *reader) catchUp(ctx context.Context) bool {
	for e, err := range r.engine.Store.Events(ctx, r.id, r.cursor) {
		if err != nil {
			return r.fail(ctx, err)
		}
		if r.cursor = e.Seq; !r.yield(api.Item{Event: &e}, nil) {
			return false
		}
	}
	return true
}

func (r *reader) fail(ctx context.Context, err error) bool {
	if ctx.Err() == nil {
		r.yield(api.Item{}, refusal(err))
	}
	return false
}

func (r *reader) follow(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	streaming, stop := r.deltas.subscribe(r.id)
	defer stop()
	for r.catchUp(ctx) {
		grown, cursor := make(chan error, 1), r.cursor
		go func() { grown <- r.engine.Store.Await(ctx, r.id, cursor) }()
		if !r.relay(ctx, streaming, grown) {
			return
		}
	}
}

// relay passes deltas on until the log grows. Those left over are dropped, since
// they would arrive after the reply that they are pieces of.
func (r *reader) relay(ctx context.Context, streaming chan api.DeltaFrame, grown <-chan error) bool {
	for {
		select {
		case delta := <-streaming:
			if !r.yield(api.Item{Delta: &api.Delta{Text: delta.Text, Reasoning: delta.Reasoning}}, nil) {
				return false
			}
		case err := <-grown:
			for len(streaming) > 0 {
				<-streaming
			}
			return err == nil || r.fail(ctx, err)
		}
	}
}
