package tool

import "context"

// Kit is some further tools, with what the model must know to use them. Any field may be left out.
type Kit struct {
	Tools []Tool
	// Find returns a tool that is not listed, such as a connector's. It must not wait on anything.
	Find func(name string) (Tool, bool)
	// Brief is called as each turn begins and after a compaction, so it must be cheap.
	Brief func(context.Context) []Topic
	// Close is called before the session's computer closes.
	Close func()
}

// Topic is one thing that the model should always know. It is appended to the
// history when its text changes, and never edited there, so the cache holds.
type Topic struct {
	Name, Text string
	Untrusted  bool // someone other than the owner may have written it
	Private    bool // it is for the owner alone
	Whole      bool // it is not clipped to make room for others
}
