package prompt

import (
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// Notice writes what the model is told in the middle of a turn.
func Notice(s *session.State, notice event.Notice) event.Told {
	told := event.Told{Notice: notice}
	var w writer
	switch notice {
	case event.NewMessages:
		for _, text := range s.Inbox {
			w.para("The person says:")
			w.block("message", text)
		}
	case event.GoalChanged:
		w.para("The person has edited the goal. This replaces it.")
		told.Images = w.goal(s)
	case event.FilesUndone:
		w.para("The person has undone some or all of your changes. Look at the files again before you go on.")
	case event.Repeating:
		w.para("Warning: you have had the same result from the same call %d times in a row. "+
			"If you keep repeating it, the goal is blocked. Do something different.", s.Turn.Repeats.Count)
	case event.CutOff:
		w.para("Your reply reached its length limit, and any unfinished tool call in it was dropped. Continue in smaller steps.")
	case event.Summarise:
		w.para("Your history is about to be replaced by a summary. Call no tool. %s", summaryBrief)
	}
	told.Text = w.String()
	return told
}
