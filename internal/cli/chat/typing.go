package chat

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// typingEvery is how often, at most, the service is told of typing.
const typingEvery = 20 * time.Second

// tellOfTyping says that a message is on its way, if a key has changed the composer
// from before. That is only a hint, so it stays out of the outbox and may fail.
func (s *screen) tellOfTyping(before string) tea.Cmd {
	text, id := s.composer.text(), s.session.ID
	if s.opts.Typing == nil || text == before || text == "" || strings.HasPrefix(text, "/") || time.Since(s.toldOfTyping) < typingEvery {
		return nil
	}
	s.toldOfTyping = time.Now()
	return func() tea.Msg {
		_ = s.opts.Typing(s.ctx, id)
		return nil
	}
}
