package prompt

import (
	_ "embed"
	"strings"

	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
)

var (
	//go:embed interview.md
	interviewBrief string
	// CriticSystem is the system prompt of a plan's critic.
	//
	//go:embed critic.md
	CriticSystem string
)

// Interview is the topic that makes plan mode an interview, with the checks that the project suggests.
func Interview(checks []string) tool.Topic {
	var w writer
	w.para("%s", interviewBrief)
	w.list("The project's files suggest these checks:", checks)
	return tool.Topic{Name: "interview", Text: w.String()}
}

// Critique writes the prompt that asks for objections to the draft. With CriticSystem it is at most
// room bytes. It has none of the agent's reasoning, so the critic reads the plan as its worker will.
func Critique(in session.Interview, room int) string {
	room -= len(CriticSystem)
	var w writer
	w.para("What the person said, oldest first:")
	w.block("messages", output.Clip(strings.Join(in.Said, "\n---\n"), max(room/3, room-len(in.Draft.Plan.Markdown)-200)))
	w.para("The plan:")
	w.block("plan", in.Draft.Plan.Markdown)
	return output.Clip(w.String(), max(0, room))
}

func (w *writer) objections(d *session.Draft) {
	w.para("The person has not seen your plan yet. A critic, who saw only it and their words, objects:")
	w.block("objections", "- "+strings.Join(d.Objections, "\n- "))
	w.para("Mend what is right in that, asking the person if only they can say, and submit the plan again. " +
		"If you end your turn instead, they are shown it as it is, with these objections.")
}
