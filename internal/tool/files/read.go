package files

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/picture"
	"github.com/dogged/dogged/internal/textfile"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

const (
	defaultLimit = 2000 // lines
	longestLine  = 4000 // bytes
	// largestCounted is the largest file that is read to its end just to count lines.
	largestCounted = 8 << 20
)

//go:embed read.md
var readDescription string

type readArgs struct {
	Path   string `json:"path" doc:"Absolute, or relative to the workspace."`
	Offset int    `json:"offset,omitempty" doc:"First line, from 1."`
	Limit  int    `json:"limit,omitempty" doc:"Most lines to show."`
}

// Read returns the read tool.
func Read(c computer.Files) tool.Tool {
	return output.Bounded(typed.New("read", readDescription, tool.Read, func(ctx context.Context, call tool.Call, args readArgs) (tool.Result, error) {
		if args.Offset < 0 || args.Limit < 0 {
			return tool.Result{}, errors.New(`"offset" and "limit" cannot be negative; for the end of a file, run tail in the shell`)
		}
		info, err := stat(c, args.Path)
		if err != nil {
			return tool.Result{}, err
		}
		r := reading{
			files: c, name: args.Path, info: info,
			first: max(args.Offset, 1), limit: cmp.Or(args.Limit, defaultLimit),
			page: output.NewPage(call.Room),
		}
		if info.IsDir() {
			return r.folder()
		}
		return r.file(ctx)
	}))
}

// A reading is one call of the read tool.
type reading struct {
	files        computer.Files
	name         string
	info         fs.FileInfo
	first, limit int
	page         *output.Page
}

func (r reading) folder() (tool.Result, error) {
	entries, err := r.files.ReadDir(r.name)
	if err != nil {
		return tool.Result{}, err
	}
	for i := r.first; i <= len(entries); i++ {
		if i-r.first == r.limit || !r.page.Add(r.describe(entries[i-1])) {
			return typed.Text(`%s[a folder of %d items; continue with "offset":%d]`, r.page, len(entries), i), nil
		}
	}
	return typed.Text("%s[a folder of %s]", r.page, counted(len(entries), "item")), nil
}

func (r reading) describe(entry fs.DirEntry) string {
	if entry.IsDir() {
		return entry.Name() + "/"
	}
	if entry.Type() == fs.ModeSymlink {
		target, _ := r.files.ReadLink(r.name + "/" + entry.Name())
		return entry.Name() + " -> " + target
	}
	return entry.Name()
}

func (r reading) file(ctx context.Context) (tool.Result, error) {
	file, err := r.files.Open(r.name)
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()

	content := bufio.NewReader(file)
	head, _ := content.Peek(512) // an error comes again on reading
	if picture.Is(head) {
		return r.image()
	}
	kind := http.DetectContentType(head)
	if kind == "application/pdf" {
		return typed.Text("[a PDF of %s; convert it in the shell, with pdftotext for example]", output.Bytes(r.info.Size())), nil
	}
	lines, err := textfile.NewScanner(interruptible{ctx, content}, longestLine)
	if errors.Is(err, textfile.ErrBinary) {
		return typed.Text("[a binary file of %s (%s); inspect it in the shell]", output.Bytes(r.info.Size()), kind), nil
	}
	if err != nil {
		return tool.Result{}, err
	}
	return r.text(lines)
}

func (r reading) image() (tool.Result, error) {
	data, err := load(r.files, r.name, r.info)
	if err != nil {
		return tool.Result{}, err
	}
	img, err := picture.Load(data)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", r.name, err)
	}
	result := typed.Text("[an image, shown at %dx%d]", img.Width, img.Height)
	result.Images = []model.Image{img}
	return result, nil
}

func (r reading) text(lines *textfile.Scanner) (tool.Result, error) {
	count, next := 0, 0 // next is the first line that is not shown
	for lines.Scan() {
		count++
		if count < r.first || next > 0 {
			continue
		}
		if count-r.first == r.limit || !r.addLine(count, lines) {
			next = count
			if r.info.Size() > largestCounted {
				return typed.Text(`%s[a file of %s; continue with "offset":%d]`, r.page, output.Bytes(r.info.Size()), next), nil
			}
		}
	}
	switch {
	case lines.Err() != nil:
		return tool.Result{}, lines.Err()
	case count == 0:
		return typed.Text("[an empty file]"), nil
	case count < r.first:
		return tool.Result{}, fmt.Errorf(`%s has only %s; give a lower "offset"`, r.name, counted(count, "line"))
	case next > 0:
		return typed.Text(`%s[%d lines in all; continue with "offset":%d]`, r.page, count, next), nil
	default:
		return typed.Text("%s", r.page), nil
	}
}

// addLine cuts a line that no page could hold, so that paging always advances.
func (r reading) addLine(number int, lines *textfile.Scanner) bool {
	const cutNote = "… [line cut; use search or the shell for the rest]"
	line, cut := numbered(number, lines.Text()), lines.Cut()
	if free := r.page.Free(); r.page.Empty() && (cut || len(line) > free) {
		line, cut = output.Prefix(line, free-len(cutNote)), true
	}
	if cut {
		line += cutNote
	}
	return r.page.Add(line)
}

// interruptible stops the reading of a huge file when its context ends.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := context.Cause(i.ctx); err != nil {
		return 0, err
	}
	return i.r.Read(p)
}
