package spec

import (
	"strings"
	"unicode"

	"github.com/dogged/dogged/internal/output"
)

type kind int

const (
	blankLine kind = iota
	textLine
	headingLine
	itemLine
	fenceLine // opens a block of code
	codeLine
	closeLine
	hiddenLine // a comment, front matter or a rule
)

// line is a line of Markdown. It is read more kindly than CommonMark would, as
// "-[x]" and "１、" are plain enough to a person.
type line struct {
	kind   kind
	number int
	indent int
	level  int    // of a heading
	marker string // of an item: "-", or its number and a dot
	text   string // after any marker and box; code is whole
	at     int    // where text starts in the file
	box    *box
	label  label
}

// box spans what is between the brackets.
type box struct {
	start, end int
	ticked     bool
}

type scanner struct {
	*file
	lines []line
	// hiddenTo is where the present comment ends.
	hiddenTo int
	fence    string
	opened   line
	inner    int   // fences open within a block of Markdown
	list     []int // the indents of the open items
}

func scan(f *file) ([]line, error) {
	s := &scanner{file: f, lines: make([]line, 0, strings.Count(f.text, "\n")+1), hiddenTo: frontMatter(f.text)}
	at := 0
	for raw := range strings.SplitSeq(f.text, "\n") {
		l := line{number: len(s.lines) + 1, at: at, text: raw}
		at += len(raw) + 1
		if s.fence == "" || !s.readCode(&l) {
			if err := s.readProse(&l); err != nil {
				return nil, err
			}
		}
		l.text = respace(l.text)
		l.label = l.readLabel()
		s.lines = append(s.lines, l)
	}
	if s.fence != "" {
		return nil, f.errorf(s.opened.number, "this block of code never ends, which hides the rest of the file; close it with %s", s.fence)
	}
	return s.lines, nil
}

func frontMatter(text string) (end int) {
	first, rest, _ := strings.Cut(text, "\n")
	matter, _, closed := strings.Cut(rest, "\n---")
	if key, _, _ := strings.Cut(matter, ":"); strings.TrimSpace(first) != "---" || !closed || strings.ContainsAny(key, " \n") {
		return 0
	}
	return len(text) - len(rest) + len(matter) + len("\n---")
}

// advance moves the start of the line's text to rest, which is a suffix of it.
func (l *line) advance(rest string) {
	l.at += len(l.text) - len(rest)
	l.text = rest
}

func (l *line) readIndent() {
	rest := skip(l.text, " \t")
	for _, r := range l.text[:len(l.text)-len(rest)] {
		switch r {
		case '\t':
			l.indent += 4
		case '\u3000':
			l.indent += 2
		case ' ', '\u00a0':
			l.indent++
		}
	}
	l.advance(rest)
}

// readCode reports whether the line belongs to the open block.
func (s *scanner) readCode(l *line) bool {
	probe := *l
	probe.readIndent()
	fence, info := cutFence(probe.text)
	_, language := cutFence(s.opened.text)
	matches := strings.HasPrefix(fence, s.fence) && probe.indent < s.opened.indent+4
	l.kind = codeLine
	switch {
	case len(s.list) > 0 && probe.indent == 0 && (strings.HasPrefix(l.text, "## ") || probe.readItem() && (probe.box != nil || probe.marker != "-")):
		s.fence = "" // it ends with the item that holds it
		return false
	case matches && info != "" && among(language, "md|markdown") && fence == s.fence:
		s.inner++
	case matches && info == "" && s.inner > 0:
		s.inner--
	case matches && info == "":
		s.fence, l.kind = "", closeLine
	}
	return true
}

func cutFence(text string) (fence, info string) {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return text[:len(text)-len(info)], strings.ToLower(strings.TrimSpace(info))
}

