package files

import (
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

const (
	mostListed   = 20   // places of a match
	excerptWidth = 240  // bytes of a line
	echoRoom     = 1000 // bytes that show the change, which the model has just written itself
)

//go:embed edit.md
var editDescription string

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" doc:"Replace every match."`
}

// Edit returns the edit tool.
func Edit(c computer.Files) tool.Tool {
	return output.Bounded(typed.New("edit", editDescription, tool.Once, func(_ context.Context, _ tool.Call, args editArgs) (tool.Result, error) {
		return edit(c, args)
	}))
}

func edit(c computer.Files, args editArgs) (tool.Result, error) {
	if args.Old == "" {
		return tool.Result{}, errors.New(`"old" is empty; give the text to replace, or use write to create a file`)
	}
	if args.Old == args.New {
		return tool.Result{}, errors.New(`"old" and "new" are the same; give the changed text in "new"`)
	}
	info, err := stat(c, args.Path)
	if err != nil {
		return tool.Result{}, err
	}
	text, format, err := loadText(c, args.Path, info)
	if err != nil {
		return tool.Result{}, err
	}

	old, replacement := args.Old, plainNewlines(args.New, format)
	if !strings.Contains(text, old) {
		old, replacement = strings.ReplaceAll(old, "\r\n", "\n"), strings.ReplaceAll(args.New, "\r\n", "\n")
	}
	start := strings.Index(text, old)
	if start < 0 {
		return tool.Result{}, fmt.Errorf(`"old" is not in %s, which was not changed. %s`, args.Path, explainMismatch(text, old))
	}
	// A second match may overlap the first, as in a run of equal lines.
	if !args.All && strings.Contains(text[start+1:], old) {
		return tool.Result{}, fmt.Errorf(`"old" is in %s more than once, at lines %s, so nothing was changed. Add neighbouring lines to pick one, or set "all"`,
			args.Path, places(text, old))
	}

	edited, format := format.Replace(text, old, replacement)
	if err := saveText(c, args.Path, edited, format, info.Mode()); err != nil {
		return tool.Result{}, err
	}
	if n := strings.Count(text, old); n > 1 {
		return typed.Text("Edited %s in %d places, which were at lines %s.", args.Path, n, places(text, old)), nil
	}
	first := lineAt(text, start)
	echo := excerpt(edited, first-1, first+countLines(replacement))
	if len(echo) > echoRoom {
		return typed.Text("Edited %s: the new text is at lines %d-%d.", args.Path, first, first+countLines(replacement)-1), nil
	}
	return typed.Text("Edited %s:\n%s", args.Path, echo), nil
}

func lineAt(text string, index int) int { return strings.Count(text[:index], "\n") + 1 }

// places lists the lines at which old starts.
func places(text, old string) string {
	var lines []string
	for from := 0; ; {
		i := strings.Index(text[from:], old)
		if i < 0 {
			return strings.Join(lines, ", ")
		}
		if len(lines) == mostListed {
			return strings.Join(lines, ", ") + " and more"
		}
		lines = append(lines, strconv.Itoa(lineAt(text, from+i)))
		from += i + 1
	}
}

// excerpt shows the lines from first to last, as far as the text has them.
func excerpt(text string, first, last int) string {
	var shown strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		if number++; number > last {
			break
		}
		if number >= first {
			shown.WriteString(numbered(number, output.Around(strings.TrimSuffix(line, "\n"), 0, excerptWidth)) + "\n")
		}
	}
	return shown.String()
}
