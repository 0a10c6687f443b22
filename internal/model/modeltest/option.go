package modeltest

import (
	"bytes"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// KeyEnv is the variable that an Endpoint names when the server wants a key.
const KeyEnv = "MODELTEST_API_KEY"

// cacheMinimum is the shortest prefix that is cached, in tokens.
const cacheMinimum = 1024

// Option changes how a Server behaves.
type Option func(*settings)

type settings struct {
	window        int
	price         model.Price
	key           string
	now           func() time.Time
	bytesPerToken int
	allowRestart  func(*Request) bool
	warmUp        Script
	unknown       []string
}

func defaults() settings {
	return settings{
		window:        200_000,
		price:         model.Price{Input: 2, Output: 10, CacheRead: 0.2, CacheWrite: 2.5, CacheWriteLong: 4},
		now:           time.Now,
		bytesPerToken: 4,
		allowRestart:  func(*Request) bool { return false },
		warmUp:        func(*Request) Reply { return Reply{} },
	}
}

// Window sets how many tokens of input and output fit. The default is 200,000.
func Window(tokens int) Option { return func(s *settings) { s.window = tokens } }

// Price sets the price. The default is $2 in and $10 out, with Anthropic's
// usual factors for the cache.
func Price(price model.Price) Option { return func(s *settings) { s.price = price } }

// Key makes the server refuse every other key. By default any key, or none, will do.
func Key(key string) Option { return func(s *settings) { s.key = key } }

// Clock sets the clock by which cache entries expire and quotas return.
func Clock(now func() time.Time) Option { return func(s *settings) { s.now = now } }

// BytesPerToken sets how text is counted. The default is 4; 1 is the worst case.
// Only what a model would read counts, not the JSON around it.
func BytesPerToken(n int) Option { return func(s *settings) { s.bytesPerToken = n } }

// AllowRestart excuses the requests for which allow is true from extending an
// earlier one, as after a compaction or for a judge.
func AllowRestart(allow func(*Request) bool) Option {
	return func(s *settings) { s.allowRestart = allow }
}

// WarmUps sets a script for warm-ups, which may block, fail or hang. Nothing that it says is sent.
func WarmUps(script Script) Option { return func(s *settings) { s.warmUp = script } }

// Gateway makes the server refuse requests with any of these JSON fields, as one that
// has not heard of them does. That is no mistake of the caller's.
func Gateway(unknown ...string) Option { return func(s *settings) { s.unknown = unknown } }

func (s *settings) unknownField(body []byte) string {
	for _, field := range s.unknown {
		if bytes.Contains(body, []byte(`"`+field+`":`)) { // within a string, the quotes would be escaped
			return field
		}
	}
	return ""
}
