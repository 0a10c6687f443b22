package chat

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

var owner = event.Person{Name: "owner", Owner: true}

// fake is a service with one log. It accepts every request, unless refuse is set.
type fake struct {
	api.Service // nil: the chat must need no other method

	mu      sync.Mutex
	items   []api.Item
	grown   chan struct{}
	session api.Session
	cut     error // ends the next stream that waits

	refuse  error // the next request
	receipt api.Receipt
	onSend  func(api.Message)

	sent     []api.Message
	sentTo   []string
	answers  []api.Answer
	requests []string
}

func newFake() *fake {
	return &fake{grown: make(chan struct{}), session: api.Session{ID: "s1", Status: api.Idle}}
}

// change alters the fake as one commit would.
func (f *fake) change(alter func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	alter()
	close(f.grown)
	f.grown = make(chan struct{})
}

func (f *fake) log(status api.Status, bodies ...event.Body) {
	f.change(func() {
		f.session.Status = status
		for _, body := range bodies {
			f.session.Seq++
			f.items = append(f.items, api.Item{Event: &event.Event{Seq: f.session.Seq, Body: body}})
			switch b := body.(type) {
			case event.CardSent:
				if b.Card.Kind.NeedsAnswer() {
					f.session.Cards = append(f.session.Cards, b.Card)
				}
			case event.CardAnswered:
				f.session.Cards = slices.DeleteFunc(slices.Clone(f.session.Cards), func(c event.Card) bool { return c.ID == b.Card })
			}
		}
	})
}

func (f *fake) ask(card event.Card) { f.log(api.NeedsYou, event.CardSent{Card: card}) }

func (f *fake) delta(offset int, text string) {
	f.change(func() { f.items = append(f.items, api.Item{Delta: &api.Delta{Text: text, Offset: offset}}) })
}

func (f *fake) queue(queued ...api.Queued) {
	f.change(func() { f.session.Queue = queued })
	f.log(api.Working, event.Hosted{})
}

func (f *fake) record(note func()) (err error) {
	f.change(func() {
		note()
		err, f.refuse = f.refuse, nil
	})
	return err
}

func (f *fake) Get(_ context.Context, id string) (api.Session, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	session := f.session
	session.ID = id
	return session, nil
}

func (f *fake) Events(ctx context.Context, _ string, after int64, _ bool) iter.Seq2[api.Item, error] {
	return func(yield func(api.Item, error) bool) {
		for next := 0; ctx.Err() == nil; {
			f.mu.Lock()
			items, grown, cut := f.items[next:], f.grown, f.cut
			f.cut = nil
			f.mu.Unlock()
			if cut != nil {
				yield(api.Item{}, cut)
				return
			}
			for _, item := range items {
				if next++; (item.Delta != nil || item.Event.Seq > after) && !yield(item, nil) {
					return
				}
			}
			select {
			case <-grown:
			case <-ctx.Done():
			}
		}
	}
}

func (f *fake) Send(_ context.Context, id string, m api.Message) (api.Receipt, error) {
	if err := f.record(func() { f.sent, f.sentTo = append(f.sent, m), append(f.sentTo, id) }); err != nil {
		return api.Receipt{}, err
	}
	if f.onSend != nil {
		f.onSend(m)
	}
	return f.receipt, nil
}

func (f *fake) Answer(_ context.Context, _, card string, a api.Answer) error {
	if err := f.record(func() { f.answers = append(f.answers, a) }); err != nil {
		return err
	}
	if card == secretCard.ID {
		a.Text = ""
	}
	f.log(api.Idle, event.CardAnswered{Card: card, From: owner, Decision: a.Decision, Text: a.Text})
	return nil
}

func (f *fake) request(words string) error {
	return f.record(func() { f.requests = append(f.requests, words) })
}

func (f *fake) EditMessage(_ context.Context, _, message, text string) error {
	return f.request("edit " + message + " " + text)
}

func (f *fake) Withdraw(_ context.Context, _, message string) error {
	return f.request("withdraw " + message)
}

func (f *fake) Order(_ context.Context, _ string, o api.Order) (api.Session, error) {
	return api.Session{}, f.request(string(o.Action))
}

func (f *fake) File(_ context.Context, _, card string, w io.Writer) error {
	if err := f.request("file " + card); err != nil {
		return err
	}
	_, err := io.WriteString(w, "contents")
	return err
}

func (f *fake) Commands(context.Context) ([]api.Command, error) {
	return []api.Command{{Name: "/goal", Args: "TEXT", Summary: "set a goal"}, {Name: "/goal pause", Summary: "pause it"}, {Name: "/plan"}}, nil
}

func reply(text string, calls ...model.Call) event.CallEnded {
	m := &model.Message{Role: model.Assistant, Parts: []model.Part{{Kind: model.TextPart, Text: text}}}
	for _, call := range calls {
		m.Parts = append(m.Parts, model.Part{Kind: model.CallPart, Call: &call})
	}
	return event.CallEnded{Purpose: event.Work, Message: m}
}

func textCard(text string) event.CardSent {
	return event.CardSent{Card: event.Card{ID: text, Kind: event.TextCard, Text: text}}
}

var (
	questionCard = event.Card{ID: "q", Kind: event.QuestionCard, Text: "How many **workers**?", Choices: []string{"2", "4", "One a core"}}
	approvalCard = event.Card{ID: "a", Kind: event.ApprovalCard, Text: "Drop the table `orders`?"}
	draftCard    = event.Card{ID: "d", Kind: event.DraftCard, Text: "For the list:", Draft: "The *release*\n\tis out."}
	secretCard   = event.Card{ID: "s", Kind: event.SecretCard, Text: "To deploy I need a token.", Secret: "TOKEN"}
	paymentCard  = event.Card{ID: "m", Kind: event.PaymentCard, Text: "The domain is free.", Payment: &event.Payment{
		Amount: "12.50 EUR", Payee: "Example Registrar", URL: "https://pay.example.com/checkout/0123456789abcdef0123456789",
	}}
	fileCard = event.Card{ID: "f", Kind: event.FileCard, File: &event.Blob{Name: "report.csv", Size: 8}}
	planCard = event.Card{ID: "p", Kind: event.PlanCard, Plan: &event.Plan{Markdown: "# Cache it\n\n## Steps\n\n1. Add a map\n2. Run `go test`"}}
)
