package store

import (
	"context"
	"sync"
	"time"
)

// pollInterval is how soon another process's append is noticed.
const pollInterval = 100 * time.Millisecond

// watches wakes those who follow a log. This process's appends wake them at
// once. For other processes there is one poll, while anyone is watching.
type watches struct {
	mu       sync.Mutex
	channels map[string]map[chan struct{}]bool // by session
	stopPoll context.CancelFunc
}

// watch returns a channel that receives when a session's log may have grown.
func (s *Store) watch(id string) (grown <-chan struct{}, stop func()) {
	w, channel := &s.watches, make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.channels) == 0 {
		var ctx context.Context
		ctx, w.stopPoll = context.WithCancel(context.Background())
		w.channels = map[string]map[chan struct{}]bool{}
		go s.poll(ctx)
	}
	if w.channels[id] == nil {
		w.channels[id] = map[chan struct{}]bool{}
	}
	w.channels[id][channel] = true
	return channel, func() { w.remove(id, channel) }
}

func (w *watches) remove(id string, channel chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.channels[id], channel); len(w.channels[id]) == 0 {
		delete(w.channels, id)
	}
	if len(w.channels) == 0 {
		w.stopPoll()
	}
}

func (w *watches) notify(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	signal(w.channels[id])
}

func (w *watches) notifyAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, channels := range w.channels {
		signal(channels)
	}
}

func signal(channels map[chan struct{}]bool) {
	for channel := range channels {
		select {
		case channel <- struct{}{}:
		default:
		}
	}
}

// poll relies on data_version, which changes only when another connection commits.
func (s *Store) poll(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for seen := int64(-1); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var version int64
		// On an error the watchers are woken too: their own reads will report it.
		if err := s.writer.QueryRow("PRAGMA data_version").Scan(&version); err != nil || version != seen {
			s.watches.notifyAll()
		}
		seen = version
	}
}

// Await returns once a session's log has grown beyond seq, or with the cause when ctx ends.
func (s *Store) Await(ctx context.Context, id string, seq int64) error {
	grown, stop := s.watch(id)
	defer stop()
	for {
		var head int64
		err := s.readers.QueryRow(`SELECT head FROM sessions WHERE id = ?`, id).Scan(&head)
		if err != nil || head > seq {
			return s.explain(err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-grown:
		}
	}
}
