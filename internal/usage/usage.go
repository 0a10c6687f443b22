// Package usage says, from the sessions' logs, what model calls have cost and why they missed the cache.
package usage

import (
	"context"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/store"
)

// page is how many events are read at once.
const page = 1000

// Book remembers the calls that it has read, so that a report reads only what has
// been appended. The zero value is ready for use, by any number of goroutines.
type Book struct {
	mu        sync.Mutex
	histories map[string]*history
}

// Report covers some days, of which the last is now's, in now's zone.
func (b *Book) Report(ctx context.Context, s *store.Store, now time.Time, days int) (api.Usage, error) {
	t := newTally(now, days)
	sessions, err := s.UpdatedSince(ctx, t.since)
	if err != nil {
		return api.Usage{}, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	// A session that is not listed is kept if it is older than these days. Otherwise it has been deleted.
	histories := map[string]*history{}
	for id, h := range b.histories {
		if h.open.began.Before(t.since) {
			histories[id] = h
		}
	}
	for _, session := range sessions {
		h := b.histories[session.ID]
		if h == nil {
			h = &history{}
		}
		if err := h.catchUp(ctx, s, session); err != nil {
			return api.Usage{}, err
		}
		histories[session.ID] = h
		t.add(session, h)
	}
	b.histories = histories
	return t.usage(), nil
}

func (h *history) catchUp(ctx context.Context, s *store.Store, session store.Active) error {
	for h.seq < session.Head {
		events, err := s.After(ctx, session.ID, h.seq, page, counted...)
		if err != nil {
			return err
		}
		for _, e := range events {
			h.apply(e)
		}
		if len(events) < page {
			h.seq = max(h.seq, session.Head)
		}
	}
	return nil
}
