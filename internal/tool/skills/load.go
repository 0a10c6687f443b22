package skills

import (
	"context"
	_ "embed" // for the description
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/skill"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/files"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed skill.md
var loadDescription string

type loadArgs struct {
	Name   string `json:"name"`
	File   string `json:"file,omitempty" doc:"A file that comes with it, such as references/api.md."`
	Offset int    `json:"offset,omitempty" doc:"Where a cut result said to continue."`
}

// A Loader brings skills to one session.
type Loader struct {
	Library *skill.Library
	// Computer returns the session's, and Files its files with secrets masked.
	Computer func() computer.Computer
	Files    func() computer.Files
	// Isolated means that the computer cannot see the agent's own folder.
	Isolated bool
	// Mask hides secrets. It must come before any cut, which could split one.
	Mask func(string) string
}

// Tool returns the tool that loads a skill.
func (l Loader) Tool() tool.Tool {
	return output.Bounded(typed.New("skill", loadDescription, tool.Read, func(ctx context.Context, call tool.Call, args loadArgs) (tool.Result, error) {
		s, err := l.Library.Find(args.Name)
		if err != nil {
			return tool.Result{}, fmt.Errorf("%w; the tool list_skills names them", err)
		}
		if args.File != "" && !strings.EqualFold(args.File, filepath.Base(s.Path)) {
			return l.file(ctx, call, s, args)
		}
		text, err := l.Library.Read(s)
		if err != nil {
			return tool.Result{}, fmt.Errorf("%s: %w", s.Path, err)
		}
		heading := "[the skill " + s.Name + "]\n"
		if args.Offset == 0 {
			heading += l.describeFiles(ctx, s, call.Room/4)
		}
		part, _, err := output.Part(l.Mask(skill.Body(text)), args.Offset, call.Room-len(heading))
		return typed.Text("%s%s", heading, part), err
	}))
}

// file reads as the read tool does, so it shows no more than commands could see.
func (l Loader) file(ctx context.Context, call tool.Call, s skill.Skill, args loadArgs) (tool.Result, error) {
	if !filepath.IsLocal(args.File) {
		return tool.Result{}, fmt.Errorf(`"file" is a path within the skill's folder; for %.200s use the read tool`, args.File)
	}
	dir, _, err := l.unpack(ctx, s)
	if dir == "" {
		return tool.Result{}, err
	}
	encoded, err := json.Marshal(map[string]any{"path": filepath.Join(dir, args.File), "offset": args.Offset})
	if err != nil {
		return tool.Result{}, err
	}
	call.Args = string(encoded)
	return files.Read(l.Files()).Run(ctx, call), nil
}

func (l Loader) describeFiles(ctx context.Context, s skill.Skill, room int) string {
	var text string
	dir, names, err := l.unpack(ctx, s)
	if dir != "" && names != nil {
		text = fmt.Sprintf("[its paths start at %s, which has: %s]\n", dir, output.Around(strings.Join(names, ", "), 0, room))
	}
	if err != nil {
		text += fmt.Sprintf("[not all of its files are at hand: %v]\n", err)
	}
	return text
}

// unpack returns the folder in which commands find a skill's files, and their names. With
// an error, the folder may lack some, or be empty if there is none.
func (l Loader) unpack(ctx context.Context, s skill.Skill) (dir string, names []string, err error) {
	names, unlisted := l.Library.Bundled(s)
	if s.Source == skill.Project || !l.Isolated || names == nil {
		return s.Dir(), names, unlisted
	}
	// The computer's home outlasts it, so the path holds for as long as the model remembers it.
	var home strings.Builder
	if _, err := computer.Run(ctx, l.Computer(), computer.Command{Script: `printf %s "$HOME"`, Output: &home}); err != nil {
		return "", nil, err
	}
	if !filepath.IsAbs(home.String()) {
		return "", nil, fmt.Errorf("the computer gave %.80q as its home folder", home.String())
	}
	dir = filepath.Join(home.String(), ".dogged-skills", skill.FolderName(s.Name))
	if err := l.Library.Copy(ctx, s, names, l.Computer(), dir); err != nil {
		return dir, names, err
	}
	return dir, names, unlisted
}
