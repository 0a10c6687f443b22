package channel

import (
	"fmt"
	"strings"
	"time"
)

// Manners say when the owner may be disturbed.
type Manners struct {
	Zone    *time.Location
	Quiet   Hours
	Digests []Clock // at least one
	PerHour int     // alerts through one channel, apart from digests
}

// Clock is a time of day, in minutes from midnight.
type Clock int

// Hours is a part of each day, which may span midnight. The zero value is none.
type Hours struct{ From, Until Clock }

func parseClock(text string) (Clock, error) {
	t, err := time.Parse("15:04", strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%q is not a time of day such as 07:30 or 22:00", text)
	}
	return clockOf(t), nil
}

func clockOf(t time.Time) Clock { return Clock(t.Hour()*60 + t.Minute()) }

// ParseClocks reads times of day with commas between them.
func ParseClocks(text string) (clocks []Clock, err error) {
	for part := range strings.SplitSeq(text, ",") {
		clock, err := parseClock(part)
		if err != nil {
			return nil, err
		}
		clocks = append(clocks, clock)
	}
	return clocks, nil
}

// ParseHours reads a span such as 22:00-07:00. Empty text is none.
func ParseHours(text string) (Hours, error) {
	if text == "" {
		return Hours{}, nil
	}
	first, last, _ := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	from, badFrom := parseClock(first)
	until, badUntil := parseClock(last)
	if badFrom != nil || badUntil != nil || from == until {
		return Hours{}, fmt.Errorf("%q is not a part of the day such as 22:00-07:00", text)
	}
	return Hours{from, until}, nil
}

func (m Manners) quiet(t time.Time) bool {
	now, q := clockOf(t.In(m.Zone)), m.Quiet
	if q.From <= q.Until {
		return q.From <= now && now < q.Until
	}
	return q.From <= now || now < q.Until
}

// afterQuiet is the first time from t on that is not quiet. It walks the minutes, so a change of the clocks needs no thought.
func (m Manners) afterQuiet(t time.Time) time.Time {
	for m.quiet(t) {
		t = t.Truncate(time.Minute).Add(time.Minute)
	}
	return t
}

// nextDigest is the time of the first after t. One that falls in quiet hours comes as they end.
func (m Manners) nextDigest(t time.Time) (next time.Time) {
	year, month, today := t.In(m.Zone).Date()
	for day := today - 1; day <= today+1; day++ {
		for _, clock := range m.Digests {
			at := m.afterQuiet(time.Date(year, month, day, 0, int(clock), 0, 0, m.Zone))
			if at.After(t) && (next.IsZero() || at.Before(next)) {
				next = at
			}
		}
	}
	return next
}
