package worker

import (
	_ "embed" // for the prefaces
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

var (
	//go:embed program.md
	programPreface string
	//go:embed command.md
	commandPreface string
)

const interrupted = "Your last run was ended before it finished, and so were its processes. " +
	"You may have done some of what follows: see what is done before you repeat anything."

// served lists the tools that a worker lacks. It has its own for files and commands.
func (j Job) served() []model.ToolSpec {
	return slices.DeleteFunc(slices.Clone(j.Tools), func(t model.ToolSpec) bool {
		return slices.Contains([]string{"shell", "read", "write", "edit", "search"}, t.Name)
	})
}

// news is the messages since the worker's last reply.
func (j Job) news() []*model.Message {
	for i, m := range slices.Backward(j.Messages) {
		if m.Role == model.Assistant && m.Model == j.Endpoint.ID() {
			return j.Messages[i+1:]
		}
	}
	return j.Messages
}

// prompt is all that a worker must be told as it starts: the news if it continues a conversation,
// and otherwise everything. Save puts an image where it can be read, and returns the path.
func (j Job) prompt(save func(model.Image) (string, error)) (string, error) {
	var paragraphs []string
	news := j.news()
	messages := news
	if j.Thread.ID == "" || len(news) == len(j.Messages) { // one that never replied may have kept nothing
		paragraphs, messages = j.preface(), j.Messages
	}
	for i, m := range messages {
		if i == len(messages)-len(news) && j.Thread.Phase == event.Working {
			paragraphs = append(paragraphs, interrupted)
		}
		for _, p := range m.Parts {
			text, images := describe(m.Role, p)
			paragraphs = append(paragraphs, text)
			for _, image := range images {
				path, err := save(image)
				if err != nil {
					return "", err
				}
				paragraphs = append(paragraphs, "The image is in "+path)
			}
		}
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n", nil
}

func (j Job) preface() []string {
	switch {
	case j.Access == Answers:
		return []string{j.System}
	case j.Endpoint.Command == "":
		return []string{strings.TrimSpace(programPreface), j.System}
	}
	paragraphs := []string{strings.TrimSpace(commandPreface), j.System}
	for _, t := range j.served() {
		paragraphs = append(paragraphs, fmt.Sprintf("The tool %s: %s\nArguments: %s", t.Name, strings.TrimSpace(t.Description), t.Schema))
	}
	return paragraphs
}

func describe(role model.Role, p model.Part) (string, []model.Image) {
	switch {
	case p.Image != nil:
		return "", []model.Image{*p.Image}
	case p.Call != nil:
		return "You called " + p.Call.Name + ":" + block("arguments", p.Call.Args), nil
	case p.Result != nil:
		return "Dogged's tool answered your call:" + block("result", p.Result.Text), p.Result.Images
	case p.Kind != model.TextPart:
		return "", nil
	case role == model.Assistant:
		return "You replied:" + block("reply", p.Text), nil
	default:
		return p.Text, nil
	}
}

// block sets text apart in a tag that the text cannot close.
func block(tag, text string) string {
	return fmt.Sprintf("\n<%s>\n%s\n</%[1]s>", tag, strings.ReplaceAll(text, "</"+tag+">", `<\/`+tag+">"))
}
