package spec

import (
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

// section is the lines under a heading or a label, up to the next.
type section struct {
	head    *line // nil before the first heading
	labeled bool  // head is a label
	heading string
	level   int
	role    role // its own, or that of the heading above it
	ownRole bool
	inSteps bool // it is, or is within, a list of steps or a phase
	parent  *section
	body    []line
}

// outline cuts lines at their headings. The first heading of level 1 is the
// title, whose role is not handed down.
func outline(lines []line) (sections []*section, title *section) {
	current, start := &section{}, 0
	for i := range lines {
		l := &lines[i]
		if l.kind != headingLine {
			continue
		}
		current.body, start = lines[start:i], i+1
		sections = append(sections, current)
		parent := current
		for parent != nil && parent.level >= l.level {
			parent = parent.parent
		}
		current = &section{head: l, heading: output.Prefix(l.text, 400), level: l.level, role: roleOf(l.text), parent: parent}
		current.ownRole = current.role != noRole
		current.inSteps = current.role == stepsRole || current.role == phaseRole
		if parent != title {
			current.inherit(parent)
		}
		if len(sections) == 1 && l.level == 1 {
			title = current
			if _, after, _ := strings.Cut(fold(l.text), ":"); after != "" { // "Plan: add a cache"
				current.role, current.ownRole, current.inSteps = noRole, false, false
			}
		}
	}
	current.body = lines[start:]
	return append(sections, current), title
}

func (s *section) inherit(parent *section) {
	s.inSteps = s.inSteps || parent.inSteps
	if !s.ownRole {
		s.role = parent.role
	}
}

func (s *section) inPhase() bool { return s != nil && (s.role == phaseRole || s.parent.inPhase()) }

// splitLabels cuts a section at labels such as "Scope:". One with a value on its
// line holds one paragraph; one without holds all up to the next label.
func (s *section) splitLabels() []*section {
	rest := *s
	rest.body = nil
	parts := []*section{&rest}
	resume := func() {
		parts = append(parts, &section{heading: s.heading, role: s.role, inSteps: s.inSteps, parent: s})
	}
	for i := range s.body {
		l, current := &s.body[i], parts[len(parts)-1]
		r, value := l.label.role, l.label.value
		ok := l.label.found && l.indent == 0 && s.role != phaseRole && (l.kind == textLine || s.role == scopeRole || s.role == noRole && current.role != stepsRole && current.role != checksRole)
		switch {
		case ok && r != noRole && r != phaseRole && r <= branchRole:
			part := &section{head: l, labeled: true, heading: s.heading, role: r, ownRole: true, inSteps: r == stepsRole || s.inSteps, parent: s}
			if value != "" {
				part.body = []line{{kind: textLine, number: l.number, text: value}}
			}
			parts = append(parts, part)
			continue
		case current.labeled && (ok && l.kind == textLine && r < runRole || l.kind == blankLine && current.hasValue()):
			resume()
		}
		current = parts[len(parts)-1]
		current.body = append(current.body, *l)
	}
	return parts
}

func (s *section) hasValue() bool {
	return s.labeled && len(s.body) > 0 && s.body[0].number == s.head.number
}

// prose is the section as it was written.
func (s *section) prose() string {
	if s.head == nil {
		return render(s.body, 0)
	}
	body := s.body
	if s.hasValue() {
		body = body[1:]
	}
	return render(slices.Concat([]line{*s.head}, body), 0)
}

// entry is an item with all that is nested in it, a paragraph, or a block of code.
type entry struct {
	lines []line
	text  string
}

func entries(lines []line) (list []entry) {
	for i := 0; i < len(lines); {
		l, end := lines[i], i+1
		switch l.kind {
		case itemLine:
			end = itemEnd(lines, i)
			list = append(list, entry{lines[i:end], strings.TrimSpace(l.text + "\n" + render(lines[i+1:end], l.indent+3))})
		case fenceLine:
			_, _, end = block(lines, i)
			list = append(list, entry{lines[i:end], render(lines[i:end], l.indent)})
		case textLine:
			for end < len(lines) && lines[end].kind == textLine && continues(lines[end-1].text, lines[end].text) {
				end++
			}
			list = append(list, entry{lines[i:end], render(lines[i:end], l.indent)})
		}
		i = end
	}
	return list
}

// continues tells a wrapped sentence from lines that each say one thing.
func continues(above, text string) bool {
	r, _ := next(text)
	return len(above) > 50 && r >= 'a' && r <= 'z' && !isCommand(text)
}

// leadsIn reports whether the entry only introduces what follows.
func (e entry) leadsIn() bool {
	return e.lines[0].kind == textLine && strings.HasSuffix(fold(strings.TrimRight(e.text, "*")), ":")
}
