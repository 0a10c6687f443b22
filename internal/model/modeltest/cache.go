package modeltest

import (
	"time"

	"github.com/dogged/dogged/internal/model"
)

// The lifetimes of cache entries. Those of an hour or more cost extra to write.
const (
	messagesLifetime      = 5 * time.Minute
	messagesLongLifetime  = time.Hour
	responsesLifetime     = 30 * time.Minute
	responsesLongLifetime = 12 * time.Hour
	chatLifetime          = 5 * time.Minute
)

func caching(wire model.Wire, minimum int) model.Caching {
	switch wire {
	case model.Messages:
		return model.Caching{Short: messagesLifetime, Long: messagesLongLifetime, Minimum: minimum, Prewarm: true, Diagnoses: true}
	case model.Responses:
		return model.Caching{Short: responsesLifetime, Long: responsesLongLifetime, Minimum: minimum, Prewarm: true, Diagnoses: true}
	}
	return model.Caching{Short: chatLifetime, Minimum: minimum}
}

// cache is a service's prompt cache: the prefixes that ended at a marker.
// Where a service caches unasked, the decoder places the marker.
type cache map[cacheKey]cacheEntry

type cacheKey struct {
	prefix digest
	tuning string
}

type cacheEntry struct {
	used     time.Time
	lifetime time.Duration
}

// use reads and writes the cache for a request, and returns the prompt's usage.
func (c cache) use(req *Request, now time.Time, minimum int) model.Usage {
	usage := model.Usage{Input: req.Tokens}
	for i, b := range req.blocks {
		if b.marker > 0 {
			usage.Cached = max(usage.Cached, c.read(req, i, now))
		}
	}
	for i, b := range req.blocks {
		if b.marker == 0 || b.total < minimum {
			continue
		}
		key := req.cacheKey(i)
		if old := c[key]; !old.alive(now) {
			c[key] = cacheEntry{used: now, lifetime: b.marker}
		}
		usage.Written = max(0, b.total-usage.Cached)
		if b.marker >= time.Hour {
			usage.WrittenLong = usage.Written
		}
	}
	if req.Wire == model.Chat {
		// Writing is free, and reading goes in whole steps.
		const step = 128
		return model.Usage{Input: usage.Input, Cached: usage.Cached / step * step}
	}
	return usage
}

// read finds the longest live prefix that the marker on a block can see,
// renews it for the lifetime that it was written with, and returns its tokens.
func (c cache) read(req *Request, marked int, now time.Time) int {
	reach := len(req.blocks)
	if req.Wire == model.Messages {
		reach = 20
	}
	for i := marked; i > 0 && reach > 0; i-- {
		key := req.cacheKey(i)
		if entry := c[key]; entry.alive(now) {
			entry.used = now
			c[key] = entry
			return req.blocks[i].total
		}
		// A run of calls, or of results, is one position.
		kind := req.blocks[i].kind
		if kind != req.blocks[i-1].kind || (kind != model.CallPart && kind != model.ResultPart) {
			reach--
		}
	}
	return 0
}

func (e cacheEntry) alive(now time.Time) bool {
	return e.lifetime > 0 && now.Sub(e.used) < e.lifetime
}

func (r *Request) cacheKey(i int) cacheKey {
	b := r.blocks[i]
	if b.kind == "" {
		return cacheKey{prefix: b.prefix}
	}
	return cacheKey{prefix: b.prefix, tuning: r.tuning}
}
