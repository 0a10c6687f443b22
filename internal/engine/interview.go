package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/fitness"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/words"
)

const (
	specFolder   = "specs"
	maxSlugRunes = 48
	maxNamesakes = 1000
)

// interviewKit needs no computer unless there is an interview.
func (d *Driver) interviewKit() tool.Kit {
	return tool.Kit{Brief: func(ctx context.Context) []tool.Topic {
		if !d.state.Interview.On {
			return nil
		}
		var checks []string
		if d.openComputer(ctx) == nil { // a failure is met by the first tool
			checks = fitness.Suggest(d.computer)
		}
		return []tool.Topic{prompt.Interview(checks)}
	}}
}

// readsBack refuses a plan that would not come out of its spec as it went in.
func readsBack(p *event.Plan) error {
	s, err := spec.Parse("plan.md", []byte(p.Markdown))
	if err != nil {
		return fmt.Errorf("the plan cannot be read as a spec: %w", err)
	}
	alike := func(a, b string) bool { return words.Fold(a) == words.Fold(b) }
	same := func(read, given string) bool { return read == strings.TrimSpace(given) }
	var part string
	switch {
	case !alike(s.Objective, p.Objective):
		part = "objective"
	case !slices.EqualFunc(s.Scope, p.Scope, same):
		part = "scope"
	case !slices.EqualFunc(s.Constraints, p.Constraints, alike):
		part = "constraints"
	case len(s.Tasks) != len(p.Steps) || slices.ContainsFunc(s.Tasks, func(t spec.Task) bool { return t.Done }):
		part = "steps"
	case !slices.EqualFunc(s.Checks, p.Checks, same):
		part = "checks"
	default:
		return nil
	}
	return fmt.Errorf("saved as a spec, the plan would not give back its %s; use no headings, boxes or open fences, and no empty or repeated entries", part)
}

func (d *Driver) saveSpec(ctx context.Context, a session.SaveSpec) error {
	if err := d.commit(ctx); err != nil {
		return err
	}
	var path string
	err := d.openComputer(ctx)
	if err == nil {
		path, err = writeSpec(d.computer, a.Plan)
	}
	if err != nil && ctx.Err() != nil {
		return err
	}
	d.outcome(func() { d.decide(event.Runtime, d.state.SpecSaved(path, err)...) })
	return nil
}

// writeSpec takes the first name that is free. A crash repeats it, so one that holds this very plan will do too.
func writeSpec(files computer.Files, p event.Plan) (path string, _ error) {
	if info, err := files.Lstat(specFolder); err == nil && !info.IsDir() { // a link could lead out of the workspace
		return "", fmt.Errorf("%s is not a folder", specFolder)
	}
	name := specFolder + "/" + slug(p.Title)
	for n := 1; n <= maxNamesakes; n++ {
		if path = name + ".md"; n > 1 {
			path = fmt.Sprintf("%s-%d.md", name, n)
		}
		info, err := files.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, files.WriteFile(path, strings.NewReader(p.Markdown), 0o644)
		} else if err != nil {
			return "", err
		}
		if info.Mode().IsRegular() && info.Size() == int64(len(p.Markdown)) {
			if data, err := spec.Read(files, path); err == nil && string(data) == p.Markdown {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%d files are named like %s.md", maxNamesakes, name)
}

// slug makes a title a file's name that a shell needs no quotes for.
func slug(title string) string {
	var name []rune
	for _, word := range words.Split(title) {
		next := []rune(word)
		if len(name) > 0 && (name[len(name)-1] < 0x80 || next[0] < 0x80) { // Chinese has no spaces
			name = append(name, '-')
		}
		name = append(name, next...)
	}
	text := strings.TrimRight(string(name[:min(len(name), maxSlugRunes)]), "-")
	if text == "" || text == "tasks" { // a tasks.md is read together with its neighbours
		return "plan"
	}
	return text
}
