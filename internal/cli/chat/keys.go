package chat

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dogged/dogged/internal/api"
)

// press gives a key to the innermost thing that wants it: the menu, a form, the
// pending card, and last the composer.
func (s *screen) press(key tea.KeyPressMsg) tea.Cmd {
	if s.pressInMenu(key.String()) {
		return nil
	}
	defer s.suggest(key.String())
	switch key.String() {
	case "enter":
		s.enter()
	case "esc":
		return s.escape()
	case "ctrl+c":
		return s.interrupt()
	case "ctrl+d":
		if s.form == nil && s.composer.text() == "" {
			return s.interrupt()
		}
		s.composer.press(key)
	case "ctrl+z":
		return tea.Suspend
	case "ctrl+s":
		s.saveFile()
	case "ctrl+q", "alt+up":
		s.editQueued()
	case "up", "ctrl+p":
		s.move(key, -1)
	case "down", "ctrl+n":
		s.move(key, +1)
	default:
		s.composer.press(key)
	}
	return nil
}

func (s *screen) pressInMenu(key string) bool {
	if len(s.menu.items) == 0 {
		return false
	}
	switch {
	case key == "up" || key == "shift+tab":
		s.menu.move(-1)
	case key == "down":
		s.menu.move(+1)
	case key == "esc":
		s.menu.close()
	case key == "tab" || key == "enter" && s.menu.selected >= 0:
		s.composer.set(s.menu.accept())
		s.menu.suggest(s.composer.text())
	default:
		return false
	}
	return true
}

// suggest keeps the menu shut during a walk through the history, whose keys it would take.
func (s *screen) suggest(key string) {
	if s.form != nil || !s.composer.atEnd() || slices.Contains([]string{"up", "down", "ctrl+p", "ctrl+n"}, key) {
		s.menu.close()
		return
	}
	s.menu.suggest(s.composer.text())
}

func (s *screen) paste(text string) {
	if mentions, ok := dropped(text); ok && s.form == nil {
		if typed := s.composer.text(); typed != "" && !strings.HasSuffix(typed, " ") {
			mentions = " " + mentions
		}
		text = mentions
	}
	s.composer.insert(text)
	s.menu.close()
}

func (s *screen) enter() {
	if s.composer.continueLine() {
		return
	}
	if f := s.form; f != nil {
		text := s.composer.text()
		s.closeForm()
		f.submit(text)
		return
	}
	text := strings.TrimSpace(s.composer.text())
	if text == "" {
		if s.choice.selected >= 0 && s.choice.card.ID != "" {
			s.choose(s.choice.options[s.choice.selected])
		}
		return
	}
	s.composer.set("")
	// An answer cannot carry files, so words that come with some are a message.
	if o, ok := pick(s.choice.card, s.choice.options, text); ok && len(mentioned(text)) == 0 {
		s.choose(o)
		return
	}
	s.history.add(text)
	s.sendText(text)
}

func (s *screen) escape() tea.Cmd {
	switch {
	case s.form != nil:
		s.closeForm()
	case s.stoppable():
		return s.stop()
	}
	return nil
}

func (s *screen) stoppable() bool {
	return s.session.Status == api.Working || s.session.Status == api.Waiting
}

// interrupt clears what is typed or, if nothing is, leaves.
func (s *screen) interrupt() tea.Cmd {
	switch {
	case s.leaving: // and a request hangs
		return tea.Quit
	case s.form != nil:
		s.closeForm()
	case s.composer.text() != "":
		s.composer.set("")
		s.history.rewind()
	default:
		s.leaving = true
		farewell := "`dogged chat " + s.session.ID + "` brings you back."
		if s.stoppable() {
			farewell = "The work goes on. " + farewell
		}
		s.say(s.note(faint, farewell))
	}
	return nil
}

// move goes up or down in a card's options, the text or the history.
func (s *screen) move(key tea.KeyPressMsg, by int) {
	switch {
	case s.form == nil && len(s.choice.options) > 0 && s.composer.text() == "" && key.Mod == 0:
		s.choice.selected = cycle(s.choice.selected, by, len(s.choice.options))
	case s.form == nil && s.composer.atEdge(by):
		if text, ok := s.history.walk(s.composer.text(), by); ok {
			s.composer.set(text)
		}
	default:
		s.composer.press(key)
	}
}

// cycle moves a selection, which is -1 for none, round n items.
func cycle(selected, by, n int) int {
	if selected < 0 && by < 0 {
		return n - 1
	}
	return (selected + by + n) % n
}
