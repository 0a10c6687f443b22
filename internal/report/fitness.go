package report

import (
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// FitnessScore words a verdict in a line.
func FitnessScore(f event.Fitness) string {
	text, unknown := fmt.Sprintf("%d of %d points for a loop", f.Score, len(f.Points)), 0
	for _, p := range f.Points {
		if p.Holds == event.Unknown {
			unknown++
		}
	}
	if unknown > 0 {
		text += fmt.Sprintf(", and %d unknown", unknown)
	}
	return text
}

// PointText words one point of a verdict.
func PointText(p event.Point) string {
	title := map[event.PointName]string{
		event.ClearObjective: "a clear objective", event.Verifiable: "automatic verification",
		event.Divisible: "divisible into steps", event.Reversible: "reversible", event.BoundedRisk: "bounded risk",
	}[p.Name]
	if p.Opinion {
		p.Reason += " (the model's opinion)"
	}
	return fmt.Sprintf("%s: %s; %s", title, p.Holds, p.Reason)
}

// FitnessAdvice lists what a verdict suggests.
func FitnessAdvice(f event.Fitness) (lines []string) {
	for _, advice := range f.Advice {
		lines = append(lines, advice.Text)
	}
	if len(f.Suggested) > 0 {
		lines = append(lines, "This project's files suggest the checks `"+strings.Join(f.Suggested, "`, `")+"`.")
	}
	return lines
}

// FitnessMarkdown is a whole verdict.
func FitnessMarkdown(f event.Fitness) string {
	var b strings.Builder
	b.WriteString("Fitness: " + FitnessScore(f) + "\n")
	for _, p := range f.Points {
		b.WriteString("\n- " + PointText(p))
	}
	if f.Warning != "" {
		b.WriteString("\n\n**" + f.Warning + "**")
	}
	for _, advice := range FitnessAdvice(f) {
		b.WriteString("\n\n" + advice)
	}
	return b.String()
}
