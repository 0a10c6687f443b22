// Package fitness says how well a goal suits a loop. It runs nothing and calls no model.
package fitness

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/check"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/workspace"
)

const (
	// rerunTime is how long the checks that are run a second time may have taken together.
	rerunTime = 250 * time.Millisecond
	// maxChecks bounds how many checks of a long task list are read.
	maxChecks = 200
)

// Facts is what is known of a goal before its work begins.
type Facts struct {
	Contract event.Contract
	Limits   event.Limits
	Settings event.Settings
	Tasks    int      // that are still to do
	Checks   []string // the goal's, and then its tasks'

	Hosts     []string // outside, that the checks contact
	Outward   string   // what a command of the goal's does for good
	Suggested []string

	// Trial is nil in a dry run.
	Trial *Trial
}

// Trial is what only running the checks and listing the workspace can tell.
type Trial struct {
	Checks    []session.Check    // of a task list, those of its first task
	FirstRuns []event.CheckEnded // of those that ran twice
	Unheld    workspace.Unheld
	// SnapshotFailure is why there can be no snapshot.
	SnapshotFailure error
}

// Read gathers the facts that the goal's text and the project's files give.
func Read(files computer.Files, c event.Contract, tasks []event.Task, limits event.Limits, settings event.Settings) Facts {
	f := Facts{Contract: c, Limits: limits, Settings: settings}
	for _, spec := range c.Checks {
		f.Checks = append(f.Checks, spec.Command)
	}
	for _, t := range tasks {
		f.addTask(t)
	}
	commands := codeSpans(c.Objective)
	for _, command := range f.Checks {
		conduct := check.ConductOf(files, command)
		f.Hosts, commands = append(f.Hosts, conduct.Hosts...), append(commands, conduct.Commands...)
	}
	for _, command := range commands {
		f.Outward = cmp.Or(f.Outward, guard.Rules{}.Examine(command).Outward)
	}
	if len(f.Checks) == 0 {
		f.Suggested = Suggest(files)
	}
	return f
}

func (f *Facts) addTask(t event.Task) {
	if t.Done {
		return
	}
	f.Tasks++
	for _, command := range t.Checks {
		if len(f.Checks) < maxChecks && !slices.Contains(f.Checks, command) {
			f.Checks = append(f.Checks, command)
		}
	}
}

// codeSpans returns the objective's `commands`, but for those that it forbids.
func codeSpans(objective string) (spans []string) {
	for clause := range clauses(objective) {
		for i, part := range strings.Split(clause, "`") {
			if i%2 == 1 && !fold(clause).has(negations) {
				spans = append(spans, part)
			}
		}
	}
	return spans
}

// WorthRerunning lists the checks whose second run would show whether they vary, and cost nothing: it
// would be quick and have no effect. So a check that counts its runs, or calls a service, runs only once.
func WorthRerunning(files computer.Files, checks []session.Check) (again []event.Check) {
	left := rerunTime
	for _, c := range checks {
		if c.Last == nil || c.Last.Took > left || c.Last.Refused != nil || c.Flaky {
			continue
		}
		if conduct := check.ConductOf(files, c.Command); conduct.Chancy && conduct.Harmless {
			again, left = append(again, c.Check), left-c.Last.Took
		}
	}
	return again
}

// Paths lists the paths that the scope or the objective names. A wildcard that happens to cover one does not.
func (f Facts) Paths() (paths []string) {
	const most = 100
	for _, glob := range f.Contract.Scope {
		paths = append(paths, strings.TrimPrefix(glob, "./"))
	}
	for word := range strings.FieldsSeq(f.Contract.Objective) {
		word = strings.TrimRight(strings.Trim(word, "`\"'(),:;"), ".")
		if strings.ContainsAny(word, "./") && len(paths) < most { // so that "build" is a verb
			paths = append(paths, strings.TrimPrefix(word, "./"))
		}
	}
	return paths
}

// outsideHosts are those that the checks name, and those that they were kept from.
func (f Facts) outsideHosts() []string {
	hosts := slices.Clone(f.Hosts)
	if f.Trial != nil {
		for _, c := range f.Trial.Checks {
			if c.Last != nil {
				hosts = append(hosts, c.Last.Refused...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

// unmet reports whether a check marks the finish line, by failing. A dry run assumes it of any check.
func (f Facts) unmet() bool {
	if f.Trial == nil {
		return len(f.Checks) > 0
	}
	return slices.ContainsFunc(f.Trial.Checks, func(c session.Check) bool { return c.FailedAtStart })
}

func (f Facts) hasMetric() bool {
	return slices.ContainsFunc(f.Contract.Checks, func(c event.Check) bool { return c.Op != "" })
}
