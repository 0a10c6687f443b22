package api

import (
	"context"
	"io"
	"iter"

	"github.com/dogged/dogged/internal/event"
)

// Viewer is what a client needs to show many long sessions at once. Like a
// Service, it acts for one person.
type Viewer interface {
	// Watch yields the events and deltas of some sessions, each after its Seq, and
	// the row of any session that changes, until ctx ends. Its first Change is
	// empty, and says that nothing from then on will be missed.
	Watch(ctx context.Context, after map[string]int64) iter.Seq2[Change, error]
	Log(ctx context.Context, id string, q LogQuery) (Log, error)
	// Read records that the person has seen a session up to a Seq. It never moves back.
	Read(ctx context.Context, id string, seq int64) error
	// Typing says that a message may be on its way.
	Typing(ctx context.Context, id string) error
	// Blob writes an image or a file that the session's log names.
	Blob(ctx context.Context, id, name string, w io.Writer) error
	// Output writes all that is kept of a tool call or check: by the Seq at which it
	// ended, or by the name that the log gives its file, such as out12.
	Output(ctx context.Context, id, name string, w io.Writer) error
}

// Change has at most one field set.
type Change struct {
	Event   *EventFrame
	Delta   *DeltaFrame
	Session *Session
	Deleted *DeletedFrame
}

// EventFrame is an event of a watched session.
type EventFrame struct {
	Session string      `json:"session"`
	Event   event.Event `json:"event"`
}

// DeltaFrame is a Delta of a watched session.
type DeltaFrame struct {
	Session   string `json:"session"`
	Text      string `json:"text"`
	Offset    int    `json:"offset,omitempty"`
	Reasoning bool   `json:"reasoning,omitempty"`
}

// DeletedFrame names a session that is gone.
type DeletedFrame struct {
	Session string `json:"session"`
}

// LogQuery selects the last events before a Seq.
type LogQuery struct {
	Before int64    // zero for the end of the log
	Limit  int      // 200 if zero, and at most 5,000
	Types  []string // none for all
}

// Log is a part of a session's log.
type Log struct {
	Events []event.Event `json:"events"` // oldest first
	More   bool          `json:"more"`   // there are earlier ones
}

// ReadMark says how far a person has read.
type ReadMark struct {
	Seq int64 `json:"seq"`
}
