package event

import (
	"time"

	"github.com/dogged/dogged/internal/model"
)

// WarmUp is the Purpose of a call that only writes the history to the service's cache.
const WarmUp Purpose = "warm_up"

// Typed asks for a warm-up: the owner has begun a message, and the cache is cold.
type Typed struct{}

// WarmUpSkipped withdraws Typed, when no call follows from it after all.
type WarmUpSkipped struct {
	Reason string `json:"reason"`
}

// CacheMissed follows a call that paid again for history that the call before it had sent.
type CacheMissed struct {
	Cause MissCause `json:"cause"`
	// Tokens is how much of that history was not read from the cache.
	Tokens int `json:"tokens"`
	// Gap is the time between the starts of the two calls.
	Gap time.Duration `json:"gap_ns"`
	// Diagnosis is the service's own reason, if it gave one.
	Diagnosis string `json:"diagnosis,omitempty"`
}

// MissCause is why a call missed the cache.
type MissCause string

// The causes. The first four name the first section in which the requests differ.
const (
	SettingsDiffer MissCause = "settings"
	ToolsDiffer    MissCause = "tools"
	SystemDiffers  MissCause = "system"
	HistoryDiffers MissCause = "history"
	Expired        MissCause = "expiry"
	// Diagnosed means that the request extended the last in time, and the service says why it missed.
	Diagnosed MissCause = "diagnosed"
	// Unexplained is the same with no word from the service, which may have dropped the entry early.
	Unexplained MissCause = "unexplained"
)

// Differs is the cause for a section that has changed.
func Differs(section model.Section) MissCause { return MissCause(section) }

// Type implements Body.
func (Typed) Type() string { return "typed" }

// Type implements Body.
func (WarmUpSkipped) Type() string { return "warm_up_skipped" }

// Type implements Body.
func (CacheMissed) Type() string { return "cache_missed" }
