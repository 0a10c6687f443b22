package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
)

// alerts lists the state and kind of what is in the outbox for notify_command.
func (r *rig) alerts() (alerts []string) {
	letters, err := r.engine.Store.Letters(r.Context(), store.CommandChannel)
	r.must(err)
	for _, l := range letters {
		alerts = append(alerts, string(l.State)+" "+l.Kind)
	}
	return alerts
}

func (r *rig) wantAlerts(want ...string) {
	r.Helper()
	if got := r.alerts(); !slices.Equal(got, want) {
		r.Errorf("the outbox has %q, want %q", got, want)
	}
}

func TestWhichCardsOfAChatAlert(t *testing.T) {
	for _, test := range []struct {
		name  string
		card  args
		takes time.Duration
		want  []string
	}{
		{"a prompt reply", args{"kind": "text"}, 0, nil},
		{"a late reply", args{"kind": "text"}, time.Hour, []string{"waiting says"}},
		{"now", args{"kind": "text", "urgency": "now"}, 0, []string{"waiting says"}},
		{"digest", args{"kind": "text", "urgency": "digest"}, 0, []string{"held says"}},
		{"log", args{"kind": "text", "urgency": "log"}, time.Hour, nil},
		{"a reaction", args{"kind": "reaction", "urgency": "now"}, time.Hour, nil},
		{"a question", args{"kind": "question"}, 0, []string{"waiting needs_you"}},
		{"a question for the log", args{"kind": "question", "urgency": "log"}, 0, []string{"held needs_you"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var r *rig
			r = newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
				if req.Replies() > 0 {
					return modeltest.Say("")
				}
				r.setClock(r.clock().Add(test.takes))
				test.card["text"] = "👍"
				return modeltest.Call("send_to_user", test.card)
			})
			r.engine.NotifyCommand = true
			r.chat()
			r.advance(session.Say{Text: "Hello."})
			if cards := logged[event.CardSent](r); len(cards) != 1 {
				t.Fatalf("the cards are %v", cards)
			}
			r.wantAlerts(test.want...)
		})
	}
}

func TestAnAnswerWithdrawsItsAlert(t *testing.T) {
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		if req.Replies() > 0 {
			return modeltest.Say("Good.")
		}
		return modeltest.Call("send_to_user", args{"kind": "approval", "text": "Go on?"})
	})
	r.must(r.engine.Store.AddChannel(t.Context(), "phone"))
	r.chat()
	r.advance(session.Host{}, session.Say{Text: "Hello."})
	if letters, err := r.engine.Store.Letters(t.Context(), "phone"); err != nil || len(letters) != 1 || letters[0].Due.Sub(r.clock()) != 2*time.Minute {
		t.Fatalf("someone who has just written should have time to answer: %+v, %v", letters, err)
	}
	r.advance(session.Answer{Card: r.state().Cards.Pending[0].ID, Decision: event.Approve})
	if letters, err := r.engine.Store.Letters(t.Context(), "phone"); err != nil || len(letters) != 0 {
		t.Errorf("after the answer: %+v, %v", letters, err)
	}
}

func TestAGoalAlertsOnceAndItsJudgeNever(t *testing.T) {
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		if isJudge(req) {
			return findings("met")
		}
		return modeltest.Call("send_to_user", args{"kind": "text", "text": "Nearly there."}).And(claim())
	})
	r.engine.NotifyCommand = true
	r.start(goalOf())
	r.wantState(r.drive(), event.Complete)
	r.drive()
	if len(logged[event.JudgeEnded](r)) != 1 {
		t.Error("no judge ran")
	}
	r.wantAlerts("waiting complete")
}
