package chat

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// A request calls the service, off the program's loop, and so must not touch the
// screen. The function that it returns is run on the loop, and may.
type (
	request  func() sequel
	sequel   func()
	answered struct{ sequel sequel }
)

// outbox makes requests one at a time, so that messages arrive as they were typed.
type outbox struct {
	waiting []request
	busy    bool
	since   time.Time // of the request under way
}

// slow reports whether the person should be told that a request has had no answer.
func (o *outbox) slow() bool { return o.busy && time.Since(o.since) > time.Second/2 }

func (o *outbox) add(r request) { o.waiting = append(o.waiting, r) }

func (o *outbox) next() tea.Cmd {
	if o.busy || len(o.waiting) == 0 {
		return nil
	}
	r := o.waiting[0]
	o.waiting, o.busy, o.since = o.waiting[1:], true, time.Now()
	return func() tea.Msg { return answered{r()} }
}

// sendText sends the composer's text. If that fails, the text comes back.
func (s *screen) sendText(text string) {
	// A failure may have lost only the receipt, and the same id makes a second try harmless.
	id := newID()
	if text == s.unsent.Text {
		id = s.unsent.ID
	}
	m, err := compose(id, text)
	failed := func(err error) {
		s.unsent = api.Message{ID: id, Text: text}
		s.giveBack(text, err)
	}
	if s.unsent = (api.Message{}); err != nil {
		failed(err)
		return
	}
	s.send(m, failed)
}

func (s *screen) send(m api.Message, failed func(error)) {
	id := s.session.ID
	s.outbox.add(func() sequel {
		receipt, err := s.svc.Send(s.ctx, id, m)
		var next api.Session
		if err == nil && receipt.Session != "" {
			next, err = s.svc.Get(s.ctx, receipt.Session)
		}
		return func() {
			switch {
			case err != nil:
				failed(err)
			case receipt.Session != "":
				s.moveTo(next)
			case receipt.Compose != "":
				s.restore(receipt.Compose)
			}
		}
	})
}

func (s *screen) moveTo(session api.Session) {
	s.watcher.stop()
	s.releaseNotes()
	s.printer.backlog = append(append(s.printer.backlog, s.take()...), "")
	s.open(s.pen, session)
	s.offer(event.Card{})
}

// giveBack reports a failure, and returns the person's words to the composer.
func (s *screen) giveBack(text string, err error) {
	s.say(s.problem(err.Error()))
	s.restore(text)
}

// restore puts text in the composer, before anything that was typed meanwhile.
func (s *screen) restore(text string) {
	join := func(typed string) string { return strings.Trim(text+"\n"+typed, "\n") }
	if s.form != nil {
		s.form.displaced = join(s.form.displaced)
		return
	}
	s.composer.set(join(s.composer.text()))
}

// answer answers the pending card. It goes from the foot when the log says so.
func (s *screen) answer(o option) {
	id, card := s.session.ID, s.choice.card
	s.choice.selected = -1
	s.outbox.add(func() sequel {
		err := s.svc.Answer(s.ctx, id, card.ID, o.answer)
		return func() {
			if err != nil {
				s.refused(card.ID, o, err)
			}
		}
	})
}

// refused keeps what was written for an answer that the service did not take.
func (s *screen) refused(card string, o option, err error) {
	s.say(s.problem(err.Error()))
	stillPending := s.choice.card.ID == card
	switch {
	case stillPending && mayReplace(o.answer, err):
		s.choice.options = replaceOptions
	case stillPending && o.asks != "" && s.form == nil:
		s.choose(o)
	case o.label == "": // the person's own words
		s.restore(o.answer.Text)
	}
}

func (s *screen) changeQueued(message, text string) {
	id := s.session.ID
	s.outbox.add(func() sequel {
		var err error
		if text == "" {
			err = s.svc.Withdraw(s.ctx, id, message)
		} else {
			err = s.svc.EditMessage(s.ctx, id, message, text)
		}
		return func() {
			if err != nil {
				s.giveBack(text, err)
			}
		}
	})
}

// stop does not wait its turn in the outbox.
func (s *screen) stop() tea.Cmd {
	id := s.session.ID
	return func() tea.Msg {
		if _, err := s.svc.Order(s.ctx, id, api.Order{Action: api.Stop}); err != nil {
			return sequel(func() { s.say(s.problem(err.Error())) })
		}
		return nil
	}
}

func (s *screen) saveFile() {
	if len(s.unsaved) == 0 {
		s.say(s.problem(errNothingToSave.Error()))
		return
	}
	id, card := s.session.ID, s.unsaved[len(s.unsaved)-1]
	s.outbox.add(func() sequel {
		name, err := save(s.ctx, s.svc, id, card)
		return func() {
			if err != nil {
				s.say(s.problem(err.Error()))
				return
			}
			s.saved(card, name)
		}
	})
}
