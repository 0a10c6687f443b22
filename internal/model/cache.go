package model

import (
	"cmp"
	"time"
)

// Caching is how a service keeps a model's prompts. The zero value is a service
// of which nothing is known.
type Caching struct {
	// Short is the lifetime that a prompt has anyway, and Long the one that can be
	// asked for, if any. Both count from the start of the last call that used it.
	Short time.Duration `json:"short_ns,omitempty"`
	Long  time.Duration `json:"long_ns,omitempty"`
	// Minimum is the fewest tokens that are kept.
	Minimum int `json:"minimum,omitempty"`
	// Prewarm means that a prompt can be written to the cache with no reply.
	Prewarm bool `json:"prewarm,omitempty"`
	// Diagnoses means that the service can compare a request with an earlier one.
	Diagnoses bool `json:"diagnoses,omitempty"`
}

// Lifetime is how long a prompt is kept. Five minutes is the least that any service gives.
func (c Caching) Lifetime(long bool) time.Duration {
	if long && c.Long > 0 {
		return c.Long
	}
	return cmp.Or(c.Short, 5*time.Minute)
}

// Smallest is Minimum, or what is usual if that is not known.
func (c Caching) Smallest() int { return cmp.Or(c.Minimum, 1024) }

// Receipt identifies a request that was answered, so that the next can be compared
// with it. The checksums are of the bytes that were sent, cache markers aside.
type Receipt struct {
	// ID is the service's name for its reply, if it can compare requests itself.
	ID       string `json:"id,omitempty"`
	Settings uint32 `json:"settings"`
	Tools    uint32 `json:"tools"`
	System   uint32 `json:"system"`
	History  uint32 `json:"history"`
	// Bytes is the length of the encoded history.
	Bytes int `json:"bytes"`
	// Shortened means that the service refused the long lifetime, and gave the short one.
	Shortened bool `json:"shortened,omitempty"`
}

// Section is a part of a request.
type Section string

// The sections, in the order in which a cache matches them.
const (
	SettingsSection Section = "settings"
	ToolsSection    Section = "tools"
	SystemSection   Section = "system"
	HistorySection  Section = "history"
)
