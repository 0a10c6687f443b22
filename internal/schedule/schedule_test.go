package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/schedule"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ name, cron, zone, from, want string }{
		{"a skipped time", "30 2 * * *", "America/New_York", "2027-03-13T12:00:00Z", "2027-03-14T03:00:00-04:00 2027-03-15T02:30:00-04:00"},
		{"two skipped times are one", "0,30 2 * * *", "America/New_York", "2027-03-13T12:00:00Z", "2027-03-14T03:00:00-04:00 2027-03-15T02:00:00-04:00"},
		{"a repeated time", "30 1 * * *", "America/New_York", "2027-11-06T12:00:00Z", "2027-11-07T01:30:00-04:00 2027-11-08T01:30:00-05:00"},
		{"from within the repeat", "30 1 * * *", "America/New_York", "2027-11-07T01:10:00-05:00", "2027-11-08T01:30:00-05:00"},
		{"hourly, in autumn", "0 * * * *", "Europe/Paris", "2027-10-31T01:30:00+02:00", "2027-10-31T02:00:00+02:00 2027-10-31T02:00:00+01:00 2027-10-31T03:00:00+01:00"},
		{"hourly, in spring", "15 * * * *", "Europe/Paris", "2027-03-28T01:00:00+01:00", "2027-03-28T01:15:00+01:00 2027-03-28T03:15:00+02:00"},
		{"a skipped midnight", "@daily", "America/Santiago", "2027-09-04T12:00:00Z", "2027-09-05T01:00:00-03:00 2027-09-06T00:00:00-03:00"},
		{"Sunday as 7", "0 9 * * 6-7", "UTC", "2027-01-01T00:00:00Z", "2027-01-02T09:00:00Z 2027-01-03T09:00:00Z 2027-01-09T09:00:00Z"},
		{"a day or a weekday", "0 0 13 * fri", "UTC", "2027-01-09T00:00:00Z", "2027-01-13T00:00:00Z 2027-01-15T00:00:00Z"},
		{"a leap day", "0 0 29 2 *", "Asia/Ho_Chi_Minh", "2027-01-01T00:00:00Z", "2028-02-29T00:00:00+07:00 2032-02-29T00:00:00+07:00"},
	} {
		cron, err := schedule.ParseCron(c.cron, c.zone)
		if err != nil {
			t.Fatal(c.name, err)
		}
		next := at(t, c.from)
		for want := range strings.FieldsSeq(c.want) {
			if next = cron.Next(next); next.Format(time.RFC3339) != want {
				t.Errorf("%s: got %s, want %s", c.name, next.Format(time.RFC3339), want)
			}
		}
	}
}

func TestADailyTimeComesOnceEveryDay(t *testing.T) {
	for _, zone := range []string{"America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Havana", "Asia/Kolkata"} {
		for _, expression := range []string{"0 0 * * *", "30 0 * * *", "0 1 * * *", "45 1 * * *", "0 2 * * *", "15 2 * * *", "0 3 * * *"} {
			cron, err := schedule.ParseCron(expression, zone)
			if err != nil {
				t.Fatal(err)
			}
			last := cron.Next(at(t, "2027-01-01T12:00:00Z"))
			for range 730 {
				next := cron.Next(last)
				if want := time.Date(last.Year(), last.Month(), last.Day()+1, 0, 0, 0, 0, time.UTC); next.Format(time.DateOnly) != want.Format(time.DateOnly) {
					t.Fatalf("%s in %s: %v follows %v", expression, zone, next, last)
				}
				last = next
			}
		}
	}
}

func TestIntervalsKeepToTheirStart(t *testing.T) {
	next, err := schedule.Next(event.Trigger{Every: "90m"}, at(t, "2027-01-01T00:10:00Z"), at(t, "2027-01-01T03:10:00Z"))
	if err != nil || !next.Equal(at(t, "2027-01-01T04:40:00Z")) {
		t.Errorf("got %v, %v", next, err)
	}
}

func TestCheckSaysWhatIsWrong(t *testing.T) {
	for want, trigger := range map[string]event.Trigger{
		"small letters":         {Name: "../x", Task: "t", Every: "1h"},
		"exactly one":           {Name: "a", Task: "t", Every: "1h", Cron: "@daily"},
		"what the job is to do": {Name: "a", Every: "1h"},
		"not an interval":       {Name: "a", Task: "t", Every: "1ms"},
		"never comes":           {Name: "a", Task: "t", Cron: "0 0 30 2 *"},
		"minute, hour":          {Name: "a", Task: "t", Cron: "TZ=UTC"},
		"not a cron":            {Name: "a", Task: "t", Cron: "@every 1s"},
		"above maximum":         {Name: "a", Task: "t", Cron: "61 * * * *"},
		"not a time zone":       {Name: "a", Task: "t", Cron: "@daily", Zone: "Mars/Olympus"},
		"has passed":            {Name: "a", Task: "t", At: "2026-01-01 09:00", Zone: "UTC"},
		"not a time;":           {Name: "a", Task: "t", At: "tomorrow"},
		"github or standard":    {Name: "a", Webhook: "unsigned"},
	} {
		if err := schedule.Check(&trigger, at(t, "2027-01-01T00:00:00Z")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", trigger, err, want)
		}
	}
}
