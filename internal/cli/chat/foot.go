package chat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

const (
	spinEvery = 100 * time.Millisecond
	menuRows  = 6
	queueRows = 3
)

var spinner = strings.Split("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "")

func (s *screen) View() tea.View {
	if s.height == 0 || s.gone() {
		return tea.NewView("")
	}
	lines, composerRow := s.foot()
	view := tea.NewView(strings.Join(lines, "\n"))
	if view.Cursor = s.composer.area.Cursor(); view.Cursor != nil {
		view.Cursor.Y += composerRow
	}
	return view
}

// foot draws all that is below the transcript, and says at which row the composer
// starts. It leaves rows free for the printer, by dropping its own from the top.
func (s *screen) foot() (lines []string, composerRow int) {
	s.composer.area.Placeholder = s.placeholder()
	// The rule is below the cursor: above it, a narrowed terminal would fold it and leave a stray line.
	rule := s.paint(faint, strings.Repeat("─", s.width-1))
	below := slices.Concat(strings.Split(s.composer.area.View(), "\n"), s.menuLines(), s.attachedLines(), []string{rule, s.statusLine()})
	above := slices.Concat(s.activityLines(), s.queueLines(), s.choiceLines(), []string{""}, s.formLines())
	above = last(above, max(0, s.height-len(below)-2))
	lines = slices.Concat(above, below)
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, s.width-1, "…")
	}
	return lines, len(above)
}

func (s *screen) formLines() []string {
	if s.form == nil {
		return nil
	}
	return []string{"  " + s.paint(yellow, oneLine(s.form.title)) + s.paint(faint, "  "+s.form.hint)}
}

func (s *screen) placeholder() string {
	switch {
	case s.form != nil:
		return ""
	case s.choice.card.Kind == event.QuestionCard:
		return "Your answer"
	case s.choice.card.Kind == event.PlanCard:
		return "Choose above, or say what should change"
	case s.choice.card.Kind == event.SecretCard:
		return "Choose 1 for the secret; the agent would read it here"
	default:
		return "Message · / for commands · @ to attach"
	}
}

// activityLines draws the end of the reply that is arriving, and the step under way.
func (s *screen) activityLines() []string {
	if s.session.Status != api.Working {
		return nil
	}
	lines := []string{""}
	if text := cmp.Or(s.arriving, s.notes); strings.TrimSpace(text) != "" {
		rows := s.height / 2
		if s.arriving != "" && s.reasoning {
			rows = 2
		}
		lines = append(append(lines, last(s.drawArriving(text), rows)...), "")
	}
	now := time.Now()
	line := s.paint(cyan, spinner[now.UnixNano()/int64(spinEvery)%int64(len(spinner))]) + " "
	line += ansi.Truncate(oneLine(cmp.Or(s.doing, "Working")), max(8, s.room()-24), "…")
	if !s.since.IsZero() && s.doing != "" {
		line += s.took(now.Sub(s.since))
	}
	return append(lines, line+s.paint(faint, "  Esc stops"))
}

// drawn caches the arriving reply, which changes less often than the foot is drawn.
type drawn struct {
	pen   pen
	text  string
	lines []string
}

func (s *screen) drawArriving(text string) []string {
	if s.drawn.text != text || s.drawn.pen != s.pen {
		s.drawn = drawn{s.pen, text, strings.Split(s.workingNotes(text), "\n")}
	}
	return s.drawn.lines
}

func (s *screen) queueLines() []string {
	if len(s.session.Queue) == 0 {
		return nil
	}
	lines := []string{""}
	for _, q := range last(s.session.Queue, queueRows) {
		lines = append(lines, s.paint(faint, "> "+oneLine(signed(q.From, q.Text))))
	}
	return append(lines, s.paint(faint, "  queued · Ctrl-Q edits or withdraws"))
}

func (s *screen) choiceLines() []string {
	c := s.choice
	if len(c.options) == 0 || s.form != nil {
		return nil
	}
	lines := []string{""}
	if len(s.session.Cards) > 1 {
		lines = append(lines, s.paint(bold, fmt.Sprintf("  1 of %d: %s", len(s.session.Cards), oneLine(Plain(c.card)))))
	}
	for i, o := range c.options {
		style, mark := plain, " "
		if i == c.selected {
			style, mark = yellow, "›"
		}
		lines = append(lines, strings.Split(s.marked(style, mark, s.words(style, numbered(i, o.label))), "\n")...)
	}
	return append(lines, s.paint(faint, "  ↑ ↓ or a number, then Enter"))
}

func (s *screen) menuLines() []string {
	m := s.menu
	first := max(0, m.selected-menuRows+1)
	shown := m.items[min(first, len(m.items)):min(first+menuRows, len(m.items))]
	column := 0
	for _, item := range m.items {
		column = min(max(column, ansi.StringWidth(item.label)), s.width/2)
	}
	var lines []string
	for i, item := range shown {
		style, mark := plain, "  "
		if first+i == m.selected {
			style, mark = cyan, "› "
		}
		gap := strings.Repeat(" ", max(0, column-ansi.StringWidth(item.label))+2)
		lines = append(lines, s.paint(style, mark+oneLine(item.label))+gap+s.paint(faint, oneLine(item.detail)))
	}
	if more := len(m.items) - first - len(shown); more > 0 {
		lines = append(lines, s.paint(faint, fmt.Sprintf("  and %d more", more)))
	}
	return lines
}

// attachedLines shows which mentions have found a file, before any is sent.
func (s *screen) attachedLines() []string {
	if s.form != nil {
		return nil
	}
	var names []string
	for _, path := range mentioned(s.composer.text()) {
		names = append(names, oneLine(filepath.Base(path)))
	}
	if len(names) == 0 {
		return nil
	}
	return []string{s.paint(green, "  + "+strings.Join(names, ", "))}
}