func (s *scanner) readProse(l *line) error {
	wasBlank := strings.TrimSpace(l.text) == "" && l.at >= s.hiddenTo
	if err := s.hideComments(l); err != nil {
		return err
	}
	l.text = strings.TrimRightFunc(l.text, func(r rune) bool { return unicode.IsSpace(narrow(r)) })
	l.readIndent()
	nested := len(s.list) > 0 && l.indent > s.list[0]+1
	switch {
	case wasBlank:
		l.kind = blankLine
		return nil
	case l.text == "":
		l.kind = hiddenLine
		return nil
	case !nested && len(l.text) >= 3 && (strings.Trim(l.text, "- ") == "" || strings.Trim(l.text, "* ") == "" || strings.Trim(l.text, "=") == ""):
		l.kind = hiddenLine
		s.underline(l.text[0])
	case !nested && l.readHeading():
	case l.readItem():
	default:
		l.kind = textLine
	}
	if fence, _ := cutFence(l.text); fence != "" && l.kind != headingLine {
		s.fence, s.opened, s.inner = fence, *l, 0
		s.opened.indent += len(l.marker)
		if l.kind == textLine {
			l.kind = fenceLine
		}
	}
	return s.nest(l)
}

func (s *scanner) nest(l *line) error {
	for len(s.list) > 0 && s.list[len(s.list)-1] >= l.indent {
		s.list = s.list[:len(s.list)-1]
	}
	if l.kind == itemLine {
		s.list = append(s.list, l.indent)
	}
	if len(s.list) > MaxDepth {
		return s.errorf(l.number, "lists are nested more than %d deep; flatten them", MaxDepth)
	}
	return nil
}

// hideComments takes comments out of the line, keeping the offset of its start.
func (s *scanner) hideComments(l *line) error {
	end := l.at + len(l.text)
	l.advance(l.text[min(max(s.hiddenTo-l.at, 0), len(l.text)):])
	if !strings.Contains(l.text, "<!--") {
		return nil
	}
	var shown strings.Builder
	for rest := l.text; ; {
		before, _, found := strings.Cut(rest, "<!--")
		if !found {
			l.text = shown.String() + rest
			return nil
		}
		start := end - len(rest) + len(before)
		leads, reach := shown.Len() == 0 && strings.TrimSpace(before) == "", s.text[start:]
		if !leads {
			reach = output.Prefix(reach, 2000)
		}
		comment, _, closed := strings.Cut(reach, "-->")
		if !closed && leads {
			return s.errorf(l.number, "this comment never ends, which hides the rest of the file; close it with -->")
		}
		if !leads && (!closed || strings.Count(before, "`")%2 == 1 || strings.Contains(comment, "\n\n")) {
			l.text = shown.String() + rest // it only speaks of a comment
			return nil
		}
		s.hiddenTo = start + len(comment) + len("-->")
		rest = s.text[min(s.hiddenTo, end):end]
		if leads {
			l.at = end - len(rest)
		} else {
			shown.WriteString(before)
		}
	}
}

// underline makes a heading of the lone line above a row of = or -.
func (s *scanner) underline(with byte) {
	n := len(s.lines)
	if with == '*' || n == 0 || s.lines[n-1].kind != textLine || n > 1 && s.lines[n-2].kind == textLine {
		return
	}
	if l := &s.lines[n-1]; l.indent == 0 && !startsWith(l.text, "*|") && !strings.HasSuffix(l.text, ".") {
		l.kind, l.level, l.label = headingLine, 1+strings.IndexByte("=-", with), label{}
		l.readBox()
	}
}

func (l *line) readHeading() bool {
	rest := skip(l.text, "#")
	level := len([]rune(l.text[:len(l.text)-len(rest)]))
	if r, _ := next(rest); level == 0 || level > 6 || level == 1 && r != ' ' && r != '\t' && r <= unicode.MaxASCII {
		return false
	}
	l.kind, l.level = headingLine, level
	l.advance(skip(rest, " \t"))
	l.readBox()
	if open := strings.TrimRight(l.text, "#"); strings.HasSuffix(open, " ") {
		l.text = strings.TrimRight(open, " ")
	}
	return true
}

