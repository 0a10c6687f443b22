package view

import (
	"cmp"

	"github.com/dogged/dogged/internal/event"
)

// printHooks leaves a denial's reason to the call's own line.
func (f *Feed) printHooks(body event.Body) {
	b, ok := body.(event.HooksEnded)
	if !ok {
		return
	}
	for _, run := range b.Runs {
		style, outcome, said := faint, "", run.Said
		switch {
		case run.Failure != "":
			style, outcome = yellow, " failed"
		case run.Blocks && b.On == event.BeforeTool:
			style, outcome, said = yellow, " denied the call", ""
		case run.Blocks:
			style, outcome = yellow, " objected"
		}
		f.note(style, "%s hook%s: %s", b.On, outcome, oneLine(run.Hook.Command, f.room()))
		f.detail(cmp.Or(run.Failure, said), 3)
		f.detail(run.Shown, 3)
	}
	if b.Overruled != "" {
		f.note(yellow, "the turn ends all the same: %s", b.Overruled)
	}
}
