package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
)

// History is the conversation that a model is sent: the fold of a log's
// messages since its last compaction. It only ever grows at the end.
type History []*model.Message

// Apply folds one event into the history.
func (h *History) Apply(body event.Body) {
	if _, restarts := body.(event.Compacted); restarts {
		*h = nil
	}
	if message := event.Message(body); message != nil {
		*h = append(*h, message)
	}
}

// Images yields each image in the history, for its data to be loaded.
func (h History) Images(yield func(*model.Image) bool) {
	for _, message := range h {
		for _, p := range message.Parts {
			if p.Image != nil && !yield(p.Image) {
				return
			}
			if p.Result == nil {
				continue
			}
			for i := range p.Result.Images {
				if !yield(&p.Result.Images[i]) {
					return
				}
			}
		}
	}
}

// transcript is the history in at most room bytes: as many of the latest
// messages as fit, each clipped, after any summary that it began with.
func (h History) transcript(room int) string {
	var earlier string
	if len(h) > 0 {
		if summary, ok := summaryIn(h[0].Text()); ok {
			earlier = "Earlier: " + output.Clip(summary, room/3) + "\n"
		}
	}
	var entries []string
	each, left := min(max(room/12, 200), 2000), room-len(earlier)
	for _, message := range slices.Backward(h) {
		if isBriefing(message.Text()) { // which is given afresh
			continue
		}
		entry := output.Clip(describe(message), each)
		if left -= len(entry) + 1; left < 0 {
			break
		}
		entries = append(entries, entry)
	}
	slices.Reverse(entries)
	return earlier + strings.Join(entries, "\n")
}

// words is the history with only what was said in it: no call, result, report or summary.
func (h History) words() (said History) {
	for _, m := range h {
		if _, sumsUp := summaryIn(m.Text()); !sumsUp && !isReport(m.Text()) && m.Text() != "" {
			said = append(said, &model.Message{Role: m.Role, Parts: []model.Part{{Kind: model.TextPart, Text: m.Text()}}})
		}
	}
	return said
}

func describe(m *model.Message) string {
	var lines []string
	for _, p := range m.Parts {
		switch {
		case p.Call != nil:
			lines = append(lines, fmt.Sprintf("Called %s %s", p.Call.Name, p.Call.Args))
		case p.Result != nil:
			lines = append(lines, "Result: "+p.Result.Text)
		case p.Kind == model.TextPart && m.Role == model.Assistant:
			lines = append(lines, "Agent: "+p.Text)
		case p.Kind == model.TextPart:
			lines = append(lines, "Runtime: "+p.Text)
		}
	}
	return strings.Join(lines, "\n")
}
