package usage

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/store"
)

// log writes a history in which each call costs a dollar.
type log struct {
	history
	now   time.Time
	model string
}

func newLog(role event.Role, now time.Time) *log {
	l := &log{now: now, model: "a/main"}
	l.add(event.SessionCreated{Role: role, Settings: event.Settings{
		Model:    model.Endpoint{Provider: "a", Name: "main", Window: 100_000, Price: &model.Price{}},
		Fallback: &model.Endpoint{Provider: "a", Name: "spare", Window: 50_000},
	}})
	return l
}

func (l *log) add(body event.Body) { l.apply(event.Event{Time: l.now, Body: body}) }

func (l *log) call(purpose event.Purpose, input, cached int) {
	l.add(event.CallStarted{Purpose: purpose, Model: l.model})
	l.add(event.CallEnded{Purpose: purpose, Spend: event.Spend{USD: model.Dollar, Usage: model.Usage{Input: input, Cached: cached, Output: 10}}})
}

func TestEachMissHasItsCause(t *testing.T) {
	l := newLog(event.Agent, time.Now())
	step := func(purpose event.Purpose, input, cached int, cause api.Cause, missed int) {
		t.Helper()
		l.call(purpose, input, cached)
		if c := l.calls[len(l.calls)-1]; c.cause != cause || c.missed != missed {
			t.Errorf("got %q for %d tokens, want %q for %d", c.cause, c.missed, cause, missed)
		}
	}
	step(event.Work, 3000, 0, api.FirstCall, 3000)
	step(event.Work, 10_000, 0, "", 0)    // the one before was too short to be cached
	step(event.Work, 40_000, 9900, "", 0) // what is new cannot be read
	step(event.Work, 41_000, 2000, api.Unexplained, 38_000)
	l.now = l.now.Add(time.Hour)
	step(event.Work, 42_000, 41_000, "", 0) // some services keep it longer
	l.now = l.now.Add(cacheLife)
	step(event.Summary, 43_000, 0, api.Expiry, 42_000)
	l.add(event.Compacted{})
	step(event.Work, 8000, 2000, api.Compaction, 6000)
	step(event.Review, 500, 0, "", 0)
	step(event.HandOff, 5000, 0, api.FirstCall, 5000)
	step(event.Work, 9000, 8000, "", 0)
	l.model = "a/spare"
	step(event.Work, 9500, 0, api.ModelChange, 9500)
	l.model = "a/main"
	step(event.Review, 500, 0, "", 0) // which is no part of the context
	if l.context != 9510 || l.window != 50_000 {
		t.Errorf("the context is %d of %d", l.context, l.window)
	}
}

func TestCallsCountOnTheLocalDayThatTheyBegan(t *testing.T) {
	now := time.Date(2026, 5, 3, 1, 0, 0, 0, time.FixedZone("east", 7*3600))
	agent := newLog(event.Agent, now.Add(-26*time.Hour).UTC())
	agent.call(event.Work, 1000, 0) // before the two days
	agent.now = now.Add(-2 * time.Hour).UTC()
	agent.call(event.Work, 1000, 500)
	agent.add(event.CallStarted{Model: "a/main"})
	agent.add(event.CallFailed{}) // refused, and free
	agent.add(event.CallStarted{Model: "a/main"})
	agent.add(event.CallFailed{Spend: event.Spend{USD: model.Dollar}})
	judge := newLog(event.Judge, now.UTC())
	judge.model = "a/spare"
	judge.call(event.Work, 1000, 0)

	sums := newTally(now, 2)
	sums.add(store.Active{ID: "j", Parent: "s"}, &judge.history)
	sums.add(store.Active{ID: "s", Title: "Work"}, &agent.history)
	u := sums.usage()
	got := map[string]float64{}
	for _, shares := range [][]api.Share{u.Days, u.Agents, u.Models} {
		for _, s := range shares {
			got[s.Name] = s.Used.USD.USD()
		}
	}
	if diff := cmp.Diff(map[string]float64{"2026-05-02": 2, "2026-05-03": 1, "default": 2, "judge": 1, "a/main": 2, "a/spare": 1}, got); diff != "" {
		t.Error(diff)
	}
	if len(u.Sessions) != 1 || u.Sessions[0].Used != u.Total || u.Total.Calls != 3 || u.Total.HitRate != 0.25 || !u.Total.Unpriced {
		t.Errorf("the total is %+v, of %+v", u.Total, u.Sessions)
	}
	if diff := cmp.Diff([]api.Miss{{Session: "s", Title: "Work", Time: now, Cause: api.FirstCall, Tokens: 1000}}, u.Misses); diff != "" {
		t.Error(diff)
	}
}
