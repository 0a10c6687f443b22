package prompt

import (
	_ "embed"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
)

// OpinionSystem is the system prompt of the model that weighs a goal's fitness for a loop.
//
//go:embed opinion.md
var OpinionSystem string

// Opinion writes the prompt that asks about a goal. With OpinionSystem it is at most room bytes.
func Opinion(c event.Contract, room int) string {
	lines := []string{goalInBrief(c)}
	for _, criterion := range c.Criteria {
		lines = append(lines, "Its criterion: "+criterion)
	}
	for _, a := range c.Attachments {
		lines = append(lines, "Attached, "+a.Name+": "+a.Text)
	}
	var w writer
	w.para("The goal to weigh:")
	w.block("weigh", output.Clip(strings.Join(lines, "\n"), room/2))
	return output.Clip(w.String(), max(0, room-len(OpinionSystem)))
}
