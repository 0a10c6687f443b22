package view

import (
	"cmp"
	"strings"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// Computer names a computer, and then each thing that it holds or leaves open.
func Computer(s api.Safety) string {
	text := s.Computer
	if e := s.Enforced; e.Backend != "" && e.Backend != s.Computer {
		text += " (" + e.Backend + ")"
	}
	text = strings.Join(append([]string{text}, s.Enforced.Holds...), "\nheld: ")
	return strings.Join(append([]string{text}, s.Enforced.Gaps...), "\nnot held: ")
}

// Review says who reviews commands.
func Review(s api.Safety) string {
	reviewer := cmp.Or(s.Reviewer, "a model")
	text := map[string]string{
		event.ReviewByModel:  reviewer + " reviews each command that is not plainly read-only or allowed by a rule",
		event.ReviewAll:      reviewer + " reviews every command",
		event.ReviewByPerson: "you approve each command that is not plainly read-only or allowed by a rule",
		event.ReviewOff:      "off, except for deny rules and outward actions",
	}[s.Review]
	if s.Unattended {
		text += "; unattended, so what needs you is denied"
	}
	return text
}

func (s *Screen) safety(safety api.Safety) {
	s.field("Computer", s.paint(plain, Computer(safety)))
	s.field("Review", s.paint(plain, Review(safety)))
	for _, caveat := range safety.Caveats {
		s.field("Warning", s.paint(yellow, caveat))
	}
}

// printSafety leaves a denial to the call's own line, which gives its reason.
func (f *Feed) printSafety(body event.Body) {
	switch b := body.(type) {
	case event.Reviewed:
		if f.Full {
			f.note(faint, "review: %s, by %s: %s", b.Verdict, b.By, b.Reason)
		}
	case event.Forgone:
		f.note(yellow, "denied, since nobody attends: %s", oneLine(b.What, f.room()))
	case event.SetupRan:
		if b.Stopped {
			return
		}
		f.line("  ", f.mark(b.Failure == ""), " set-up: ", oneLine(b.Command, f.room()), f.took(b.Took))
		f.detail(b.Output, 0)
	}
}
