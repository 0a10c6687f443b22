package api

import (
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/report"
)

// How many days a Usage covers.
const (
	DefaultUsageDays = 30
	MaxUsageDays     = 366
)

// Usage is what model calls have cost over the last days, by the logs of the sessions that still exist.
type Usage struct {
	Total Used `json:"total"`
	// Today is the ledger's, and so includes deleted sessions and calls under way.
	Today      model.Money `json:"today"`
	DailyLimit model.Money `json:"daily_limit"`

	Days     []Share        `json:"days"`     // every day, oldest first, named YYYY-MM-DD in the server's zone
	Agents   []Share        `json:"agents"`   // dearest first, as are the next two; judges are "judge"
	Models   []Share        `json:"models"`   // by PROVIDER/NAME
	Sessions []SessionUsage `json:"sessions"` // at most 100, each with its judges

	Causes []MissTotal `json:"causes"` // of all misses, the most tokens first
	Misses []Miss      `json:"misses"` // the last 500, newest first
}

// Used sums up some calls.
type Used struct {
	Calls   int           `json:"calls"`
	USD     model.Money   `json:"usd"`
	Tokens  report.Tokens `json:"tokens"`
	HitRate float64       `json:"hit_rate"` // the share of input that was read from the cache
	// Expected is the tokens that the calls should have read from the cache, at the least.
	Expected int `json:"expected_cached"`
	// Unpriced means that a model had no price, so USD is not the whole cost.
	Unpriced bool `json:"unpriced,omitempty"`
}

// Share is a part of the total.
type Share struct {
	Name string `json:"name"`
	Used Used   `json:"used"`
}

// SessionUsage is a session's part of the total.
type SessionUsage struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Used  Used   `json:"used"`
	// Context is the tokens of its last call, or 0 after a compaction. Window is what its model takes.
	Context int `json:"context"`
	Window  int `json:"window"`
}

// Miss is a call that paid again for history that the call before it had sent.
type Miss struct {
	Session string          `json:"session"` // for a judge's call, its parent
	Title   string          `json:"title"`
	Time    time.Time       `json:"time"`
	Cause   event.MissCause `json:"cause"`
	Tokens  int             `json:"tokens"` // that were not read from the cache
	// Diagnosis is the service's own reason, if it gave one.
	Diagnosis string `json:"diagnosis,omitempty"`
}

// MissTotal sums up the misses of one cause.
type MissTotal struct {
	Cause  event.MissCause `json:"cause"`
	Count  int             `json:"count"`
	Tokens int             `json:"tokens"`
}
