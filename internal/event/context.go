package event

import "github.com/dogged/dogged/internal/model"

// Briefed appends the topics that are new to the model, or have changed: the
// owner's rules, memory, skills and connectors.
type Briefed struct {
	Text string `json:"text"`
	// Topics has a digest of each one's text, or "" for one that is gone.
	Topics    map[string]string `json:"topics"`
	Untrusted bool              `json:"untrusted,omitempty"`
	Private   bool              `json:"private,omitempty"`
}

// Compacted replaces the whole history with one message.
type Compacted struct {
	Text   string        `json:"text"`
	Images []model.Image `json:"images,omitempty"`
	// Fresh means that it holds no summary, and that the next round says the goal.
	Fresh bool `json:"fresh,omitempty"`
	// Scrubbed means that it leaves out whatever could hold the owner's private memory.
	Scrubbed bool `json:"scrubbed,omitempty"`
}

// CompactionAsked is the owner's order to compact at the next chance.
type CompactionAsked struct {
	Focus string `json:"focus,omitempty"` // what the summary should dwell on
}

// HistoryKept gives up a compaction, and drops nothing.
type HistoryKept struct {
	Reason string `json:"reason"`
	Asked  bool   `json:"asked,omitempty"` // by the owner, who is then shown the reason
}

// Type implements Body.
func (Briefed) Type() string { return "briefed" }

// Type implements Body.
func (Compacted) Type() string { return "compacted" }

// Type implements Body.
func (CompactionAsked) Type() string { return "compaction_asked" }

// Type implements Body.
func (HistoryKept) Type() string { return "history_kept" }
