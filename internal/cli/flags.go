package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dogged/dogged/internal/check"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
)

// Flags that are also settings are plain strings, which package config parses.

func limitFlags(flags *pflag.FlagSet) {
	flags.String("max-usd", "", "the most to spend in all, in `USD`")
	flags.String("max-tokens", "", "the most `tokens` to use in all, input and output")
	flags.String("max-rounds", "", "the most `rounds` to work in all")
	flags.String("max-time", "", "the longest `time` to work in all, such as 8h; pauses and waits do not count")
}

func modelFlags(flags *pflag.FlagSet) {
	flags.String("model", "", "the model, as `PROVIDER/NAME`")
	flags.String("base-url", "", "the model's `URL`: without /v1 for Anthropic, with it for the others")
	flags.String("price", "", "the model's price as `IN,OUT`, in USD per million tokens")
	flags.String("context-window", "", "the model's window, in `tokens`")
	flags.String("fallback-model", "", "a `PROVIDER/NAME` to use while the model is failing")
	flags.String("computer", "", "`where` commands run: host")
	flags.String("review", "", "`who` reviews commands before they run: off")
}

// contractFlags are the flags that make up a goal's contract.
type contractFlags struct {
	flags                         *pflag.FlagSet
	checks, criteria, constraints []string
	scope, protect, attach        []string
	metric, target, regex         string
}

func addContractFlags(flags *pflag.FlagSet) *contractFlags {
	f := &contractFlags{flags: flags}
	flags.StringArrayVar(&f.checks, "check", nil, "a `command` that must exit 0 (repeatable)")
	flags.StringVar(&f.metric, "metric", "", "a `command` whose last number must meet --target")
	flags.StringVar(&f.target, "target", "", "the metric's `target`, such as '>=75'")
	flags.StringVar(&f.regex, "metric-regex", "", "a `regexp` that picks the metric's value, by its first group")
	flags.StringArrayVar(&f.criteria, "criterion", nil, "`text` that the judge must find true (repeatable)")
	flags.StringArrayVar(&f.constraints, "constraint", nil, "`text` that the work must keep to (repeatable)")
	flags.StringArrayVar(&f.scope, "scope", nil, "a `glob` of the only files that may change (repeatable)")
	flags.StringArrayVar(&f.protect, "protect", nil, "a `glob` of files that must not change (repeatable)")
	flags.StringArrayVar(&f.attach, "attach", nil, "an image or text `file` that comes with the goal (repeatable)")
	flags.String("check-timeout", "", "the longest `time` for one run of a check (default 10m)")
	return f
}

// apply replaces each part of c for which a flag was given.
func (f *contractFlags) apply(c *event.Contract) (err error) {
	for _, list := range []struct {
		flag        string
		given, into *[]string
	}{
		{"criterion", &f.criteria, &c.Criteria},
		{"constraint", &f.constraints, &c.Constraints},
		{"scope", &f.scope, &c.Scope},
		{"protect", &f.protect, &c.Protect},
	} {
		if slices.ContainsFunc(*list.given, func(s string) bool { return strings.TrimSpace(s) == "" }) {
			return fmt.Errorf("--%s is empty", list.flag)
		}
		if f.flags.Changed(list.flag) {
			*list.into = *list.given
		}
	}
	if f.flags.Changed("attach") {
		if c.Attachments, err = readAttachments(f.attach); err != nil {
			return fmt.Errorf("--attach: %w", err)
		}
	}
	return f.applyChecks(c)
}

func (f *contractFlags) applyChecks(c *event.Contract) error {
	commands, metric := splitChecks(c.Checks)
	if f.flags.Changed("check") {
		commands = f.checks
	}
	if f.flags.Changed("metric") {
		metric.Command = f.metric
	}
	if f.flags.Changed("target") {
		metric.Target = f.target
	}
	if f.flags.Changed("metric-regex") {
		metric.Regex = f.regex
	}
	var err error
	c.Checks, err = joinChecks(commands, metric)
	return err
}

// metricText is a metric as a person writes it.
type metricText struct {
	Command string `toml:"command"`
	Target  string `toml:"target"`
	Regex   string `toml:"regex"`
}

func splitChecks(checks []event.Check) (commands []string, metric metricText) {
	for _, c := range checks {
		if c.Op == "" {
			commands = append(commands, c.Command)
		} else {
			metric = metricText{Command: c.Command, Target: fmt.Sprint(c.Op, c.Target), Regex: c.Regex}
		}
	}
	return commands, metric
}

func joinChecks(commands []string, metric metricText) (checks []event.Check, err error) {
	for _, command := range commands {
		if c := (event.Check{Command: command}); !slices.Contains(checks, c) {
			checks = append(checks, c)
		}
	}
	if metric == (metricText{}) {
		return checks, nil
	}
	if metric.Command == "" || metric.Target == "" {
		return nil, errors.New("a metric needs both its command and its target, as in --metric 'CMD' --target '>=75'")
	}
	c := event.Check{Command: metric.Command, Regex: metric.Regex}
	if c.Op, c.Target, err = check.ParseTarget(metric.Target); err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	if err := check.CheckPattern(c.Regex); err != nil {
		return nil, fmt.Errorf("--metric-regex: %w", err)
	}
	return append(checks, c), nil
}

func readAttachments(paths []string) ([]event.Attachment, error) {
	if len(paths) > contract.MaxAttachments {
		return nil, fmt.Errorf("a goal takes at most %d files", contract.MaxAttachments)
	}
	attachments := make([]event.Attachment, len(paths))
	for i, path := range paths {
		var err error
		if attachments[i], err = contract.AttachFile(path); err != nil {
			return nil, err
		}
	}
	return attachments, nil
}
