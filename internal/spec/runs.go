package spec

import (
	"slices"

	"github.com/dogged/dogged/internal/output"
)

// run is what a step says to run, and what it says will come of that.
type run struct {
	commands []string
	step     string
	said     bool // by "Run:", and not only by a block of code
	expected string
}

// readRuns takes as checks the commands that a task's steps last expect to pass.
func readRuns(d *draft, body []line) {
	runs := findRuns(body)
	passes := map[string]bool{}
	for _, r := range runs {
		for _, command := range r.commands {
			passes[command] = r.mustPass()
		}
	}
	for _, r := range runs {
		d.Checks = append(d.Checks, slices.DeleteFunc(r.commands, func(c string) bool { return !passes[c] || !canCheck(c) })...)
	}
}

func (r run) mustPass() bool {
	if r.expected == "" {
		return r.said && expectsSuccess(r.step)
	}
	// In "PASS (the failing test too)" and "FAIL until it passes", the verdict comes first.
	if first := words(r.expected); len(first) > 0 && among(first[0], "pass|passes") {
		return true
	}
	return expectsSuccess(r.expected)
}

func findRuns(body []line) (runs []run) {
	step, awaited := "", false
	for i, l := range body {
		switch r, value := l.label.role, l.label.value; {
		case r == runRole:
			_, command, after, found := codeSpan(value)
			if awaited = value == ""; found {
				runs = append(runs, run{[]string{command}, step, true, trim(after, " .")})
			} else if isGate(value) {
				runs = append(runs, run{[]string{value}, step, true, ""})
			}
		case r == expectedRole && len(runs) > 0 && runs[len(runs)-1].step == step:
			runs[len(runs)-1].expected = value + " "
			step += " " // what follows is about something else
		case l.kind == fenceLine:
			language, code, _ := block(body, i)
			if commands := commandsOfBlock(language, code); commands != nil {
				runs = append(runs, run{commands, step, awaited, ""})
			}
			awaited = false
		case l.box != nil || l.kind == headingLine || l.label.found && mentions(output.Prefix(l.text, 12), stepWords):
			step, awaited = l.text, false
		}
	}
	return runs
}
