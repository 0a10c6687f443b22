package chat

import (
	"cmp"
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// printer moves lines to the scrollback. It sends one piece at a time, because Bubble
// Tea runs commands in any order, and garbles a piece that does not fit above the foot.
type printer struct {
	profile colorprofile.Profile // which Bubble Tea applies only to the foot
	backlog []string
	busy    bool
}

type printed struct{}

// next prints the start of the backlog, given the rows that are free.
func (p *printer) next(width, free int) tea.Cmd {
	n := 0
	// Half is kept spare, since the foot may grow before the piece is printed.
	for rows := 0; n < len(p.backlog) && (n == 0 || rows < free/2); n++ {
		rows += 1 + ansi.StringWidth(p.backlog[n])/width
	}
	var piece strings.Builder
	w := &colorprofile.Writer{Forward: &piece, Profile: cmp.Or(p.profile, colorprofile.ANSI)}
	_, _ = io.WriteString(w, strings.Join(p.backlog[:n], "\n"))
	p.backlog, p.busy = p.backlog[n:], true
	// An empty piece would be skipped.
	return tea.Sequence(tea.Println(cmp.Or(piece.String(), " ")), func() tea.Msg { return printed{} })
}
