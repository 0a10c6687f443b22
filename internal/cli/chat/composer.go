package chat

import (
	"math"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/dogged/dogged/internal/output"
)

// tabSign stands for a tab in the text area, which would turn one into spaces.
const tabSign = "␉"

// composer is where the person writes.
type composer struct {
	area textarea.Model
	// While it is masked, all input goes to secret, and the area holds only dots.
	masked bool
	secret []rune
}

func newComposer() composer {
	area := textarea.New()
	area.ShowLineNumbers, area.DynamicHeight, area.MaxWidth = false, true, 0
	area.MaxContentHeight = math.MaxInt32 // or MaxHeight would limit the text, and not only the view
	area.KeyMap.InsertNewline.SetKeys("shift+enter", "alt+enter", "ctrl+j")
	area.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	style := textarea.StyleState{
		Prompt:      lipgloss.NewStyle().Foreground(lipgloss.Cyan),
		Placeholder: lipgloss.NewStyle().Faint(true),
		Selection:   lipgloss.NewStyle().Reverse(true),
	}
	area.SetStyles(textarea.Styles{Focused: style, Cursor: textarea.CursorStyle{Blink: true}})
	area.SetPromptFunc(margin, func(line textarea.PromptInfo) string {
		if line.LineNumber == 0 {
			return "> "
		}
		return "  "
	})
	area.SetVirtualCursor(false)
	area.SetHeight(1)
	area.Focus()
	return composer{area: area}
}

func (c *composer) resize(width, height int) {
	c.area.MaxHeight = max(1, height/3)
	c.area.SetWidth(max(width-1, margin+2))
	c.settle()
}

func (c *composer) text() string {
	if c.masked {
		return string(c.secret)
	}
	return strings.ReplaceAll(c.area.Value(), tabSign, "\t")
}

func (c *composer) set(text string) {
	c.secret = nil
	c.area.Reset()
	c.insert(text)
}

func (c *composer) insert(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if c.masked {
		c.keep(append(c.secret, []rune(strings.TrimRight(text, "\n"))...))
		return
	}
	c.area.DeleteSelection()
	c.area.InsertString(strings.ReplaceAll(output.Clean(text), "\t", tabSign))
	c.settle()
}

// settle lets the area fit its height to the text, and scroll to the cursor.
func (c *composer) settle() { c.area, _ = c.area.Update(nil) }

func (c *composer) press(key tea.KeyPressMsg) {
	switch {
	case !c.masked:
		c.area, _ = c.area.Update(key)
	case key.String() == "backspace":
		c.keep(c.secret[:max(0, len(c.secret)-1)])
	case key.String() == "ctrl+u":
		c.keep(nil)
	default:
		c.insert(key.Text)
	}
}

func (c *composer) mask()   { c.masked = true }
func (c *composer) unmask() { c.masked, c.secret = false, nil }

func (c *composer) keep(secret []rune) {
	const mostDots = 32
	c.secret = secret
	c.area.SetValue(strings.Repeat("•", min(len(secret), mostDots)))
}

// continueLine turns a backslash at the end into a new line, which works in any terminal.
func (c *composer) continueLine() bool {
	text, continued := strings.CutSuffix(c.text(), `\`)
	if !continued || c.masked || !c.atEnd() {
		return false
	}
	c.set(text + "\n")
	return true
}

func (c *composer) atEnd() bool {
	text := c.area.Value()
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return c.area.Line() == c.area.LineCount()-1 && c.area.Column() == utf8.RuneCountInString(lastLine)
}

// atEdge reports whether the cursor has no row to go to, up (-1) or down (+1).
func (c *composer) atEdge(by int) bool {
	wrapped := c.area.LineInfo()
	if by < 0 {
		return c.area.Line() == 0 && wrapped.RowOffset == 0
	}
	return c.area.Line() == c.area.LineCount()-1 && wrapped.RowOffset >= wrapped.Height-1
}
