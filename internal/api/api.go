// Package api is what a client can ask of Dogged. Package desk does the work,
// package server puts it on HTTP, and package client brings it back to Go.
package api

import (
	"context"
	"io"
	"iter"

	"github.com/dogged/dogged/internal/event"
)

// Service acts for one person. A session's id may be shortened to its first letters.
// An error that the caller can act on is an *Error.
type Service interface {
	Create(ctx context.Context, s NewSession) (Session, error)
	Get(ctx context.Context, id string) (Session, error)
	List(ctx context.Context, q Query) ([]Session, error)
	Update(ctx context.Context, id string, u Update) (Session, error)
	// Delete erases a session for good. It is refused while the session works.
	Delete(ctx context.Context, id string) error

	// Send stores a message or carries out a slash command. A repeated id does nothing.
	Send(ctx context.Context, id string, m Message) (Receipt, error)
	// EditMessage and Withdraw are refused once the message has been delivered.
	EditMessage(ctx context.Context, id, message, text string) error
	Withdraw(ctx context.Context, id, message string) error
	Answer(ctx context.Context, id, card string, a Answer) error
	Order(ctx context.Context, id string, o Order) (Session, error)

	// Events yields the log after a Seq. With follow it goes on until ctx ends,
	// and yields deltas too. It misses no event, however slowly it is read.
	Events(ctx context.Context, id string, after int64, follow bool) iter.Seq2[Item, error]
	// Diff writes the agent's changes as a patch: all, or one round's.
	Diff(ctx context.Context, id string, round int, w io.Writer) error
	Undo(ctx context.Context, id string, u Undo) (Undone, error)
	// File writes the file of a file card.
	File(ctx context.Context, id, card string, w io.Writer) error
	// Export writes a session as "jsonl" (its log) or "markdown" (its conversation).
	Export(ctx context.Context, id, format string, w io.Writer) error

	// Backup writes all data as one archive, while work goes on.
	Backup(ctx context.Context, w io.Writer) error
	Commands(ctx context.Context) ([]Command, error)
}

// Item is either an event or a delta.
type Item struct {
	Event *event.Event
	Delta *Delta
}

// Delta is a piece of the reply that is arriving. Every stream gives that reply
// from its start. Offset counts the bytes of text, or of reasoning, before the piece.
type Delta struct {
	Text      string `json:"text"`
	Offset    int    `json:"offset,omitempty"`
	Reasoning bool   `json:"reasoning,omitempty"`
}

// Command describes a slash command, for completion and help.
type Command struct {
	Name    string `json:"name"` // with its slash, and any fixed word after it, as in "/goal pause"
	Args    string `json:"args,omitempty"`
	Summary string `json:"summary"`
}

// Code classifies an Error.
type Code string

// The codes.
const (
	Invalid      Code = "invalid"      // 400
	Unauthorized Code = "unauthorized" // 401
	Forbidden    Code = "forbidden"    // 403
	NotFound     Code = "not_found"    // 404
	Conflict     Code = "conflict"     // 409: sound, but not in the session's present state
	TooLarge     Code = "too_large"    // 413
	TooMany      Code = "too_many"     // 429
	Internal     Code = "internal"     // 500
)

// Error is a refusal. Its message says what to do.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }
