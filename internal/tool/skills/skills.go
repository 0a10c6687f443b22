// Package skills has the tools that list, load and propose skills, and what the model is
// told of them beforehand.
package skills

import (
	"context"
	_ "embed" // for the description
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/skill"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

// The bytes of a description that the model is shown.
const (
	widest    = 2000
	narrowest = 60
)

const (
	opening = `When a task fits a skill, first load it with tools {"name":"skill","arguments":{"name":NAME}}, and follow it as far as the owner's words allow.` + "\n"
	closing = "\n[%d more; the tool list_skills searches them all]"
)

// Topic names and describes skills in at most room bytes. Descriptions are shortened
// before any skill is left out, and the agent's own come first.
func Topic(skills []skill.Skill, room int) tool.Topic {
	topic := tool.Topic{Name: "skills"}
	if len(skills) == 0 {
		return topic
	}
	skills = slices.Clone(skills)
	slices.SortStableFunc(skills, func(a, b skill.Skill) int { return strings.Compare(string(a.Source), string(b.Source)) })
	room -= len(opening) + len(closing) + len("00000")
	width := widest
	shown := linesWithin(skills, width, room)
	for len(shown) < len(skills) && width > narrowest {
		width = max(width*3/4, narrowest)
		shown = linesWithin(skills, width, room)
	}
	topic.Text = opening + strings.Join(shown, "\n")
	if left := len(skills) - len(shown); left > 0 {
		topic.Text += fmt.Sprintf(closing, left)
	}
	topic.Untrusted = slices.ContainsFunc(skills[:len(shown)], func(s skill.Skill) bool { return s.Source == skill.Project })
	return topic
}

func linesWithin(skills []skill.Skill, width, room int) (lines []string) {
	for _, s := range skills {
		next := line(s, width)
		if room -= len(next) + 1; room < 0 {
			break
		}
		lines = append(lines, next)
	}
	return lines
}

func line(s skill.Skill, width int) string {
	if s.Manual {
		s.Description = "(only when the person asks for it by name)"
	}
	return "- " + s.Line(width)
}

//go:embed list.md
var listDescription string

type listArgs struct {
	Words  string `json:"words,omitempty" doc:"Keep the skills that mention any of these."`
	Offset int    `json:"offset,omitempty" doc:"Where a cut result said to continue."`
}

// List returns the tool that lists skills.
func List(library *skill.Library) tool.Tool {
	return output.Bounded(typed.New("list_skills", listDescription, tool.Read, func(_ context.Context, call tool.Call, args listArgs) (tool.Result, error) {
		all, _ := library.List()
		words := strings.Fields(strings.ToLower(args.Words))
		var lines []string
		for _, s := range all {
			about := strings.ToLower(s.Name + " " + s.Description)
			if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(about, word) }) {
				lines = append(lines, line(s, widest))
			}
		}
		if lines == nil {
			return typed.Text("No skill was found, of %d in all. Go on without one.", len(all)), nil
		}
		part, _, err := output.Part(strings.Join(lines, "\n"), args.Offset, call.Room)
		return typed.Text("%s", part), err
	}))
}
