package api

import (
	"time"

	"github.com/dogged/dogged/internal/event"
)

// NewJob makes a new session a job: one that its trigger wakes.
type NewJob struct {
	Trigger event.Trigger `json:"trigger"`
	// Limits are each run's, in USD or tokens.
	Limits Limits `json:"limits,omitzero"`
	// Secret signs a webhook's deliveries. If it is left out, one is made.
	Secret string `json:"secret,omitempty"`
}

// Job is where a job stands.
type Job struct {
	Trigger event.Trigger `json:"trigger"`
	When    string        `json:"when"` // the trigger in words
	State   JobState      `json:"state"`
	Paused  bool          `json:"paused,omitempty"` // also while a run is under way
	Next    time.Time     `json:"next,omitzero"`
	Limits  Limits        `json:"limits"`

	Runs     int       `json:"runs"`
	Failures int       `json:"failures,omitempty"` // in a row
	LastRun  time.Time `json:"last_run,omitzero"`
	Failure  string    `json:"failure,omitempty"`
	Report   string    `json:"report,omitempty"`  // what it last found; only for the owner
	Reported time.Time `json:"reported,omitzero"` // when; later runs may have been skipped

	// Secret is only in the reply that creates a webhook.
	Secret string `json:"secret,omitempty"`
}

// JobState is a job's state in a word.
type JobState string

// The states.
const (
	JobWaiting JobState = "waiting"
	JobRunning JobState = "running"
	JobPaused  JobState = "paused"
	JobFailing JobState = "failing"
	JobDone    JobState = "done" // its one time has passed
)
