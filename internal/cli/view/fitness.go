package view

import (
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/report"
)

// Fitness shows a verdict. Unless it is to be whole, the points that hold are left out.
func (s *Screen) Fitness(f event.Fitness, whole bool) {
	lines := []string{report.FitnessScore(f)}
	for _, p := range f.Points {
		mark := s.mark(p.Holds == event.Yes)
		if p.Holds == event.Unknown {
			mark = s.paint(yellow, "?")
		}
		if whole || p.Holds != event.Yes {
			lines = append(lines, mark+" "+s.paint(plain, report.PointText(p)))
		}
	}
	s.field("Fitness", strings.Join(lines, "\n"))
	if f.Warning != "" {
		s.field("Warning", s.paint(yellow, f.Warning))
	}
	s.list("Advice", report.FitnessAdvice(f), "\n")
}