func (l *line) readItem() bool {
	item := *l
	first, rest := next(l.text)
	item.marker = "-"
	if isDigit(first) {
		rest = skip(l.text, digits)
		item.marker = fold(l.text[:len(l.text)-len(rest)]) + "."
		if !startsWith(rest, ".),") || strings.HasPrefix(rest, ",") || len(item.marker) > 10 {
			return false
		}
		_, rest = next(rest)
	} else if !strings.ContainsRune("-*+•", first) {
		return false
	}
	tight := !startsWith(rest, " \t")
	wide := !isASCII(l.text[:len(l.text)-len(rest)]) || isDigit(first) && !isASCII(output.Prefix(rest, 3))
	item.advance(skip(rest, " \t"))
	item.readBox()
	if tight && item.box == nil && (!wide || startsWith(rest, digits+"-*")) || item.text == "" {
		return false
	}
	item.kind = itemLine
	*l = item
	return true
}

func (l *line) readBox() {
	r, inside := next(l.text)
	end := strings.IndexFunc(output.Prefix(inside, 12), anyOf("]"))
	if r != '[' || end < 0 {
		return
	}
	_, rest := next(inside[end:])
	mark := strings.TrimSpace(fold(inside[:end]))
	ticked := among(mark, "x|✓|✔|✔️|√|✅|×")
	if !ticked && !among(mark, "|-|~|/|>|!|?") || strings.HasPrefix(rest, "(") {
		return
	}
	start := l.at + len(l.text) - len(inside)
	l.box = &box{start, start + end, ticked}
	l.advance(skip(rest, " \t"))
}

// render writes lines out again in one style, without boxes or comments.
func render(lines []line, dedent int) string {
	var b strings.Builder
	blank := true
	for _, l := range lines {
		if l.kind == hiddenLine || l.kind == blankLine && blank {
			continue
		}
		blank = l.kind == blankLine
		switch l.kind {
		case codeLine, closeLine:
			spaces := len(l.text) - len(strings.TrimLeft(l.text, " "))
			l.text = strings.TrimRight(l.text[min(spaces, dedent):], " \t")
		case headingLine:
			b.WriteString(strings.Repeat("#", l.level) + " ")
		case itemLine:
			b.WriteString(strings.Repeat(" ", max(0, l.indent-dedent)) + l.marker + " ")
		case textLine, fenceLine:
			b.WriteString(strings.Repeat(" ", max(0, l.indent-dedent)))
		}
		b.WriteString(l.text)
		b.WriteByte('\n')
	}
	return strings.Trim(b.String(), "\n")
}

// itemEnd is the index after the item at lines[i] and all that is nested in it.
func itemEnd(lines []line, i int) int {
	end := i + 1
	for j := end; j < len(lines); j++ {
		switch l := lines[j]; {
		case l.kind == blankLine || l.kind == hiddenLine:
		case l.kind == codeLine || l.kind == closeLine, l.kind != headingLine && l.indent > lines[i].indent+1:
			end = j + 1
		default:
			return end
		}
	}
	return end
}

// block gives the code of the fence at lines[i], and the index after it.
func block(lines []line, i int) (language string, body []string, end int) {
	_, language = cutFence(lines[i].text)
	for end = i + 1; end < len(lines) && lines[end].kind == codeLine; {
		end++
	}
	body = strings.Split(render(lines[i+1:end], lines[i].indent), "\n")
	if end < len(lines) && lines[end].kind == closeLine {
		end++
	}
	return language, body, end
}

// label is what "**Goal:** text" means. One without a role counts only if it is bold.
type label struct {
	found bool
	role  role
	value string
}

func (l *line) readLabel() label {
	var r role
	var value string
	if l.kind != textLine && l.kind != itemLine || l.box != nil {
		return label{}
	}
	bold := strings.HasPrefix(l.text, "**")
	end := strings.IndexFunc(output.Prefix(l.text, 80), anyOf(":`"))
	switch {
	case end > 0 && l.text[end] != '`':
		_, value = next(l.text[end:])
		if bold && strings.Count(l.text[:end], "**") == 1 {
			value = strings.TrimPrefix(value, "**")
		}
		r = roleOf(l.text[:end])
	case bold && strings.HasSuffix(l.text, "**"):
		r = roleOf(l.text)
	default:
		return label{}
	}
	return label{r != noRole || bold, r, skip(value, " \t")}
}
