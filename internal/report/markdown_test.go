package report_test

import (
	"errors"
	"io"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/report"
)

// logOf yields bodies, and then the failure if there is one.
func logOf(failure error, bodies ...event.Body) iter.Seq2[event.Event, error] {
	return func(yield func(event.Event, error) bool) {
		for _, body := range bodies {
			if !yield(event.Event{Time: time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC), Body: body}, nil) {
				return
			}
		}
		if failure != nil {
			yield(event.Event{}, failure)
		}
	}
}

func TestMarkdown(t *testing.T) {
	owner := event.Person{Owner: true}
	var got strings.Builder
	err := report.Markdown(&got, logOf(nil,
		event.SessionCreated{ID: "a", System: "the system prompt"},
		event.MessageReceived{ID: "1", From: owner, Text: "a tpyo", Attachments: []event.Attachment{{Name: "page.png"}}},
		event.MessageReceived{ID: "2", From: owner, Text: "regretted"},
		event.MessageEdited{ID: "1", Text: "Fix this."},
		event.MessageWithdrawn{ID: "2"},
		event.Delivered{IDs: []string{"1"}, Text: "as the model saw it"},
		event.CardSent{Card: event.Card{Kind: event.QuestionCard, Text: "Which way?", Choices: []string{"Left", "Right"}}},
		event.CardAnswered{From: owner, Decision: event.Reply, Text: "Left"},
		event.CardSent{Card: event.Card{Kind: event.PlanCard, Plan: &event.Plan{Markdown: "# Plan\n1. Turn left"}}},
		event.CardAnswered{From: owner, Decision: event.ApproveAsGoal},
		event.GoalSet{Contract: event.Contract{Objective: "Turn left", Checks: []event.Check{{Command: "grep '```' notes"}}}},
		event.GoalStopped{State: event.Complete, Reason: "the checks pass", Summary: "Turned."},
		event.Labelled{Title: "The\nway"},
	))
	want := strings.NewReplacer("NOON", "· 2026-05-01 12:00 UTC", "FENCE", "```").Replace(`# The way

## owner NOON

Fix this.

- Attached: page.png

## Dogged (question) NOON

Which way?

- Left
- Right

## owner NOON

Left

## Dogged (plan) NOON

> # Plan
> 1. Turn left

## owner NOON

*Approved as a goal.*

## Goal NOON

Turn left

Check:

FENCE` + "`" + `
grep 'FENCE' notes
FENCE` + "`" + `

## Goal complete NOON

the checks pass

Turned.
`)
	if diff := cmp.Diff(want, got.String()); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestMarkdownOfABrokenLog(t *testing.T) {
	var got strings.Builder
	err := report.Markdown(&got, logOf(io.ErrUnexpectedEOF, event.MessageReceived{Text: "the first half"}))
	if !errors.Is(err, io.ErrUnexpectedEOF) || got.Len() > 0 {
		t.Errorf("got %q and %v, want only the error", got.String(), err)
	}
}
