package event

import "github.com/dogged/dogged/internal/model"

// Worked is something that a worker did by itself in the course of one model call.
// It is for people to read, and adds nothing to the history. One field is set.
type Worked struct {
	Thread *Thread       `json:"thread,omitempty"`
	Text   string        `json:"text,omitempty"`
	Call   *model.Call   `json:"call,omitempty"` // of one of its own tools
	Result *model.Result `json:"result,omitempty"`
}

// Thread is a worker's own conversation, which stands for the history.
type Thread struct {
	Model string `json:"model"`
	ID    string `json:"id,omitempty"` // the worker's name for it, once that is known
	Phase Phase  `json:"phase"`
	// Counted is how much of the worker's running total has been charged.
	Counted Spend `json:"counted,omitzero"`
}

// Phase is how far a worker has come with what it was last told.
type Phase string

// The phases. A worker that was ended, or lost in a crash, stays in the one that it had reached.
const (
	Working  Phase = "working"
	Calling  Phase = "calling" // it waits for the result of one of Dogged's tools
	Finished Phase = "finished"
)

// Type implements Body.
func (Worked) Type() string { return "worked" }
