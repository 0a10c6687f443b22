package desk

import (
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/model"
)

func TestALateReaderGetsTheReplySoFar(t *testing.T) {
	var d deltas
	d.publish("s", model.Delta{Text: "Hm", Reasoning: true})
	d.publish("s", model.Delta{Text: "你"})
	d.publish("s", model.Delta{Text: "好"})
	late := d.subscribe("s")
	want := func(pieces ...api.DeltaFrame) {
		t.Helper()
		if got := late.take(); !slices.Equal(got, pieces) {
			t.Errorf("got %v, want %v", got, pieces)
		}
	}
	late.mark()
	want(api.DeltaFrame{Session: "s", Text: "Hm", Reasoning: true}, api.DeltaFrame{Session: "s", Text: "你好"})
	d.publish("s", model.Delta{Text: "!"})
	want(api.DeltaFrame{Session: "s", Text: "!", Offset: 6})

	d.publish("s", model.Delta{Text: "too late"})
	d.publish("s", model.Delta{})
	d.publish("s", model.Delta{Text: "Next"})
	want() // the start of its call may not have been sent
	late.mark()
	want(api.DeltaFrame{Session: "s", Text: "Next"})

	d.publish("s", model.Delta{})
	late.close()
	if len(d.drafts)+len(d.taps) > 0 {
		t.Errorf("an idle session holds %v and %v", d.drafts, d.taps)
	}
}

func TestADraftIsBounded(t *testing.T) {
	var d deltas
	for range 4 {
		d.publish("s", model.Delta{Text: strings.Repeat("a", maxDraft/2)})
	}
	if got := len(d.drafts["s"].text); got != maxDraft {
		t.Errorf("it holds %d bytes, want %d", got, maxDraft)
	}
}
