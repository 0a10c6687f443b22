package session_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/schedule"
	"github.com/dogged/dogged/internal/session"
)

// becomeJob makes a new session a job, if its line asks for that.
func (s *sim) becomeJob(o map[string]string) {
	trigger, ok := map[string]event.Trigger{
		"every": {Every: "1h"}, "at": {At: "2026-01-05 12:00", Zone: "UTC"}, "webhook": {Webhook: "github"},
	}[o["job"]]
	if _, gated := o["if"]; gated {
		trigger.If = "gate"
	}
	if trigger.Name, trigger.Task = "job", "look"; ok {
		s.append(event.TriggerSet{Trigger: trigger})
	}
}

// performForJob reports whether the action was a job's that needs nothing from outside.
func (s *sim) performForJob(action session.Action) bool {
	switch a := action.(type) {
	case session.Arm:
		var armed event.Armed
		if j := s.state.Job; j.At == "" || j.Due.IsZero() {
			armed.Next, _ = schedule.Next(j.Trigger, j.Since, a.After)
		}
		s.append(armed)
	case session.StartRun:
		s.append(event.RunStarted{Text: "run"})
	default:
		return false
	}
	return true
}

func (s *sim) finishGate(verb string) {
	if j := s.state.Job; j.Run != nil { // or else a stop has ended it
		s.append(event.Gated{Passed: verb == "wakes", Failure: map[string]string{"breaks": "it broke"}[verb]})
	}
}

func describeJob(body event.Body) string {
	switch b := body.(type) {
	case event.Armed:
		if !b.Next.IsZero() {
			return "next run at " + b.Next.Format(time.Stamp)
		}
	case event.Fired:
		return "FIRED: " + b.Reason
	case event.RunEnded:
		if b.Stopped {
			return "run stopped"
		}
		return strings.TrimSpace(fmt.Sprintf("run %s %s%s", map[bool]string{true: "skipped", false: "ended"}[b.Skipped], b.Report, b.Failure))
	}
	return ""
}
