package output

import (
	"context"
	"strings"

	"github.com/dogged/dogged/internal/tool"
)

// footerRoom is what a Page keeps free for saying how to go on.
const footerRoom = 200

// Page collects whole lines for as long as they fit in a tool's result.
type Page struct {
	room int
	text strings.Builder
}

// NewPage returns a Page that, with a short footer, takes at most room bytes.
func NewPage(room int) *Page { return &Page{room: room - footerRoom} }

// Free is the length of the longest line that still fits.
func (p *Page) Free() int { return p.room - p.text.Len() - 1 }

// Add appends a line if it fits, and reports whether it did.
func (p *Page) Add(line string) bool {
	if len(line) > p.Free() {
		return false
	}
	p.text.WriteString(line)
	p.text.WriteByte('\n')
	return true
}

// Empty reports whether no line has been added.
func (p *Page) Empty() bool { return p.text.Len() == 0 }

// String returns the lines, each with its newline.
func (p *Page) String() string { return p.text.String() }

// Bounded returns t with its results clipped to the call's room. It is for what a
// tool cannot plan for, such as an error that quotes an enormous argument.
func Bounded(t tool.Tool) tool.Tool {
	run := t.Run
	t.Run = func(ctx context.Context, call tool.Call) tool.Result {
		result := run(ctx, call)
		result.Text = Clip(result.Text, call.Room)
		return result
	}
	return t
}
