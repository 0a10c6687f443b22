package store

import (
	"context"
	"maps"
	"slices"
)

// Feed says which sessions have changed: by an append, a deletion or a new read
// mark. Changes merge, so a slow reader costs one entry a session. It is for one goroutine.
type Feed struct {
	store *Store
	// Ready receives when Take may have something.
	Ready <-chan struct{}
	// Close must be called.
	Close func()

	heads map[string]int64 // as of the last look for other processes' appends
	// These two are under the watches' lock.
	changed   map[string]bool
	outsiders bool
}

// everyone stands for all sessions, as changed by any process.
const everyone = "*"

// Feed begins to follow all sessions.
func (s *Store) Feed(ctx context.Context) (_ *Feed, err error) {
	f, w := &Feed{store: s, changed: map[string]bool{}}, &s.watches
	ready, stop := s.watch(everyone)
	w.mu.Lock()
	w.feeds = append(w.feeds, f)
	w.mu.Unlock()
	f.Ready, f.Close = ready, func() {
		stop()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.feeds = slices.DeleteFunc(w.feeds, func(other *Feed) bool { return other == f })
	}
	if f.heads, err = s.heads(ctx); err != nil {
		f.Close()
		return nil, s.explain(err)
	}
	return f, nil
}

// Take returns the sessions that have changed since the last call. It may repeat one that has not.
func (f *Feed) Take(ctx context.Context) ([]string, error) {
	w := &f.store.watches
	w.mu.Lock()
	changed, outsiders := f.changed, f.outsiders
	f.changed, f.outsiders = map[string]bool{}, false
	w.mu.Unlock()

	if outsiders {
		heads, err := f.store.heads(ctx)
		if err != nil {
			return nil, f.store.explain(err)
		}
		for _, either := range []map[string]int64{heads, f.heads} {
			for id := range either {
				if heads[id] != f.heads[id] {
					changed[id] = true
				}
			}
		}
		f.heads = heads
	} else {
		for id := range changed {
			f.heads[id] = -1 // so that its deletion by another process is a difference too
		}
	}
	return slices.Sorted(maps.Keys(changed)), nil
}

func (s *Store) heads(ctx context.Context) (map[string]int64, error) {
	rows, err := s.readers.QueryContext(ctx, `SELECT id, head FROM sessions`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	heads := map[string]int64{}
	for rows.Next() {
		var id string
		var head int64
		if err := rows.Scan(&id, &head); err != nil {
			return nil, err
		}
		heads[id] = head
	}
	return heads, rows.Err()
}
