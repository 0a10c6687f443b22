package spec

import (
	"path"
	"slices"
	"strings"
)

func isStoryHeading(s *section) bool {
	n, _ := cutName(skip(s.heading, "✅"))
	return n.series == "us" || n.isID() && strings.HasPrefix(n.series, "us-") || among(n.series, storyWords)
}

func isTaskHeading(s *section) bool {
	n, _ := cutName(skip(s.heading, "✅"))
	return n.series == "t" || among(n.series, taskWords) || n.isID() && strings.HasPrefix(n.series, "task-")
}

func isStepHeading(s *section) bool {
	n, _ := cutName(skip(s.heading, "✅"))
	return among(n.series, stepWords) && s.role != checksRole
}

// isPartHeading knows a phase, and a heading straight under "Steps".
func isPartHeading(s *section) bool {
	if s.ownRole {
		return s.role == phaseRole
	}
	return s.role == stepsRole && s.parent.ownRole
}

// taskHeadings chooses the kind of heading that is a task, and the format with it.
// It is nil if items are the tasks. Ticking a task never changes the choice.
func (m *markdown) taskHeadings() func(*section) bool {
	if m.own || m.Format == SpecKit {
		return nil
	}
	level := func(is func(*section) bool) int {
		// A title such as "US-004: Search" does not make the whole file one task.
		if i := slices.IndexFunc(m.sections, func(s *section) bool { return s != m.title && is(s) }); i >= 0 {
			return m.sections[i].level
		}
		return 0
	}
	story, task := level(isStoryHeading), level(isTaskHeading)
	hasBoxes := slices.ContainsFunc(m.sections, func(s *section) bool {
		return s.role != criteriaRole && s.role != checksRole && slices.ContainsFunc(s.body, func(l line) bool { return l.box != nil })
	})
	switch {
	case story > 0 && (task == 0 || story < task):
		m.Format = PRD
		return isStoryHeading
	case m.Format == OpenSpec && hasBoxes:
		return nil
	case task > 0:
		m.Format = Superpowers
		return isTaskHeading
	case level(isStepHeading) > 0:
		m.Format = Plan
		return isStepHeading
	case level(isPartHeading) > 0 && !hasBoxes:
		m.Format = Plan
		return isPartHeading
	}
	return nil
}

// takeHeadings moves tasks, with their subsections, out of m.sections.
func (m *markdown) takeHeadings(lines []line, isTask func(*section) bool) {
	var rest []*section
	for i := 0; i < len(m.sections) && len(m.drafts) <= MaxTasks; {
		s := m.sections[i]
		i++
		if s.head == nil || !isTask(s) || s == m.title && i < len(m.sections) && m.sections[i].level > 1 {
			rest = append(rest, s)
			continue
		}
		for i < len(m.sections) && m.sections[i].level > s.level && (!isTask(m.sections[i]) || isSubtask(m.sections[i], s)) {
			i++
		}
		end := len(lines)
		if i < len(m.sections) {
			end = m.sections[i].head.number - 1
		}
		d := m.addTask(*s.head, lines[s.head.number:end], m.Format != PRD)
		if s.parent.head != nil && s.parent != m.title && !isTask(s.parent) {
			d.Section = s.parent.heading
		}
	}
	m.sections = rest
}

// isSubtask knows Task 3.1 under Task 3.
func isSubtask(s, parent *section) bool {
	inner, _ := cutName(s.heading)
	outer, _ := cutName(parent.heading)
	return strings.HasPrefix(inner.number, outer.number+".")
}

// takeItems moves the items that are tasks out of a section.
func (m *markdown) takeItems(s *section) {
	numbered := slices.ContainsFunc(s.body, func(l line) bool { return l.kind == itemLine && l.indent < 2 && l.marker != "-" })
	var rest []line
	var previous *draft
	for i := 0; i < len(s.body) && len(m.drafts) <= MaxTasks; {
		l, end := s.body[i], i+1
		if l.kind == itemLine {
			end = itemEnd(s.body, i)
		}
		if l.kind != itemLine || !m.isTaskItem(s, s.body[i:end], numbered) {
			if l.box != nil && s.role != criteriaRole && s.role != checksRole {
				m.warnf(l.number, "this box is not taken as a task; move it among the tasks if it is one")
			}
			rest = append(rest, l)
			i++
			continue
		}
		n, _ := cutName(l.text)
		ordered := m.Format != "" || l.marker != "-" || n.label != "" && n.series == "" || s.inPhase() ||
			s.inSteps && mentions(s.heading, stepWords+"|plan")
		d := m.addTask(l, s.body[i+1:end], ordered)
		if m.title == nil || s.heading != m.title.heading {
			d.Section = s.heading
		}
		if d.Parallel && previous != nil && previous.Parallel {
			d.After = min(d.After, previous.After)
		}
		previous, i = d, end
	}
	s.body = rest
}

func (m *markdown) isTaskItem(s *section, item []line, amongNumbered bool) bool {
	head := item[0]
	switch {
	case m.own:
		return s.role == stepsRole
	case m.Format == SpecKit:
		n, _ := cutName(head.text)
		return head.box != nil && (n.series == "t" || s.role == phaseRole)
	case head.box == nil:
		isGroup := m.Format == OpenSpec && slices.ContainsFunc(item, func(l line) bool { return l.box != nil })
		return s.role == stepsRole && head.indent < 2 && !isGroup && (head.marker != "-" || !amongNumbered)
	case m.Format == OpenSpec || s.role == checksRole && m.Objective == "" && strings.EqualFold(path.Base(m.Path), "tasks.md"):
		return true
	case s.role == criteriaRole || s.role == checksRole:
		return s.inSteps || !m.structured && s.role == checksRole
	}
	return s.role == noRole || s.role == stepsRole || s.role == phaseRole || s.role == objectiveRole && !s.labeled && m.Objective != ""
}
