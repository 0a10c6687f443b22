package api

import (
	"cmp"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/worker"
)

// Project is what is remembered for a workspace. Allow and Env are added to; Setup is replaced.
type Project struct {
	Allow []string `json:"allow,omitempty"` // hosts, localhost:PORT, sockets and folders
	Env   []string `json:"env,omitempty"`   // names of the server's variables
	Setup []string `json:"setup,omitempty"` // commands
}

// Safety is where a session's commands run, and who reviews them.
type Safety struct {
	Computer   string            `json:"computer"`
	Enforced   event.Enforcement `json:"enforced"`
	Review     string            `json:"review"`
	Reviewer   string            `json:"reviewer"` // the model, if Review calls for one
	Unattended bool              `json:"unattended,omitempty"`
	// Caveats say what does not hold because the model is a worker.
	Caveats []string `json:"caveats,omitempty"`
}

// SafetyOf describes a session.
func SafetyOf(created event.SessionCreated) Safety {
	s, reviewer := created.Settings, ""
	if m := cmp.Or(s.Reviewer, &s.Model); m.Name != "" {
		reviewer = m.ID()
	}
	return Safety{
		Computer: s.Computer, Enforced: created.Enforced, Review: s.Review, Reviewer: reviewer, Unattended: s.Unattended,
		Caveats: worker.Caveats(s.Model),
	}
}
