package session

import (
	"slices"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// recentPauses is how many pauses the choice of a lifetime looks back on.
const recentPauses = 6

// Rhythm is how the session's calls have been spaced. It keeps pauses rather than
// calls, so that a burst of quick steps does not hide the slow check before it.
type Rhythm struct {
	Last   time.Time // the start of the last work or warm-up
	Tokens int       // its input, or zero if that has been compacted
	Added  int       // to the history since the last pause
	Gaps   []Gap
}

// Gap is a pause between two calls that outlasted the short lifetime.
type Gap struct {
	Length time.Duration
	Held   int // tokens that the second call could have read
	Added  int // to the history since the pause before
}

// after is the rhythm with one more call.
func (r Rhythm) after(at time.Time, input int, caching model.Caching) Rhythm {
	held := min(r.Tokens, input)
	if length := at.Sub(r.Last); held > 0 && length >= caching.Lifetime(false) {
		recent := r.Gaps[max(0, len(r.Gaps)+1-recentPauses):]
		r.Gaps, r.Added = append(slices.Clone(recent), Gap{Length: length, Held: held, Added: r.Added}), 0
	}
	r.Last, r.Tokens, r.Added = at, input, r.Added+input-held
	return r
}

// favoursLong reports whether the long lifetime would have been the cheaper of
// late. It saves a write of the history at each pause that it bridges, and costs
// more for every token that is written.
func (r Rhythm) favoursLong(m model.Endpoint) bool {
	p := m.Price
	if m.Cache.Long == 0 || p == nil || p.CacheWriteLong == 0 {
		return false
	}
	bridged, written := 0, r.Added
	for _, gap := range r.Gaps {
		if written += gap.Added; gap.Length < m.Cache.Long {
			bridged += gap.Held
		} else {
			written += gap.Held
		}
	}
	return float64(bridged)*(p.CacheWrite-p.CacheRead) > float64(written)*max(0, p.CacheWriteLong-p.CacheWrite)
}

// withLifetime asks for the long lifetime in a work call, if that is wanted.
func (s *State) withLifetime(action Action, now time.Time) Action {
	if call, ok := action.(CallModel); ok && call.Purpose == event.Work {
		return s.lengthen(call, s.left(), now)
	}
	return action
}

// lengthen asks for the long lifetime if it pays and the funds cover it. The choice
// is made when the history is written afresh, and holds while the cache is warm:
// reading a short entry would not make it long, and a long one is paid for already.
func (s *State) lengthen(call CallModel, f funds, now time.Time) CallModel {
	c, m, long := &s.Cache, call.Model, call
	if c.Warm(now) {
		long.Long = c.Entry.Lifetime == m.Cache.Long
	} else {
		long.Long = c.Rhythm.after(now, s.Context.Likely(), m.Cache).favoursLong(m)
	}
	if long.Worst().USD > f.usd {
		return call
	}
	return long
}
