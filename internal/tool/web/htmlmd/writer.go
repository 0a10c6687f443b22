package htmlmd

import (
	"strings"
	"unicode"
)

const (
	// maxBytes bounds the Markdown, which indents and whole addresses can make longer than the page.
	maxBytes = 10 << 20
	// maxIndent is where lists and quotations stop moving right.
	maxIndent = 40
)

// A writer holds back white space and opening marks until a word follows, so that
// elements without text leave no trace.
type writer struct {
	out    strings.Builder
	indent string // begins each line
	flat   int    // above 0 in what must stay on one line, such as a heading

	breaks int    // line ends that are owed
	gap    string // what an empty line among them holds
	space  bool
	marker string // if set, begins the next line in place of indent
	marks  string // that open before the next word
}

func (w *writer) full() bool { return w.out.Len() >= maxBytes }

// lineBreak asks for the next word to follow that many line ends.
func (w *writer) lineBreak(n int) {
	if w.flat > 0 {
		w.space = true
		return
	}
	if w.breaks == 0 || len(w.indent) < len(w.gap) {
		w.gap = w.indent
	}
	w.breaks = max(w.breaks, n)
}

// text writes text with its white space collapsed.
func (w *writer) text(text string) {
	for text != "" && !w.full() {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		w.space = w.space || len(rest) < len(text)
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end < 0 {
			end = len(rest)
		}
		if text = rest[end:]; end > 0 {
			w.word(rest[:end])
		}
	}
}

// word writes all that is owed, and then text as it is.
func (w *writer) word(text string) {
	if w.out.Len() == 0 || w.breaks > 0 {
		w.beginLine()
	} else if w.space {
		w.out.WriteByte(' ')
	}
	w.out.WriteString(w.marks)
	w.out.WriteString(text)
	w.breaks, w.space, w.marker, w.marks = 0, false, "", ""
}

func (w *writer) beginLine() {
	if w.out.Len() > 0 {
		w.out.WriteByte('\n')
		if w.breaks > 1 {
			w.out.WriteString(strings.TrimRight(w.gap, " ") + "\n")
		}
	}
	if w.marker != "" {
		w.out.WriteString(w.marker)
	} else {
		w.out.WriteString(w.indent)
	}
}

// between puts marks around what write writes, if that is anything, and keeps it on one line.
func (w *writer) between(opening, closing string, write func()) {
	outer, before := w.marks, w.out.Len()
	w.marks += opening
	w.flat++
	write()
	if w.flat--; w.out.Len() == before {
		w.marks = outer
	} else {
		w.out.WriteString(closing)
	}
}

// indented begins the first line that write writes with first, and the others with rest.
func (w *writer) indented(first, rest string, write func()) {
	indent, marker, before := w.indent, w.marker, w.out.Len()
	w.lineBreak(1)
	if w.flat == 0 && len(indent) < maxIndent {
		if marker == "" {
			w.marker = indent
		}
		w.marker, w.indent = w.marker+first, indent+rest
	}
	write()
	if w.indent = indent; w.out.Len() == before {
		w.marker = marker
	}
	w.lineBreak(1)
}
