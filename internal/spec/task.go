package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

// addTask reads a task from its heading or item and the lines under that. An
// ordered task waits for all before it, unless it says what it depends on.
func (m *markdown) addTask(head line, body []line, ordered bool) *draft {
	d := &draft{Task: Task{Line: head.number}}
	if ordered {
		d.After = len(m.drafts)
	}
	m.drafts = append(m.drafts, d)
	m.readTitle(d, head)
	body = m.readFields(d, body)
	readTicks(d, m.text, head, body)
	dedent := 0
	if head.kind == itemLine {
		dedent = head.indent + min(len(head.marker)+1, 3)
	}
	d.Text = render(body, dedent)
	d.Checks, _ = commandsIn(d.Title, false)
	m.readTaskVerification(d, body)
	readRuns(d, body)
	return d
}

func (m *markdown) readTitle(d *draft, head line) {
	title := head.text
	if head.kind == headingLine {
		title = trim(strings.ReplaceAll(title, "✅", ""), " ")
	}
	d.Label = strings.TrimRight(head.marker, "-.")
	if !m.own {
		title = m.readName(d, head, title)
		title, d.Parallel = cutParallel(title)
		d.needs = referencesInTitle(title, head.number)
	}
	d.Title = cmp.Or(title, d.Label, "untitled")
}

// readName takes an id or a number off the front of a title.
func (m *markdown) readName(d *draft, head line, title string) (rest string) {
	n, rest := cutName(title)
	switch {
	case n.isID() && (among(n.series, "t|us|task|story") || head.kind == headingLine && m.Format != Plan):
		d.ID = n.label
	case n.series == "" && (strings.Contains(n.number, ".") || n.number != "" && startsWith(rest, ".),")):
	case among(n.series, taskWords+"|"+stepWords+"|"+storyWords+"|"+phaseWords):
	default:
		return title
	}
	d.Label = n.label
	if strings.Count(rest, "**")%2 == 1 {
		rest = strings.Replace(rest, "**", "", 1)
	}
	if strings.HasPrefix(title, "`") {
		rest = strings.TrimPrefix(rest, "`")
	}
	rest = skip(skip(rest, "]:.,)"), " ")
	if r, after := next(rest); (r == '-' || r == ':') && startsWith(after, " ") {
		return skip(after, " ")
	}
	return rest
}

func cutParallel(title string) (rest string, found bool) {
	if !strings.HasPrefix(fold(output.Prefix(title, 9)), "[p]") {
		return title, false
	}
	_, rest = next(title[strings.IndexFunc(title, anyOf("]")):])
	return skip(rest, " "), true
}

func referencesInTitle(title string, line int) (refs []reference) {
	title = strings.Map(narrow, title)
	for _, opening := range []string{"(depends on", "(Depends on", "(依赖", "(phụ thuộc"} {
		if _, list, found := strings.Cut(title, opening); found {
			list, _, _ = strings.Cut(list, ")")
			refs = append(refs, references(list, line)...)
		}
	}
	return refs
}

// readFields reads lines such as "Priority: 2". It returns the body without a
// status, which is a tick.
func (m *markdown) readFields(d *draft, body []line) (rest []line) {
	for i, l := range body {
		switch r, value := l.label.role, l.label.value; {
		case m.own:
		case r == priorityRole:
			first, _, _ := strings.Cut(value, " ")
			if d.Priority, d.ranked = priorityOf(first); !d.ranked {
				m.warnf(l.number, "the priority %q is not known; write a number, lowest first", output.Prefix(value, 60))
			}
		case r == dependsRole:
			needs := references(value, l.number)
			for j := i + 1; value == "" && j < len(body) && body[j].kind == itemLine && body[j].box == nil && (l.kind == textLine || body[j].indent > l.indent); j++ {
				needs = append(needs, references(body[j].text, body[j].number)...)
			}
			if d.needs = append(d.needs, needs...); needs != nil || value != "" && isNone(value) {
				d.After, d.Parallel = 0, true
			}
		case r == statusRole && value != "" && statusOf(value) != unknownStatus && m.readStatus(d, l, value):
			continue
		}
		rest = append(rest, l)
	}
	return rest
}

