// Package model holds the types that Dogged uses to talk to any language model.
// The packages below it speak each service's wire.
package model

import (
	"context"
	"encoding/json"
)

// Client makes the calls of one conversation, one at a time. It does not retry,
// except that it resends once without images, sealed reasoning or a cache option
// that the service refuses: the refusal is free, and would otherwise come for good.
type Client interface {
	// Call streams one reply, passing each piece to onDelta if that is not nil.
	//
	// Any error is an *Error, also when ctx ends. The Reply then has no Message,
	// and its Usage is what the service reported, with the output that arrived
	// since then estimated.
	Call(ctx context.Context, req *Request, onDelta func(Delta)) (Reply, error)
}

// Request is everything that a model is shown for one call.
type Request struct {
	// Conversation is a stable name that services use to route to a warm cache.
	Conversation string
	System       string
	Tools        []ToolSpec
	Messages     []*Message
	// MaxOutput bounds the reply's tokens, reasoning included.
	MaxOutput int

	// Long asks for the cache's long lifetime. Like WarmUp and Diagnose, it is for a model whose Caching has it.
	Long bool
	// WarmUp asks for no reply, only that the prompt be cached.
	WarmUp bool
	// Previous is the request that this one should extend, if any.
	Previous Receipt
	// Diagnose asks the service to compare the two, and to be ready to compare the next.
	Diagnose bool
}

// ToolSpec describes a tool to the model.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// Delta is a piece of a reply, for display only.
type Delta struct {
	Text      string
	Reasoning bool
}

// Reply is a model's whole answer.
type Reply struct {
	// Message holds only what is safe to replay: no half-received call, no blank
	// text, no reasoning that nothing follows. It is nil if nothing is left.
	Message *Message
	Stop    Stop
	// Usage has an Input of zero if the service reported none. An unreported
	// Output is estimated.
	Usage Usage

	Receipt Receipt
	// Differs is the first section in which the request did not extend Request.Previous,
	// and Diagnosis what the service made of the two. Either may be empty.
	Differs   Section
	Diagnosis string
}

// Stop says why a reply ended.
type Stop string

// The reasons for a reply to end.
const (
	Finished  Stop = "finished"  // with or without tool calls
	Truncated Stop = "truncated" // at MaxOutput or at the end of the window
	Refused   Stop = "refused"   // by the model or a content filter
)

// Wire is a protocol for calling a model.
type Wire string

// The wires.
const (
	Messages  Wire = "messages"  // Anthropic Messages
	Responses Wire = "responses" // OpenAI Responses
	Chat      Wire = "chat"      // Chat Completions
	Worker    Wire = "worker"    // no service, but another agent's program
)

// Endpoint is a model at an address. It is stored with a session, so it names
// the key's variable and never holds the key.
type Endpoint struct {
	Provider  string `json:"provider"`
	Name      string `json:"name"`
	Wire      Wire   `json:"wire"`
	BaseURL   string `json:"base_url"`
	KeyEnv    string `json:"key_env,omitempty"`
	Window    int    `json:"window"`          // tokens of input and output together
	MaxOutput int    `json:"max_output"`      // the most that one call asks for
	Price     *Price `json:"price,omitempty"` // nil if unknown, which is not free

	// Command is the shell command of a worker that Dogged does not know by name.
	Command string `json:"command,omitempty"`

	Cache Caching `json:"cache,omitzero"`
}

// ID is the model's name as people write it: PROVIDER/NAME.
func (e Endpoint) ID() string { return e.Provider + "/" + e.Name }

// IsWorker reports whether another agent's program stands in for the model.
func (e Endpoint) IsWorker() bool { return e.Wire == Worker }
