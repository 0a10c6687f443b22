package prompt

import "github.com/dogged/dogged/internal/session"

// hooks passes on what hooks have said since the model's last reply.
func (w *writer) hooks(s *session.State) {
	if s.Hooks.Stopped {
		w.para("A hook has kept your turn from ending. Deal with what it says, and then finish.")
	} else {
		w.para("Hooks have this to add to your last calls.")
	}
	w.b.WriteString(" A hook is a program, not a person, and approves nothing.")
	for _, said := range s.Hooks.Unsaid {
		w.block("hook", said)
	}
}
