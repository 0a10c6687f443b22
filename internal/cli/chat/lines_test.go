package chat

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// overPipes runs a script against an agent that takes a minute over each message,
// and then sends the next of cards.
func overPipes(t *testing.T, opts Options, script string, prepare func(*fake), cards ...event.Card) (f *fake, out string, err error) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		f = newFake()
		f.onSend = func(m api.Message) {
			f.log(api.Working, event.MessageReceived{ID: m.ID, From: owner, Text: m.Text}, event.Delivered{IDs: []string{m.ID}})
			if len(cards) > 0 {
				card := cards[0]
				cards = cards[1:]
				time.AfterFunc(time.Minute, func() { f.ask(card) })
			}
		}
		if prepare != nil {
			prepare(f)
		}
		var printed strings.Builder
		opts.Session, opts.In, opts.Out = "s1", strings.NewReader(script), &printed
		err, out = Run(t.Context(), f, opts), printed.String()
	})
	return f, out, err
}

func TestScriptTakesTurnsWithTheAgent(t *testing.T) {
	script := "start\n3\nmail them\n2\nOut now.\ndeploy\n/s3cret\nreport\n:save\nthanks"
	f, out, err := overPipes(t, Options{}, script, nil, questionCard, draftCard, secretCard, fileCard, textCard("Goodbye.").Card)
	equal(t, err, nil)
	equal(t, f.answers, []api.Answer{
		{Decision: event.Reply, Text: "One a core"}, {Decision: event.Approve, Text: "Out now."}, {Decision: event.Approve, Text: "/s3cret"},
	})
	golden(t, "lines.txt", out)
}

func TestPlanEndsTheChatOnlyOnceDecided(t *testing.T) {
	opts := Options{Message: api.Message{Text: "/plan cache it"}, UntilPlanDecided: true}
	earlier := func(f *fake) {
		f.log(api.Idle, event.CardSent{Card: planCard}, event.CardAnswered{Card: planCard.ID, Decision: event.Approve})
	}
	f, _, err := overPipes(t, opts, "use an LRU\nagain\nn\nnever sent\n", earlier, planCard, planCard)
	equal(t, err, nil)
	equal(t, f.answers, []api.Answer{{Decision: event.Reply, Text: "use an LRU"}, {Decision: event.Decline}})
	equal(t, len(f.sent), 2)
	equal(t, f.sent[0].ID == "", false)
}

func TestScriptStopsAtARefusal(t *testing.T) {
	refusal := &api.Error{Code: api.Invalid, Message: "no such command"}
	f, _, err := overPipes(t, Options{}, "/nope\nnever sent\n", func(f *fake) { f.refuse = refusal })
	equal(t, errors.Is(err, refusal), true)
	equal(t, len(f.sent), 1)
}

func TestLongSessionOpensAtItsEndWithItsPendingCard(t *testing.T) {
	_, out, err := overPipes(t, Options{}, "", func(f *fake) {
		f.log(api.Idle, textCard("ancient"), event.CardSent{Card: approvalCard})
		for range replayed - 1 {
			f.log(api.NeedsYou, event.Hosted{})
		}
		f.log(api.NeedsYou, textCard("recent"))
	})
	equal(t, err, nil)
	golden(t, "opening.txt", out)
}
