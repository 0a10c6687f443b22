package view

import (
	"bytes"
	"io"
	"strings"
)

// Patch returns a writer for a unified diff. A pipe gets the exact bytes, and a
// terminal gets colours.
func (s *Screen) Patch() io.Writer {
	if s.size == nil {
		return s.out
	}
	return &patchPainter{Screen: s}
}

type patchPainter struct {
	*Screen
	partial []byte
}

func (p *patchPainter) Write(data []byte) (int, error) {
	p.partial = append(p.partial, data...)
	for {
		line, rest, whole := bytes.Cut(p.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		p.paintLine(string(line))
		p.partial = rest
	}
}

func (p *patchPainter) paintLine(line string) {
	style := plain
	switch {
	case strings.HasPrefix(line, "diff "):
		style = bold
	case strings.HasPrefix(line, "@@"):
		style = cyan
	case strings.HasPrefix(line, "+"):
		style = green
	case strings.HasPrefix(line, "-"):
		style = red
	}
	p.println(p.paint(style, line))
}
