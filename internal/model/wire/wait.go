package wire

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// longestWait is a month, the period of the longest quota.
const longestWait = 32 * 24 * time.Hour

// retryAfter returns how long the service asked to be left alone, or 0.
func (r *refusal) retryAfter(now time.Time) time.Duration {
	now = r.clock(now)
	return cmp.Or(
		amount(r.header.Get("Retry-After-Ms"), time.Millisecond),
		moment(r.header.Get("Retry-After"), now),
		moment(r.find(`"retrydelay":\s*"([^"]+)"`), now),
		moment(r.find(`(?:try again|retry) (?:in|after) ((?:[\d.]+(?:ms|h|m|s))+)\b`), now),
		moment(r.find(`(?:try again|retry) (?:in|after) ([\d.]+) sec`), now),
		moment(r.find(`"x-ratelimit-reset":\s*"?(\d+)`), now),
		r.exhaustedLimitReset(now),
	)
}

// quotaReset returns the time until an allowance returns, if the body states it.
func (r *refusal) quotaReset(now time.Time) time.Duration {
	now = r.clock(now)
	if at, err := time.Parse("2006-01-02 at 15:04", r.find(`regain access on (\S+ at \d\d:\d\d) utc`)); err == nil {
		// A reset that is due by our clock is still a reset.
		return max(bound(at.Sub(now)), time.Minute)
	}
	return cmp.Or(
		moment(r.find(`"resets_in_seconds":\s*(\d+)`), now),
		moment(strings.ToUpper(r.find(`"resets?_at":\s*"?([\w:.+-]+)`)), now),
	)
}

// exhaustedLimitReset reads the rate-limit headers, which come in pairs of
// "remaining" and "reset", and returns the last reset of a limit that is used up.
func (r *refusal) exhaustedLimitReset(now time.Time) time.Duration {
	var wait time.Duration
	for name := range r.header {
		if strings.Contains(name, "Ratelimit") && strings.Contains(name, "Remaining") && r.header.Get(name) == "0" {
			wait = max(wait, moment(r.header.Get(strings.Replace(name, "Remaining", "Reset", 1)), now))
		}
	}
	return wait
}

// clock prefers the service's idea of the time, to which its dates refer.
func (r *refusal) clock(now time.Time) time.Time {
	if theirs, err := http.ParseTime(r.header.Get("Date")); err == nil {
		return theirs
	}
	return now
}

// find returns the pattern's group. Errors are rare, so the pattern is compiled
// here and not at every start.
func (r *refusal) find(pattern string) string {
	if m := regexp.MustCompile(pattern).FindStringSubmatch(r.body); m != nil {
		return m[1]
	}
	return ""
}

// moment reads the time until a moment given in seconds, as a Go duration, as a
// date, or as Unix seconds or milliseconds. Anything else, or the past, gives 0.
func moment(text string, now time.Time) time.Duration {
	const unixSeconds, unixMillis = 1e9, 1e12 // the least that is taken for each
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= unixSeconds {
		if n >= unixMillis {
			return bound(time.UnixMilli(n).Sub(now))
		}
		return bound(time.Unix(n, 0).Sub(now))
	}
	if d, err := time.ParseDuration(text); err == nil {
		return bound(d)
	}
	if at, err := http.ParseTime(text); err == nil {
		return bound(at.Sub(now))
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return bound(at.Sub(now))
	}
	return amount(text, time.Second)
}

func amount(text string, unit time.Duration) time.Duration {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(unit), float64(longestWait)))
	}
	return 0
}

func bound(d time.Duration) time.Duration { return min(max(0, d), longestWait) }
