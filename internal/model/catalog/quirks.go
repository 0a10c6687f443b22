package catalog

import (
	"strings"

	"github.com/dogged/dogged/internal/model"
)

// Quirks is what a request to one model must do differently. Departures in
// replies need no entry, since the clients accept them from every service.
type Quirks struct {
	// TextOnly models reject images.
	TextOnly bool
	// AdaptiveThinking models decide how much to think, and summarize it if asked.
	AdaptiveThinking bool
	// NeedsReasoning services reject a tool turn without reasoning_content.
	NeedsReasoning bool
	// NeedsSignature services reject a tool turn without a thought signature.
	NeedsSignature bool
	// KeepThinking services drop earlier reasoning unless told not to.
	KeepThinking bool
	// NeedsCacheMarker models cache nothing over Chat without cache_control.
	NeedsCacheMarker bool
	// CompletionTokens models reject max_tokens and take max_completion_tokens.
	CompletionTokens bool
	// RoutingField or RoutingHeader carries the key that finds a warm cache.
	RoutingField, RoutingHeader string
}

// QuirksOf returns the quirks of an endpoint.
func QuirksOf(e model.Endpoint) Quirks {
	p, _ := findPreset(e.Provider)
	q := p.quirks
	if entry, ok := findEntry(e.ID()); ok {
		q.AdaptiveThinking = entry.AdaptiveThinking
		q.TextOnly = q.TextOnly && !entry.Images
	}
	switch e.Provider {
	case "openrouter":
		q.NeedsCacheMarker = strings.HasPrefix(e.Name, "anthropic/")
	case "compatible":
		q.CompletionTokens = hasAnyPrefix(e.Name, "gpt-5", "gpt-6", "o1", "o3", "o4")
	}
	return q
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
