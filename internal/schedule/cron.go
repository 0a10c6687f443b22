package schedule

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// allHours has a bit for each hour of the day.
const allHours = 1<<24 - 1

// Cron is a cron expression in a time zone.
type Cron struct {
	spec cron.SpecSchedule // which is in UTC, and is given the zone's wall clock as if it were that
	zone *time.Location
}

// ParseCron reads five fields, or a word such as @daily.
func ParseCron(text, zone string) (Cron, error) {
	location, err := Zone(zone)
	if err != nil {
		return Cron{}, err
	}
	fields := strings.Fields(text)
	if len(fields) == 5 {
		fields[4] = withoutSeven(fields[4])
	}
	var parsed cron.Schedule
	if !strings.Contains(text, "TZ=") { // on which the parser may panic
		parsed, err = cron.ParseStandard(strings.Join(fields, " "))
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		why := ""
		if err != nil {
			why = fmt.Sprintf(" (%v)", err)
		}
		return Cron{}, fmt.Errorf("%q is not a cron expression%s; give minute, hour, day, month and weekday, as in \"30 9 * * mon-fri\"", text, why)
	}
	spec.Location = time.UTC
	c := Cron{spec: *spec, zone: location}
	if c.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return c, fmt.Errorf("%q never comes; check its day and month", text)
	}
	return c, nil
}

// withoutSeven rewrites the weekdays that call Sunday 7, as most crons allow.
func withoutSeven(weekdays string) string {
	toSunday := regexp.MustCompile(`^(?i)([1-6]|mon|tue|wed|thu|fri|sat)-(7|sun)$`)
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		switch part {
		case "7":
			parts[i] = "0"
		case "0-7":
			parts[i] = "0-6"
		default:
			parts[i] = toSunday.ReplaceAllString(part, "$1-6,0")
		}
	}
	return strings.Join(parts, ",")
}

// Next is the first time after the given one, or zero if none comes in five years.
//
// A time that the clocks skip comes as they jump, and one that they repeat comes the
// first time only. What runs every hour simply follows the clock.
func (c Cron) Next(after time.Time) time.Time {
	after = after.In(c.zone)
	if c.spec.Hour&allHours == allHours {
		return c.nextHourly(after)
	}
	for wall := wallClock(after); ; {
		if wall = c.spec.Next(wall); wall.IsZero() {
			return wall
		}
		if at := firstAt(wall, c.zone); at.After(after) {
			return at
		}
	}
}

// nextHourly goes from one stretch with a single offset to the next.
func (c Cron) nextHourly(after time.Time) time.Time {
	for stretch := after; ; {
		_, offset := stretch.Zone()
		_, end := stretch.ZoneBounds()
		shift := time.Duration(offset) * time.Second
		wall := c.spec.Next(after.UTC().Add(shift))
		if wall.IsZero() {
			return wall
		}
		if at := wall.Add(-shift); end.IsZero() || at.Before(end) {
			return at.In(c.zone)
		}
		stretch, after = end, end.Add(-time.Second)
	}
}

// wallClock is what the clocks show at t, as a time in UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// firstAt is the first moment at which a zone's clocks show a time, or have passed it.
func firstAt(wall time.Time, zone *time.Location) time.Time {
	const furthestOffset = 24 * time.Hour
	for stretch := wall.Add(-furthestOffset).In(zone); ; {
		_, offset := stretch.Zone()
		start, end := stretch.ZoneBounds()
		at := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		switch {
		case at.Before(start):
			return start
		case end.IsZero() || at.Before(end):
			return at
		}
		stretch = end
	}
}
