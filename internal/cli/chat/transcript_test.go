package chat

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/report"
)

var (
	update      = flag.Bool("update", false, "rewrite the golden files")
	testdata, _ = filepath.Abs("testdata") // tests change the folder
)

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join(testdata, name)
	if *update {
		equal(t, os.WriteFile(path, []byte(got), 0o644), nil)
	}
	want, err := os.ReadFile(path)
	equal(t, err, nil)
	equal(t, got, string(want))
}

func draw(bodies ...event.Body) string {
	f := newFake()
	t := newTranscript(pen{width: 50}, f.session)
	f.log(api.Idle, bodies...)
	t.add(news{items: f.items, session: &f.session})
	return strings.Join(t.take(), "\n") + "\n"
}

func TestCards(t *testing.T) {
	proposal := event.Card{ID: "g", Kind: event.ApprovalCard, Text: "Replace the goal?", Proposal: &event.Proposal{
		Contract: event.Contract{Objective: "Raise coverage", Checks: []event.Check{{Command: "./cover", Op: ">=", Target: 75}}},
	}}
	reaction := event.Card{ID: "r", Kind: event.ReactionCard, Text: "👍"}
	var sent []event.Body
	var plainText strings.Builder
	for _, card := range []event.Card{reaction, questionCard, approvalCard, proposal, draftCard, secretCard, paymentCard, fileCard, planCard} {
		sent = append(sent, event.CardSent{Card: card})
		plainText.WriteString("\n" + Plain(card) + "\n")
	}
	golden(t, "cards.txt", ansi.Strip(draw(sent...)))
	golden(t, "cards-plain.txt", plainText.String())
}

func TestTranscript(t *testing.T) {
	list := model.Call{ID: "1", Name: "shell", Args: `{"command":"ls\n-l"}`}
	build := model.Call{ID: "2", Name: "shell", Args: `{"command":"make"}`}
	tell := model.Call{ID: "3", Name: "tools", Args: `{"name":"send_to_user","arguments":{}}`}
	golden(t, "transcript.txt", ansi.Strip(draw(
		event.MessageReceived{ID: "a", From: owner, Text: "typo", Attachments: []event.Attachment{{Name: "shot.png"}}},
		event.MessageReceived{ID: "b", From: owner, Text: "withdrawn"},
		event.MessageReceived{ID: "c", From: event.Person{Name: "member"}, Text: "me too"},
		event.MessageEdited{ID: "a", Text: "Why does it fail?"},
		event.MessageWithdrawn{ID: "b"},
		event.Delivered{IDs: []string{"a", "c"}},
		reply("Let me look.", list, build),
		event.ToolEnded{Result: model.Result{CallID: "1", Text: "folded away"}},
		event.ToolEnded{Result: model.Result{CallID: "2", Text: "main.c:3: error", Failed: true}, Took: 2 * time.Second},
		reply("Said once.", tell), event.ToolStarted{Call: tell}, textCard("Said once."), event.ToolEnded{Result: model.Result{CallID: "3"}},
		reply("Also said once."), event.TurnEnded{}, textCard("Also said once."),
		event.Commanded{From: owner, Text: "/plan shown once", Reply: "Plan mode is on."},
		event.MessageReceived{ID: "d", From: owner, Text: "shown once"}, event.Delivered{IDs: []string{"d"}},
		event.Commanded{From: owner, Text: "/goal fix it", Reply: "The goal is **set**."},
		event.RoundStarted{Round: 1},
		event.CheckEnded{Check: event.Check{Command: "make"}, Output: "main.c:3: error"},
		event.RoundStarted{Round: 2},
		event.CheckEnded{Check: event.Check{Command: "make"}, Passed: true, Output: "folded away"},
		event.GoalStopped{State: event.Complete, Proof: event.Checked, Summary: "A `;` was missing."},
		reply("Last notes."),
	)))
}

func TestNoTextDrivesTheTerminal(t *testing.T) {
	const evil = "a\x1b]0;title\a\x1b[2J\u009b2J\rb"
	call := model.Call{ID: "1", Name: evil, Args: evil}
	card := func(c event.Card) event.Body { return event.CardSent{Card: c} }
	got := draw(
		event.MessageReceived{ID: "a", From: event.Person{Name: evil}, Text: evil, Attachments: []event.Attachment{{Name: evil}}},
		event.Delivered{IDs: []string{"a"}}, event.Commanded{Text: evil, Reply: evil}, reply(evil, call),
		event.ToolEnded{Result: model.Result{CallID: "1", Text: evil, Failed: true}},
		event.CheckEnded{Check: event.Check{Command: evil}, Output: evil},
		textCard(evil+"&#27;[2J&#7;"), card(event.Card{Draft: evil}), card(event.Card{Secret: evil}), card(event.Card{File: &event.Blob{Name: evil}}),
		card(event.Card{Payment: &event.Payment{Amount: evil, Payee: evil, URL: evil}}),
		event.CardAnswered{Decision: event.Reply, Text: evil}, event.CardClosed{Reason: evil},
		event.GoalStopped{Reason: evil, Summary: evil}, event.TurnEnded{Failure: evil},
	) + Plain(event.Card{Text: evil, Choices: []string{evil}}) + pen{width: 50}.status(api.Session{Detail: evil})
	for _, code := range []string{"\x1b]", "\a", "\x1b[2J", "\u009b", "\r"} {
		if strings.Contains(got, code) {
			t.Errorf("%q is in %q", code, got)
		}
	}
}

func TestStatus(t *testing.T) {
	goal := &report.Result{
		State: event.Active, Rounds: 2, Priced: true, USD: model.Dollars(0.25),
		Limits: report.Limits{USD: 5 * model.Dollar, Rounds: 20}, Checks: []report.Check{{Passed: true}, {}},
	}
	for want, session := range map[string]api.Session{
		"idle":                          {Status: api.Idle},
		"Plan  needs you · 1.5k tokens": {Status: api.NeedsYou, Mode: event.PlanMode, Tokens: report.Tokens{Input: 1400, Output: 100}},
		"working · 1 queued · goal active · round 2/20 · checks 1/2 · $0.25 of $5.00": {Status: api.Working, Goal: goal, Queue: []api.Queued{{}}},
	} {
		equal(t, strings.TrimSpace(pen{}.status(session)), want)
	}
}
