package guard

import (
	"slices"
	"strings"
)

// A Finding is what the rules and the text of a command say about it.
type Finding struct {
	// Denied is the deny rule that matches. It always wins: the rest is then empty.
	Denied string `json:"denied,omitempty"`
	// Skip says why no review is needed: "read-only", or the allow rules that apply.
	Skip string `json:"skip,omitempty"`
	// Outward says how the command acts on the outside world for good, unless an
	// outward rule covers that. An allow rule does not.
	Outward string `json:"outward,omitempty"`
}

// Examine judges a command by its text, and runs nothing. One part that is denied
// denies the whole; review is skipped only if every part is read-only or allowed.
func (r Rules) Examine(command string) Finding {
	s := read(command, 0)
	calls := s.all()
	for _, p := range patternsOf(r.Deny) {
		if slices.ContainsFunc(calls, p.forbids) || slices.ContainsFunc(calls, p.withoutColon().forbids) {
			return Finding{Denied: p.text}
		}
	}
	if slices.ContainsFunc(calls, func(c call) bool { return c.words[0].written == Connector }) {
		return Finding{Denied: impostor}
	}
	f := Finding{Outward: s.outward(patternsOf(r.Outward))}
	if check := (allowance{rules: patternsOf(r.Allow)}); check.script(s) {
		f.Skip = "read-only"
		if len(check.used) > 0 {
			f.Skip = strings.Join(check.used, ", ")
		}
	}
	return f
}

// An allowance decides whether review can be skipped, and notes the rules that it used.
type allowance struct {
	rules []pattern
	used  []string
}

func (a *allowance) script(s script) bool {
	return !s.intricate && !slices.ContainsFunc(s.calls, func(c call) bool { return !a.call(c) })
}

func (a *allowance) call(c call) bool {
	readOnly := judgeCall(c.words) == nil
	switch {
	case c.couldReadCredentials():
		return false
	case c.runs == nil && readOnly:
		return true
	case c.runs == nil:
		return !c.altered && a.use(func(p pattern) bool { return p.permits(c) })
	case c.transparent && a.script(*c.runs):
		return true
	case c.altered:
		return false
	}
	// "sudo make install" allows what sudo runs here, but "sudo *" allows only sudo.
	return a.use(func(p pattern) bool {
		return p.reaches(c) && !slices.ContainsFunc(c.runs.all(), call.couldReadCredentials)
	}) ||
		a.use(func(p pattern) bool { return p.permits(c) }) && a.script(*c.runs)
}

func (a *allowance) use(fits func(pattern) bool) bool {
	i := slices.IndexFunc(a.rules, fits)
	if i >= 0 && !slices.Contains(a.used, a.rules[i].text) {
		a.used = append(a.used, a.rules[i].text)
	}
	return i >= 0
}

// outward describes the first outward action that no rule covers.
func (s script) outward(covered []pattern) string {
	for _, c := range slices.Concat(s.guesses, s.calls) {
		if !c.altered && slices.ContainsFunc(covered, func(p pattern) bool { return c.runs == nil && p.permits(c) || p.reaches(c) }) {
			continue
		}
		if action := c.outward(); action != "" {
			return action
		}
		if c.runs != nil {
			if action := c.runs.outward(covered); action != "" {
				return action
			}
		}
	}
	if s.connects {
		return "a redirection opens a connection to another machine"
	}
	return ""
}
