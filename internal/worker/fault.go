package worker

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/model"
)

const (
	// unknownReset is how long to wait for a quota that gives no time.
	unknownReset = 30 * time.Minute
	shortestWait = time.Minute
	longestWait  = 32 * 24 * time.Hour
)

// find returns the groups of a pattern's first match, whatever the case. Failures
// are rare, so patterns are compiled as they are needed.
func find(pattern, text string) []string {
	return regexp.MustCompile(`(?i)` + pattern).FindStringSubmatch(text)
}

// quotaNotice is narrow enough to be looked for in the output of any command.
const quotaNotice = `(hit|reached|exceeded) your [\w' -]{0,30}limit|(usage|hour|weekly|daily) limit (has been |is )?(reached|exceeded)|` +
	`exhausted your|out of (extra )?usage|quota (exceeded|exhausted|will reset)`

// faultOf classifies the words with which a program has failed.
func faultOf(message string) model.Fault {
	message = strings.ReplaceAll(message, "not your usage limit", "429")
	for _, kind := range []struct {
		fault   model.Fault
		pattern string
	}{
		{model.NoCredit, `credit balance|insufficient[_ ](quota|balance|credit)|out of credits|billing details`},
		{model.Quota, quotaNotice + `|usage limit`},
		{model.Overflow, `prompt is too long|context (window|length)|too many tokens`},
		{model.BadKey, `not logged in|log ?in\b|sign ?in\b|authenticat|auth method|unauthori[sz]ed|\b401\b|api[ _-]?key|token (has )?expired`},
		{model.Unreachable, `unable to connect|cannot connect|connection (error|refused|failed)|econnrefused|enotfound|fetch failed|error sending request`},
		{model.Transient, `\b(429|5\d\d)\b|overloaded|rate.?limit|high demand|at capacity|timed? ?out|stream (error|disconnected)|try again`},
	} {
		if find(kind.pattern, message) != nil {
			return kind.fault
		}
	}
	return model.Rejected
}

// forgot reports whether a program has failed for want of the conversation that it was to continue.
func forgot(message string) bool {
	return find(`no conversation found|no rollout found|session not found|error resuming session`, message) != nil
}

// untilReset is how long to wait for the quota that a notice speaks of. Resets may be zero.
func untilReset(notice string, resets, now time.Time) time.Duration {
	if resets.IsZero() {
		resets = resetIn(notice, now)
	}
	return min(max(resets.Sub(now), shortestWait), longestWait)
}

func resetIn(notice string, now time.Time) time.Time {
	if m := find(`\|(\d{10})\b`, notice); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	if m := find(`(\d{4}-\d\d-\d\d)(?: at |T| )(\d\d:\d\d)[\d:.]*(?: UTC|Z)`, notice); m != nil {
		if at, err := time.Parse("2006-01-02 15:04", m[1]+" "+m[2]); err == nil {
			return at
		}
	}
	if m := find(`\b(?:in|after) ((?:\d{1,6} ?(?:days?|hours?|minutes?|seconds?|hr|min|[dhms])[, ]*(?:and )?)+)(?:\W|$)`, notice); m != nil {
		return now.Add(span(m[1]))
	}
	if at, ok := clockTime(notice, now); ok {
		return at
	}
	return now.Add(unknownReset)
}

// span reads the likes of "2h3m" and "4 days 2 hours".
func span(text string) (d time.Duration) {
	units := map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second}
	for _, m := range regexp.MustCompile(`(\d+) ?([dhms])`).FindAllStringSubmatch(strings.ToLower(text), -1) {
		d += time.Duration(min(number(m[1]), int(longestWait/units[m[2]]))) * units[m[2]]
	}
	return d
}

// clockTime reads the likes of "3pm (Europe/Paris)" and "Dec 27th, 2026 3:05 PM" as the next such time.
func clockTime(notice string, now time.Time) (time.Time, bool) {
	m := find(`(?:\b([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4} )?(?:at )?)?\b(\d\d?)(?::(\d\d))? ?([ap])m\b(?: \(([\w/+-]+)\))?`, notice)
	if m == nil {
		return now, false
	}
	if zone, err := time.LoadLocation(m[6]); err == nil && m[6] != "" {
		now = now.In(zone)
	}
	hour := number(m[3]) % 12
	if strings.EqualFold(m[5], "p") {
		hour += 12
	}
	year, month, day := now.Date()
	years, days := 0, 1
	if named, err := time.Parse("Jan", m[1]); err == nil {
		month, day, years, days = named.Month(), number(m[2]), 1, 0
	}
	at := time.Date(year, month, day, hour, number(m[4]), 0, 0, now.Location())
	if now.Sub(at) > time.Hour { // one that has only just passed is a quota that is late
		at = at.AddDate(years, 0, days)
	}
	return at, true
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // none at all are zero
	return n
}
