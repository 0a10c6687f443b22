package skills

import (
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/skill"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

// maxProposedBytes is about as much as a person will read before approving.
const maxProposedBytes = 32 << 10

//go:embed save.md
var saveDescription string

type saveArgs struct {
	Name         string `json:"name" doc:"Lower-case words joined by hyphens."`
	Description  string `json:"description" doc:"What it does and when to use it. Later sessions choose by this alone."`
	Instructions string `json:"instructions" doc:"Markdown, with no front matter."`
}

// Save returns the tool that proposes a skill. Mask hides secrets.
func Save(library *skill.Library, mask func(string) string) tool.Tool {
	t := typed.New("save_skill", saveDescription, tool.Read, func(_ context.Context, _ tool.Call, args saveArgs) (tool.Result, error) {
		if len(args.Instructions) > maxProposedBytes {
			return tool.Result{}, fmt.Errorf("the instructions are over %d kB; keep to what the next reader needs", maxProposedBytes>>10)
		}
		text, err := skill.Compose(mask(args.Name), mask(args.Description), mask(args.Instructions))
		if err != nil {
			return tool.Result{}, err
		}
		old, err := library.Replaces(args.Name, text)
		if err != nil {
			return tool.Result{}, err
		}
		if old == text {
			return tool.Result{}, errors.New("the skill is saved already, just so")
		}
		lesson := session.Learn{Kind: event.Skill, Name: args.Name, Text: text, Old: output.Clip(mask(old), maxProposedBytes)}
		return tool.Result{Text: "Proposed.", Request: lesson}, nil
	})
	t.Trusted = true
	return t
}
