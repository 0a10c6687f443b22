package files

import (
	"context"
	_ "embed" // for the description
	"errors"
	"io/fs"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/textfile"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed write.md
var writeDescription string

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Write returns the write tool.
func Write(c computer.Files) tool.Tool {
	return output.Bounded(typed.New("write", writeDescription, tool.Repeatable, func(_ context.Context, _ tool.Call, args writeArgs) (tool.Result, error) {
		return write(c, args.Path, args.Content)
	}))
}

func write(c computer.Files, name, content string) (tool.Result, error) {
	if err := checkPath(name); err != nil {
		return tool.Result{}, err
	}
	verb, mode, format := "Created", fs.FileMode(0o644), textfile.Format{}
	info, err := c.Stat(name)
	if err == nil {
		verb, mode = "Replaced", info.Mode()
		_, format, _ = loadText(c, name, info) // what is not text has no format to keep
	} else if !errors.Is(err, fs.ErrNotExist) {
		return tool.Result{}, err
	}
	if err := saveText(c, name, plainNewlines(content, format), format, mode); err != nil {
		return tool.Result{}, err
	}
	return typed.Text("%s %s (%s).", verb, name, counted(countLines(content), "line")), nil
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}
