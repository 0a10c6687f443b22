package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/check"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// impliedObjective stands in when the checks say it all.
const impliedObjective = "Make the checks pass."

// NewGoal reads a goal as a person wrote it. What it leaves out comes from the settings
// of its session, which works in dir.
func NewGoal(c *config.Config, g api.Goal, s event.Settings, dir string) (goal session.SetGoal, err error) {
	if goal.Contract, err = EditContract(event.Contract{CheckTimeout: s.CheckTimeout}, g, dir); err != nil {
		return goal, err
	}
	if goal.Contract.Objective == "" && len(goal.Contract.Checks) > 0 && g.Objective == "" {
		goal.Contract.Objective = impliedObjective
	}
	if goal.Contract.Objective == "" {
		return goal, errors.New(`say what to do, as in: dogged run "fix the failing tests" --check "go test ./..."`)
	}
	goal.Limits, err = GoalLimits(g.Limits, s)
	if spec := goal.Contract.Spec; spec != nil {
		goal.Limits = grown(goal.Limits, g.Limits, c, spec.Tasks)
	}
	return goal, err
}

// GoalLimits returns the limits of a new goal.
func GoalLimits(given api.Limits, s event.Settings) (event.Limits, error) {
	limits, err := ParseLimits(given)
	if err == nil && limits.USD > 0 && s.Limits.USD == 0 {
		err = unpriced("--max-usd") // only a model with no price has no default in USD
	}
	return session.Override(s.Limits, limits), err
}

// ParseLimits reads the limits that are given. The others are zero.
func ParseLimits(l api.Limits) (event.Limits, error) {
	texts := map[string]string{"max_usd": l.USD, "max_tokens": l.Tokens, "max_rounds": l.Rounds, "max_time": l.Time}
	return readLimits(func(key string) config.Setting { return config.Given(key, texts[key]) })
}

// WrittenLimits returns the limits that flags and variables give, to send to a server.
func WrittenLimits(c *config.Config) api.Limits {
	text := func(key string) string {
		if s := c.Get(key); s.Layer > config.File {
			return s.Text
		}
		return ""
	}
	return api.Limits{USD: text("max_usd"), Tokens: text("max_tokens"), Rounds: text("max_rounds"), Time: text("max_time")}
}

// EditContract returns c with the parts that g gives replaced.
func EditContract(c event.Contract, g api.Goal, dir string) (_ event.Contract, err error) {
	if g.Objective != "" {
		c.Objective = strings.TrimSpace(strings.ToValidUTF8(g.Objective, "\uFFFD"))
	}
	for _, list := range []struct {
		flag  string
		given []string
		into  *[]string
	}{
		{"criterion", g.Criteria, &c.Criteria},
		{"constraint", g.Constraints, &c.Constraints},
		{"scope", g.Scope, &c.Scope},
		{"protect", g.Protect, &c.Protect},
	} {
		if slices.ContainsFunc(list.given, func(s string) bool { return strings.TrimSpace(s) == "" }) {
			return c, fmt.Errorf("--%s is empty", list.flag)
		}
		if list.given != nil {
			*list.into = append([]string(nil), list.given...) // nil if empty, as the log gives it back
		}
	}
	if g.Files != nil {
		if c.Attachments, err = Attachments(g.Files); err != nil {
			return c, err
		}
	}
	if c.CheckTimeout, err = config.Parse(config.Given("check_timeout", g.CheckTimeout), c.CheckTimeout, config.Duration); err != nil {
		return c, err
	}
	if c.Checks, err = editChecks(Written(c), g); err != nil {
		return c, err
	}
	return editWay(c, g, dir)
}

func editChecks(old, g api.Goal) (checks []event.Check, err error) {
	commands, metric := old.Checks, *old.Metric
	if g.Checks != nil {
		commands = g.Checks
	}
	if m := g.Metric; m != nil && m.Command == "" && *m != (api.Metric{}) { // only its target or regexp
		metric.Target, metric.Regex = cmp.Or(m.Target, metric.Target), cmp.Or(m.Regex, metric.Regex)
	} else if m != nil {
		metric = *m
	}
	for _, command := range commands {
		if c := (event.Check{Command: command}); !slices.Contains(checks, c) {
			checks = append(checks, c)
		}
	}
	if metric == (api.Metric{}) {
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

// Written is a contract as a person would write it, without its attachments. It leaves out the
// spec too, which an edit would read again.
func Written(c event.Contract) api.Goal {
	g := api.Goal{
		Objective: c.Objective, Criteria: c.Criteria, Constraints: c.Constraints, Scope: c.Scope, Protect: c.Protect,
		CheckTimeout: c.CheckTimeout.String(), Metric: &api.Metric{}, Fresh: &c.Fresh, Rollback: &c.Rollback,
	}
	for _, check := range c.Checks {
		if check.Op == "" {
			g.Checks = append(g.Checks, check.Command)
		} else {
			g.Metric = &api.Metric{Command: check.Command, Target: fmt.Sprint(check.Op, check.Target), Regex: check.Regex}
		}
	}
	return g
}

// Whole makes an edit remove the parts that it does not give, attachments aside.
func Whole(g api.Goal) api.Goal {
	for _, list := range []*[]string{&g.Checks, &g.Criteria, &g.Constraints, &g.Scope, &g.Protect} {
		*list = append([]string{}, *list...)
	}
	g.Metric = cmp.Or(g.Metric, &api.Metric{})
	return g
}

// Attachments reads the files that come with a goal or a message.
func Attachments(files []api.File) (attachments []event.Attachment, err error) {
	if len(files) > contract.MaxAttachments {
		return nil, fmt.Errorf("attach at most %d files", contract.MaxAttachments)
	}
	for _, f := range files {
		a, err := contract.Attach(f.Name, f.Data)
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, a)
	}
	return attachments, nil
}
