package slash

import (
	"github.com/spf13/pflag"

	"github.com/dogged/dogged/internal/api"
)

// LimitFlags adds the flags for a goal's limits, which /goal shares with the command line.
func LimitFlags(flags *pflag.FlagSet, l *api.Limits) {
	flags.Var(text{&l.USD}, "max-usd", "the most to spend in all, in `USD`")
	flags.Var(text{&l.Tokens}, "max-tokens", "the most `tokens` to use in all, input and output")
	flags.Var(text{&l.Rounds}, "max-rounds", "the most `rounds` to work in all")
	flags.Var(text{&l.Time}, "max-time", "the longest `time` to work in all, such as 8h; pauses and waits do not count")
}

// GoalFlags adds all the flags of a goal. Calling the result, once they are
// parsed, gives the parts that they set.
func GoalFlags(flags *pflag.FlagSet) func() api.Goal {
	var g api.Goal
	var m api.Metric
	flags.StringArrayVar(&g.Checks, "check", nil, "a `command` that must exit 0 (repeatable)")
	flags.Var(text{&m.Command}, "metric", "a `command` whose last number must meet --target")
	flags.Var(text{&m.Target}, "target", "the metric's `target`, such as '>=75'")
	flags.Var(text{&m.Regex}, "metric-regex", "a `regexp` that picks the metric's value, by its first group")
	flags.StringArrayVar(&g.Criteria, "criterion", nil, "`text` that the judge must find true (repeatable)")
	flags.StringArrayVar(&g.Constraints, "constraint", nil, "`text` that the work must keep to (repeatable)")
	flags.StringArrayVar(&g.Scope, "scope", nil, "a `glob` of the only files that may change (repeatable)")
	flags.StringArrayVar(&g.Protect, "protect", nil, "a `glob` of files that must not change (repeatable)")
	flags.Var(text{&g.CheckTimeout}, "check-timeout", "the longest `time` for one run of a check (default 10m)")
	flags.Var(text{&g.Spec}, "spec", "a task list or a plan to work through: a `file` or its folder")
	flags.Var(text{&g.Parallel}, "parallel", "work on up to `N` independent tasks at once, in git worktrees")
	flags.BoolVar(&g.NoCommit, "no-commit", false, "do not commit each task, or change branch")
	fresh := flags.Bool("fresh", false, "start each round with an empty context (the default for tasks)")
	rollback := flags.Bool("rollback", false, "take back a round that makes the metric worse")
	LimitFlags(flags, &g.Limits)
	return func() api.Goal {
		if flags.Changed("fresh") {
			g.Fresh = fresh
		}
		if flags.Changed("rollback") {
			g.Rollback = rollback
		}
		if m != (api.Metric{}) {
			g.Metric = &m
		}
		return g
	}
}

// text is a flag that cannot be empty, as it would be if a script's variable were unset.
type text struct{ value *string }

func (t text) String() string { return *t.value }
func (text) Type() string     { return "string" }

func (t text) Set(value string) error {
	if *t.value = value; value == "" {
		return errEmpty
	}
	return nil
}
