package usage

import (
	"cmp"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

const (
	// cacheLife is the shortest that services keep a prompt.
	cacheLife = 5 * time.Minute
	// Services cache whole blocks, and some nothing of a short prompt. So a call has
	// missed only if the prompt before it had leastCached tokens, and over a tenth of those were not read.
	leastCached = 4096
	slackShare  = 10
)

// counted are the events that history.apply reads.
var counted = []string{
	event.SessionCreated{}.Type(), event.SettingsSet{}.Type(), event.Compacted{}.Type(),
	event.CallStarted{}.Type(), event.CallEnded{}.Type(), event.CallFailed{}.Type(),
}

// call is one that was billed.
type call struct {
	began  time.Time
	model  string
	priced bool
	spend  event.Spend
	missed int
	cause  api.Cause // "" for a hit
}

// history is the fold of one session's calls.
type history struct {
	seq   int64 // as far as the log has been read
	role  event.Role
	calls []call

	context, window int

	settings event.Settings
	open     call
	// last is the latest call that left the conversation in the cache.
	last      call
	compacted bool // since then
}

func (h *history) apply(e event.Event) {
	h.seq = e.Seq
	switch b := e.Body.(type) {
	case event.SessionCreated:
		h.role, h.settings = b.Role, b.Settings
	case event.SettingsSet:
		h.settings = b.Settings
	case event.Compacted:
		h.compacted, h.context = true, 0
	case event.CallStarted:
		h.open = call{began: e.Time, model: b.Model, priced: h.endpoint(b.Model).Price != nil}
	case event.CallFailed:
		if h.open.spend = b.Spend; b.Spend.USD > 0 || b.Spend.Usage.Total() > 0 {
			h.calls = append(h.calls, h.open)
		}
	case event.CallEnded:
		h.end(b)
	}
}

func (h *history) endpoint(id string) model.Endpoint {
	for _, other := range []*model.Endpoint{h.settings.Fallback, h.settings.Reviewer} {
		if other != nil && other.ID() == id {
			return *other
		}
	}
	return h.settings.Model
}

func (h *history) end(b event.CallEnded) {
	c, used := h.open, b.Spend.Usage
	c.spend = b.Spend
	continues := b.Purpose == event.Work || b.Purpose == event.Summary
	if !b.Estimated { // or else nothing is known of the cache
		c.cause, c.missed = h.miss(c, continues)
	}
	h.calls = append(h.calls, c)
	if continues {
		h.last, h.compacted = c, false
		h.context, h.window = used.Total(), h.endpoint(c.model).Window
	}
}

func (h *history) miss(c call, continues bool) (cause api.Cause, tokens int) {
	used := c.spend.Usage
	switch {
	case !continues && used.Input < leastCached:
		return "", 0
	case !continues || h.last.model == "":
		cause = api.FirstCall
	case c.model != h.last.model:
		cause = api.ModelChange
	case h.compacted:
		cause = api.Compaction
	case c.began.Sub(h.last.began) >= cacheLife:
		cause = api.Expiry
	}
	expected := used.Input
	if cause == "" || cause == api.Expiry {
		if expected = min(expected, h.last.spend.Usage.Input); expected < leastCached {
			return "", 0
		}
	}
	if expected-used.Cached <= expected/slackShare {
		return "", 0
	}
	return cmp.Or(cause, api.Unexplained), expected - used.Cached
}
