package session

import (
	"cmp"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// inTransit is how much later than its start a call may reach the cache.
const inTransit = 10 * time.Second

// Cache is what the model's service holds of the history, as far as the log shows.
type Cache struct {
	Holder  string // the model and address that the rest is true of
	Counted bool   // it has reported tokens read or written, so a count of none means a miss
	Entry   Entry
	Sending *Entry // what the call under way will leave, if it sends the history

	Rhythm Rhythm
	Typed  time.Time // when the owner began a message, until something follows from that
	Tried  bool      // a warm-up has been asked for since the last work
	// Undisturbed means that nothing has been appended since a warm-up began.
	Undisturbed bool
}

// Entry is the history as one call left it in the cache.
type Entry struct {
	At       time.Time // when that call began
	Lifetime time.Duration
	Tokens   int // zero if nothing is cached
	Receipt  model.Receipt
}

// Expires is when the history's entry lapses. It is zero if nothing is cached, as
// after a compaction or a change of model.
func (c *Cache) Expires() time.Time {
	if c.Entry.Tokens == 0 {
		return time.Time{}
	}
	return c.Entry.At.Add(c.Entry.Lifetime)
}

// Warm reports whether a call that began now would read the history from the cache.
func (c *Cache) Warm(now time.Time) bool { return now.Before(c.Expires()) }

// applyToCache comes after the session's settings are folded, and before its context is.
func (s *State) applyToCache(e event.Event) {
	c, m := &s.Cache, s.Model()
	switch b := e.Body.(type) {
	case event.SessionCreated, event.SettingsSet, event.ModelChanged:
		if holder := m.ID() + " " + m.BaseURL; holder != c.Holder {
			*c = Cache{Holder: holder, Rhythm: c.Rhythm}
		}
	case event.Compacted:
		c.Entry, c.Rhythm.Tokens = Entry{}, 0 // no lifetime would have bridged the pause around it
	case event.CallStarted:
		c.open(b, e.Time, m.Cache)
	case event.CallEnded:
		if c.Sending != nil {
			c.keep(b, s.Context.Likely(), m.Cache)
		}
	case event.CallFailed:
		// A reply that broke off has renewed what it read.
		if c.Sending != nil && b.Spend.Usage.Cached >= c.Entry.Tokens {
			c.Entry.At, c.Entry.Lifetime = c.Sending.At, min(c.Entry.Lifetime, c.Sending.Lifetime)
		}
		c.Sending = nil
	}
}

func (c *Cache) open(b event.CallStarted, at time.Time, caching model.Caching) {
	// Early logs state no lifetime.
	if b.Lifetime == 0 && b.Purpose != event.Work && b.Purpose != event.Summary {
		return
	}
	c.Sending = &Entry{At: at, Lifetime: cmp.Or(b.Lifetime, caching.Lifetime(false))}
	if c.Warm(at) { // reading an entry renews it, but does not lengthen its life
		c.Sending.Lifetime = min(c.Sending.Lifetime, c.Entry.Lifetime)
	}
}

// keep records what an answered call has left. Likely is its input, in case the service did not say.
func (c *Cache) keep(b event.CallEnded, likely int, caching model.Caching) {
	entry, used := *c.Sending, b.Spend.Usage
	entry.Tokens, entry.Receipt = used.Input, b.Receipt
	if b.Estimated {
		entry.Tokens = likely
	}
	if b.Receipt.Shortened {
		entry.Lifetime = caching.Lifetime(false)
	}
	if b.Purpose == event.Work || b.Purpose == event.WarmUp {
		c.Rhythm = c.Rhythm.after(entry.At, entry.Tokens, caching)
	}
	if entry.Tokens < caching.Smallest() {
		entry.Tokens = 0
	}
	c.Entry, c.Sending = entry, nil
	c.Counted = c.Counted || used.Cached+used.Written > 0
	c.Tried = c.Tried && b.Purpose != event.Work
}

// Started is the intent to make a call now, with what it should read from the cache.
func (s *State) Started(call CallModel, now time.Time) event.CallStarted {
	started := event.CallStarted{Purpose: call.Purpose, Model: call.Model.ID(), Reserved: call.Worst()}
	if call.Room == 0 {
		started.Lifetime = call.Model.Cache.Lifetime(call.Long)
		if s.Cache.Warm(now) {
			started.Expected = s.Cache.Entry.Tokens
		}
	}
	return started
}

// Missed returns the event to follow the CallEnded of the call under way, if its
// reply shows a miss. Services keep whole blocks, so a shortfall of less than the
// least that they keep is none.
func (s *State) Missed(reply model.Reply) []event.Body {
	c := &s.Cache
	lost := min(c.Entry.Tokens, reply.Usage.Input) - reply.Usage.Cached
	if c.Sending == nil || !c.Counted || lost < s.Model().Cache.Smallest() {
		return nil
	}
	miss := event.CacheMissed{Cause: event.Unexplained, Tokens: lost, Gap: c.Sending.At.Sub(c.Entry.At), Diagnosis: reply.Diagnosis}
	switch {
	case reply.Differs != "":
		miss.Cause = event.Differs(reply.Differs)
	case !c.Warm(c.Sending.At.Add(inTransit)):
		miss.Cause = event.Expired
	case reply.Diagnosis != "":
		miss.Cause = event.Diagnosed
	}
	return []event.Body{miss}
}
