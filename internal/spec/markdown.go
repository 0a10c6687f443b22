package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

// markdown reads every format but JSON.
type markdown struct {
	*file
	sections []*section
	title    *section
	// own means that Dogged's plan tool wrote the file, so nothing need be guessed.
	own        bool
	structured bool // it has an objective or steps
	context    []string
}

func readMarkdown(f *file) error {
	lines, err := scan(f)
	if err != nil {
		return err
	}
	m := &markdown{file: f, own: keepOwnHeadings(lines)}
	m.sections, m.title = outline(lines)
	if m.own && m.title != nil {
		m.title.role = noRole
	}
	if m.title != nil && (!m.title.ownRole || m.own) {
		m.Title = m.title.head.text
	}
	m.Format = m.formatOfBoxes(lines)
	if isTask := m.taskHeadings(); isTask != nil {
		m.takeHeadings(lines, isTask)
	}
	if !m.own {
		var parts []*section
		for _, s := range m.sections {
			parts = append(parts, s.splitLabels()...)
		}
		m.sections = parts
	}
	m.structured = slices.ContainsFunc(m.sections, func(s *section) bool { return s.role == objectiveRole || s.role == stepsRole })
	byHeading := len(m.drafts) > 0
	for _, s := range m.sections {
		if !byHeading {
			m.takeItems(s)
		}
		m.readSection(s)
	}
	m.Context = paragraphs(m.context...)
	m.settleFormat(lines)
	return nil
}

func (m *markdown) settleFormat(lines []line) {
	bounded := len(m.Scope)+len(m.Constraints)+len(m.Criteria)+len(m.Checks) > 0
	switch {
	case m.Format != "":
	case len(m.drafts) == 0 && !bounded:
		m.Format, m.Objective, m.Context = Prose, render(lines, 0), ""
	case len(m.drafts) > 0 && !bounded && m.Objective == "":
		m.Format = Checklist
	default:
		m.Format = Plan
	}
	if m.Objective == "" && len(m.drafts) == 0 {
		m.Objective, m.Context = paragraphs(m.Title, m.Context), ""
	}
}

// keepOwnHeadings recognises a plan by the plan tool's five headings. Any others
// in it are part of its texts.
func keepOwnHeadings(lines []line) bool {
	want := []string{"Objective", "Scope", "Constraints", "Steps", "Checks"}
	var others []*line
	for i := 1; i < len(lines); i++ {
		switch l := &lines[i]; {
		case l.kind != headingLine:
		case len(want) > 0 && l.level == 2 && l.text == want[0]:
			want = want[1:]
		case len(want) < 4: // only the summary and the objective are free text
			return false
		default:
			others = append(others, l)
		}
	}
	if len(want) > 0 {
		return false
	}
	for _, l := range others {
		l.kind, l.text = textLine, strings.Repeat("#", l.level)+" "+l.text
	}
	return true
}

// formatOfBoxes recognises the formats in which boxes are tasks wherever they stand.
func (m *markdown) formatOfBoxes(lines []line) (format Format) {
	if m.own {
		return Plan
	}
	for _, l := range lines {
		if l.kind != itemLine || l.indent > 1 {
			continue
		}
		switch n, _ := cutName(l.text); {
		case l.box != nil && n.series == "t" && len(n.number) >= 3:
			return SpecKit
		case l.box != nil && n.series == "" && strings.Contains(n.number, "."):
			format = OpenSpec
		}
	}
	if name := strings.ToLower(path.Base(m.Path)); strings.Contains(strings.ToLower(m.Path), "openspec") && strings.HasSuffix(name, "tasks.md") {
		return OpenSpec
	}
	return format
}

// readSection files what is left of a section once its tasks are taken.
func (m *markdown) readSection(s *section) {
	text := render(s.body, 0)
	switch {
	case text == "":
	case s.role == objectiveRole && m.Objective == "":
		m.Objective = text
	case s.role == branchRole && m.Branch == "" && isBranch(cmp.Or(trim(text, "`"), "-")):
		m.Branch = trim(text, "`")
	case s.role == scopeRole || s.role == excludedRole || s.role == constraintsRole:
		m.readBounds(s.role, s.body)
	case s.role == criteriaRole || s.role == checksRole:
		gate := s.role == checksRole && !mentions(s.heading, conditionWords)
		m.readVerification(s.body, gate, &m.Checks, &m.Criteria)
	case m.title != nil && s.head == m.title.head:
		m.context = append(m.context, text)
	default:
		m.context = append(m.context, s.prose())
	}
}

func (m *markdown) readBounds(r role, lines []line) {
	for _, e := range entries(lines) {
		glob, isCode := m.ownCode(e)
		switch {
		case e.leadsIn():
			if r == scopeRole && mentions(e.text, "not|never|except|excluded|不|禁止|không") {
				r = excludedRole
			}
		case r == scopeRole && isCode:
			m.Scope = append(m.Scope, glob)
		case r == scopeRole && e.lines[0].kind == fenceLine:
			_, body, _ := block(e.lines, 0)
			for _, l := range body {
				m.addScope(strings.TrimSpace(l))
			}
		case r == scopeRole:
			m.addScope(e.text)
		case r == excludedRole:
			m.exclude(e.text)
		case !isNone(e.text):
			m.Constraints = append(m.Constraints, e.text)
		}
	}
}

// ownCode gives a glob or a check as the plan tool writes it.
func (m *markdown) ownCode(e entry) (code string, ok bool) {
	before, code, after, found := codeSpan(e.text)
	return code, m.own && found && before == "" && after == "" && code != ""
}

// Commands after a lead-in with one of these are not for every task, or not for a machine.
const conditionWords = "also include|ui|if|when|optional|optionally|manual|manually|手动|可选|如果|thủ công|nếu"

func (m *markdown) readVerification(lines []line, gate bool, checks, criteria *[]string) {
	condition := ""
	list := entries(lines)
	for i, e := range list {
		var following string
		if i+1 < len(list) && list[i+1].lines[0].label.role == expectedRole {
			following = list[i+1].text
		}
		command, isCode := m.ownCode(e)
		switch {
		case isCode:
			*checks = append(*checks, command)
		case e.leadsIn():
			if condition = ""; mentions(e.text, conditionWords) || expectsFailure(e.text) {
				condition = output.Prefix(e.text, 200) + " "
			}
		case condition != "" || expectsFailure(following):
			*criteria = append(*criteria, condition+e.text)
		default:
			sortLines(e, gate, checks, criteria)
		}
	}
}

// sortLines is sortEntry for an entry that may be, or hold, a block of code.
func sortLines(e entry, gate bool, checks, criteria *[]string) {
	var commands []string
	fence := slices.IndexFunc(e.lines, func(l line) bool { return l.kind == fenceLine })
	if said := render(e.lines[:max(fence, 0)], 0); fence >= 0 && gate && !expectsFailure(said) && !mentions(said, conditionWords) {
		language, body, _ := block(e.lines, fence)
		commands = commandsOfBlock(language, body)
	}
	*checks = append(*checks, commands...)
	switch {
	case fence < 0:
		sortEntry(e.text, gate, checks, criteria)
	case fence > 0 || commands == nil:
		*criteria = append(*criteria, e.text)
	}
}