// readStatus reports whether it found the value in the file, to be rewritten there.
func (m *markdown) readStatus(d *draft, l line, value string) bool {
	written := m.text[l.at : l.at+lengthThrough(m.text[l.at:], "\n")]
	at := strings.LastIndex(written, value)
	if at < 0 {
		return false
	}
	d.toggle(l.at+at, l.at+at+len(value), statusOf(value) == doneStatus, "done", "todo")
	if statusOf(value) == heldStatus {
		d.Blocked = "its status is " + value
	}
	return true
}

// references finds the names in "T012, T014-T016 and Task 3 (the parser)".
func references(list string, line int) (refs []reference) {
	for _, joint := range [][2]string{{" and ", ","}, {" và ", ","}, {"和", ","}, {" through ", "-"}, {" to ", "-"}, {"..", "-"}} {
		list = strings.ReplaceAll(list, joint[0], joint[1])
	}
	for piece := range strings.FieldsFuncSeq(list, anyOf(",;&+")) {
		first, rest := cutName(skip(piece, " :于"))
		isWord := among(first.series, taskWords+"|"+stepWords+"|"+storyWords)
		ref := reference{first: first.label, line: line, inProse: true}
		if startsWith(skip(rest, " "), "-~") {
			if last, after := cutName(skip(rest, " -~")); last.label != "" && (last.series == first.series || last.series == "" && trim(after, " .") == "") {
				ref.last, rest = first.series+" "+last.number, after
			}
		}
		if isWord || first.isID() || first.series == "us" || first.label != "" && first.series == "" && trim(rest, " .") == "" {
			refs = append(refs, ref)
		}
	}
	return refs
}

// readTicks decides whether a task is done. Its own box, tick or status says so;
// without a box of its own, so do all the boxes under it.
func readTicks(d *draft, text string, head line, body []line) {
	if head.kind == headingLine {
		whole := text[head.at : head.at+lengthThrough(text[head.at:], "\n")]
		for at := head.at; strings.Contains(whole, "✅") && strings.Contains(head.text, "✅"); {
			before, after, _ := strings.Cut(whole, "✅")
			at += len(before) + len("✅")
			d.toggle(at-len("✅"), at, true, "", "")
			whole = after
		}
	}
	if head.box != nil {
		d.toggle(head.box.start, head.box.end, head.box.ticked, "x", " ")
	}
	d.Done = len(d.untick) > 0
	boxes, ticked := 0, 0
	for _, l := range body {
		if l.box != nil {
			d.toggle(l.box.start, l.box.end, l.box.ticked, "x", " ")
			if boxes++; l.box.ticked {
				ticked++
			}
		}
	}
	d.Done = d.Done || head.box == nil && boxes > 0 && ticked == boxes
	if len(d.tick)+len(d.untick) == 0 {
		d.tick = []edit{{head.at, head.at, "[x] "}}
	}
}

// readTaskVerification cuts a task's body at its labels, and reads each part.
func (m *markdown) readTaskVerification(d *draft, body []line) {
	var opener line
	start := 0
	for i, l := range body {
		opens := l.kind == headingLine || l.label.found && l.label.role < runRole && (l.kind == textLine || l.label.role != noRole)
		if opens || m.endsPart(opener, l) {
			m.readPart(d, opener, body[start:i])
			opener, start = line{}, i
		}
		if opens {
			opener, start = l, i+1
		}
	}
	m.readPart(d, opener, body[start:])
}

func (m *markdown) endsPart(opener, l line) bool {
	switch {
	case l.kind == blankLine:
		return opener.label.value != ""
	case l.kind != itemLine:
		return false
	case opener.kind == itemLine: // it holds only what is nested in it
		return l.indent <= opener.indent
	}
	return l.box != nil && m.Format != PRD && mentions(output.Prefix(l.text, 12), stepWords)
}

// readPart takes what stands under "Acceptance criteria" or "Verify". In a PRD
// every other box is a criterion too.
func (m *markdown) readPart(d *draft, opener line, lines []line) {
	r := opener.label.role
	if opener.kind == headingLine {
		r = roleOf(opener.text)
	}
	if r == criteriaRole || r == checksRole {
		if opener.label.value != "" {
			lines = slices.Concat([]line{{kind: textLine, text: opener.label.value}}, lines)
		}
		m.readVerification(lines, r == checksRole, &d.Checks, &d.Criteria)
		return
	}
	for _, l := range lines {
		if l.box != nil && m.Format == PRD {
			sortEntry(l.text, false, &d.Checks, &d.Criteria)
		}
	}
}
