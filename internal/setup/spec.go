package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tasklist"
)

// What each open task adds to the default limits.
const (
	usdPerTask    = 2 * model.Dollar
	tokensPerTask = 1_000_000
	roundsPerTask = 5
	timePerTask   = 30 * time.Minute
)

// ReadSpec reads a spec by a path that is absolute, or relative to the workspace.
func ReadSpec(dir, path string) (*spec.Spec, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("--spec: there is nothing at %s; name a task list, a plan or its folder", path)
	}
	return spec.Load(localFiles{}, resolved)
}

type localFiles struct{}

func (localFiles) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (localFiles) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// Open refuses a pipe, which would be waited on for ever.
func (localFiles) Open(name string) (fs.File, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return os.Open(name)
}

// withSpec adds what a spec asks for to a contract, in place of what an earlier one did.
func withSpec(c event.Contract, g api.Goal, dir string) (event.Contract, error) {
	s, err := ReadSpec(dir, g.Spec)
	if err != nil {
		return c, err
	}
	var author event.Author // an earlier one's says that work has begun, and may be uncommitted
	if c.Spec != nil {
		if author = c.Spec.Author; c.Objective == c.Spec.Objective {
			c.Objective = ""
		}
		c.Checks = slices.DeleteFunc(slices.Clone(c.Checks), func(check event.Check) bool { return slices.Contains(c.Spec.Commands, check.Command) })
	}
	c.Spec = &event.Spec{
		Path: s.Path, Objective: s.Objective, Context: s.Context, Tasks: tasklist.Tasks(s), Warnings: s.Warnings,
		Branch: s.Branch, Commit: !g.NoCommit, Author: author,
		AtEnd: s.Format != spec.Ralph && s.Format != spec.PRD && s.Format != spec.Checklist, // whose steps build on each other
	}
	if c.Objective == "" {
		c.Objective = s.Objective
	} else if c.Objective != s.Objective {
		c.Spec.Context = strings.TrimSpace(s.Objective + "\n\n" + s.Context)
	}
	c.Criteria, c.Constraints = joined(c.Criteria, s.Criteria), joined(c.Constraints, s.Constraints)
	if c.Scope == nil { // a wider one in the file must not undo the person's
		c.Scope = s.Scope
	}
	for _, command := range s.Checks {
		if check := (event.Check{Command: command}); !slices.Contains(c.Checks, check) {
			c.Checks, c.Spec.Commands = append(slices.Clip(c.Checks), check), append(c.Spec.Commands, command)
		}
	}
	switch {
	case s.Format == spec.Prose:
		c.Spec.Prose, c.Spec.Path = true, strings.TrimSuffix(s.Path, filepath.Ext(s.Path))+".prd.json"
		if _, err := os.Lstat(c.Spec.Path); err == nil {
			return c, fmt.Errorf("this has been split into tasks already; use --spec %s, or remove that file", c.Spec.Path)
		}
	case len(s.Tasks) == 0 && s.Format == spec.Ralph:
		return c, fmt.Errorf("%s has no tasks; add some", s.Path)
	case len(s.Tasks) == 0:
		c.Spec.Plain, c.Spec.AtEnd, c.Spec.Commit = true, false, false
	}
	c.Fresh = c.Fresh || !c.Spec.Plain
	return c, nil
}

func joined(list, more []string) []string {
	return append(slices.Clip(list), slices.DeleteFunc(slices.Clone(more), func(s string) bool { return slices.Contains(list, s) })...)
}

// editWay returns c with the parts that say how it is worked replaced.
func editWay(c event.Contract, g api.Goal, dir string) (_ event.Contract, err error) {
	if g.Spec != "" {
		if c, err = withSpec(c, g, dir); err != nil {
			return c, err
		}
	} else if g.Parallel != "" || g.NoCommit {
		return c, errors.New("--parallel and --no-commit are about tasks, so give them with --spec")
	}
	if g.Parallel != "" {
		if c.Spec.Parallel, err = strconv.Atoi(g.Parallel); err != nil || c.Spec.Parallel < 1 || c.Spec.Parallel > session.MaxChildren {
			return c, fmt.Errorf("--parallel must be a number from 1 to %d", session.MaxChildren)
		}
	}
	c.Fresh, c.Rollback = *cmp.Or(g.Fresh, &c.Fresh), *cmp.Or(g.Rollback, &c.Rollback)
	if g.Rollback != nil && c.Rollback && !slices.ContainsFunc(c.Checks, func(check event.Check) bool { return check.Op != "" }) {
		return c, errors.New("--rollback takes back a round that makes a number worse, so it needs --metric")
	}
	return c, nil
}

// grown raises, for a list of tasks, the limits that nobody has set.
func grown(l event.Limits, given api.Limits, c *config.Config, tasks []event.Task) event.Limits {
	n := len(slices.DeleteFunc(slices.Clone(tasks), func(t event.Task) bool { return t.Done }))
	unset := func(key, text string) bool { return text == "" && c.Get(key).Layer == config.Unset }
	if unset("max_usd", given.USD) && l.USD == defaultUSD {
		l.USD = max(l.USD, usdPerTask*model.Money(n))
	}
	if unset("max_tokens", given.Tokens) && l.Tokens == defaultTokens {
		l.Tokens = max(l.Tokens, tokensPerTask*n)
	}
	if unset("max_rounds", given.Rounds) && l.Rounds == defaultRounds {
		l.Rounds = max(l.Rounds, roundsPerTask*n)
	}
	if unset("max_time", given.Time) && l.Time == defaultTime {
		l.Time = max(l.Time, timePerTask*time.Duration(n))
	}
	return l
}
