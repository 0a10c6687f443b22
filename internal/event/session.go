package event

import (
	"time"

	"github.com/dogged/dogged/internal/model"
)

// SessionCreated is every log's first event. System and Tools are logged as
// sent, so that a later release continues the same conversation.
type SessionCreated struct {
	ID       string           `json:"session"`
	Dir      string           `json:"dir"`
	Parent   string           `json:"parent,omitempty"`
	Role     Role             `json:"role"`
	Settings Settings         `json:"settings"`
	System   string           `json:"system"`
	Tools    []model.ToolSpec `json:"tools"`
}

// Role says what a session is for.
type Role string

// The roles.
const (
	Agent Role = "agent"
	Judge Role = "judge"
)

// Settings are how a session works, whatever its goal.
type Settings struct {
	Model    model.Endpoint  `json:"model"`
	Fallback *model.Endpoint `json:"fallback,omitempty"`
	Computer string          `json:"computer"`
	Review   string          `json:"review"`
}

// ModelChanged switches between the session's model and its fallback.
type ModelChanged struct {
	Model    string `json:"model"`
	Fallback bool   `json:"fallback"`
	Reason   string `json:"reason"`
	// Abandoned means that the model being left cannot work until a person acts.
	Abandoned bool `json:"abandoned,omitempty"`
}

// MessageReceived puts a person's words in the inbox.
type MessageReceived struct {
	Text string `json:"text"`
}

// Waiting suspends the session until a time or, with no time, a person's answer.
type Waiting struct {
	For    WaitFor   `json:"for"`
	Reason string    `json:"reason"`
	Until  time.Time `json:"until,omitzero"`
}

// WaitFor says what a session waits for.
type WaitFor string

// The things to wait for.
const (
	ForPerson     WaitFor = "person"
	ForRetry      WaitFor = "retry"
	ForQuota      WaitFor = "quota"
	ForDailyLimit WaitFor = "daily_limit"
)

// Recovered marks that a driver found steps left open by a crash. Tool calls and
// checks that are still open after it are run again.
type Recovered struct{}

// Type implements Body.
func (SessionCreated) Type() string { return "session_created" }

// Type implements Body.
func (ModelChanged) Type() string { return "model_changed" }

// Type implements Body.
func (MessageReceived) Type() string { return "message_received" }

// Type implements Body.
func (Waiting) Type() string { return "waiting" }

// Type implements Body.
func (Recovered) Type() string { return "recovered" }
