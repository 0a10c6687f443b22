// Package recall has the tools by which the model reads and writes its memory.
package recall

import (
	"context"
	_ "embed" // for the descriptions
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/memory"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed recall.md
var recallDescription string

const (
	maxHits   = 8
	elsewhere = "Try other words or the conversation; then, as far as you have them, connectors, web search, the browser and the desktop; " +
		"and only then ask the person"
)

type recallArgs struct {
	Query string `json:"query,omitempty" doc:"a few words"`
	Page  string `json:"page,omitempty"`
	Line  int    `json:"line,omitempty" doc:"to read or list from"`
}

// Recall is the tool that searches and reads. It is not trusted, since pages are
// written without approval.
func Recall(m *memory.Memory) tool.Tool {
	t := typed.New("recall", recallDescription, tool.Read, func(ctx context.Context, call tool.Call, args recallArgs) (tool.Result, error) {
		switch {
		case args.Query != "" && args.Page != "":
			return tool.Result{}, errors.New("give either a query, which searches all pages, or a page to read")
		case args.Query != "":
			return search(ctx, m, args.Query, call.Room)
		case args.Page == "":
			return list(ctx, m, args.Line, call.Room)
		}
		p, err := m.Read(ctx, args.Page)
		if errors.Is(err, memory.ErrNotFound) {
			return tool.Result{}, fmt.Errorf("%w; search by query, or list the pages", err)
		} else if err != nil {
			return tool.Result{}, err
		}
		return linesFrom(strings.Split(strings.TrimSuffix(p.Text, "\n"), "\n"), args.Line, call.Room)
	})
	t.Private = m.Private()
	return t
}

func search(ctx context.Context, m *memory.Memory, query string, room int) (tool.Result, error) {
	hits, err := m.Search(ctx, query, maxHits)
	if err != nil {
		return tool.Result{}, err
	}
	if len(hits) == 0 {
		return tool.Result{}, errors.New("memory has none of those words. " + elsewhere)
	}
	page := output.NewPage(room)
	if hits[0].Partial {
		page.Add("Nothing has all the words; these have some. If they do not help: " + elsewhere + ".\n")
	}
	for _, hit := range hits {
		place := strings.TrimSpace(fmt.Sprintf("[%s, line %d] %s", hit.Page, hit.Line, hit.Heading)) + "\n"
		if !page.Add(place + hit.Text + "\n") {
			page.Add(place + hit.Excerpt + "\n")
		}
	}
	return typed.Text("%s", page), nil
}

// list puts the journal last, and its latest day first.
func list(ctx context.Context, m *memory.Memory, from, room int) (tool.Result, error) {
	pages, err := m.List(ctx)
	if err != nil || len(pages) == 0 {
		return typed.Text("Memory is empty. %s.", elsewhere), err
	}
	var names, days []string
	for _, p := range pages {
		if p.Kind == memory.Journal {
			days = append(days, p.Name)
		} else {
			names = append(names, p.Name)
		}
	}
	slices.Reverse(days)
	return linesFrom(append(names, days...), from, room)
}

func linesFrom(lines []string, from, room int) (tool.Result, error) {
	if from > len(lines) {
		return tool.Result{}, fmt.Errorf("there are only %d lines", len(lines))
	}
	page := output.NewPage(room)
	for i := max(from, 1) - 1; i < len(lines); i++ {
		if page.Empty() && len(lines[i]) > page.Free() {
			lines[i] = output.Clip(lines[i], page.Free())
		}
		if !page.Add(lines[i]) {
			return typed.Text("%s[Go on from line %d of %d.]", page, i+1, len(lines)), nil
		}
	}
	return typed.Text("%s", page), nil
}
