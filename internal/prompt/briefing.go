package prompt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
)

const (
	briefingOpens = "For reference; no reply is needed. Each part replaces any earlier one of its name."
	// maxBriefingBytes bounds all topics together, as does a byte for every two tokens of the window.
	maxBriefingBytes = 48000
)

// Rules is the topic of the owner's standing rules, which is never clipped.
func Rules(notes []string) tool.Topic {
	var w writer
	w.list("The owner's standing rules:", notes)
	return tool.Topic{Name: "rules", Text: w.String(), Whole: true}
}

// Briefing writes the topics that the model has not been shown as they now are,
// and reports whether there are any. One with no text is taken to be absent.
func Briefing(s *session.State, topics []tool.Topic) (event.Briefed, bool) {
	topics = slices.DeleteFunc(slices.Clone(topics), func(t tool.Topic) bool { return t.Text == "" || t.Private && s.Trust.Group })
	b, gone := event.Briefed{Topics: map[string]string{}}, maps.Clone(s.Context.Topics)
	each := fairShare(topics, min(s.Model().Window/2, maxBriefingBytes))
	var w writer
	w.para(briefingOpens)
	for _, t := range topics {
		delete(gone, t.Name)
		sum := sha256.Sum256([]byte(t.Text))
		if digest := hex.EncodeToString(sum[:6]); digest != s.Context.Topics[t.Name] {
			b.Topics[t.Name], b.Untrusted, b.Private = digest, b.Untrusted || t.Untrusted, b.Private || t.Private
			w.topic(t, each)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		b.Topics[name] = ""
		w.para("%s: none any more.", name)
	}
	b.Text = w.String()
	return b, len(b.Topics) > 0
}

func (w *writer) topic(t tool.Topic, room int) {
	if !t.Whole {
		t.Text = output.Clip(t.Text, room)
	}
	w.para("%s:", t.Name)
	w.block("reference", t.Text)
}

// fairShare is the most that any topic may have, if the short ones leave the rest to the long.
func fairShare(topics []tool.Topic, room int) int {
	bySize := slices.SortedFunc(slices.Values(topics), func(a, b tool.Topic) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	left := room
	for i, t := range bySize {
		if share := left / (len(bySize) - i); len(t.Text) > share {
			return share
		}
		left -= len(t.Text)
	}
	return room
}

func isBriefing(text string) bool { return strings.HasPrefix(text, briefingOpens) }
