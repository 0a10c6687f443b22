package event_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// The fixture is a real session's log. It is never rewritten: if this fails, the format has been broken.
func TestAStoredLogOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var state session.State
	for line := range bytes.Lines(data) {
		var e event.Event
		var stored, rewritten any
		if err := errors.Join(json.Unmarshal(line, &e), json.Unmarshal(line, &stored)); err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(e)
		if err := errors.Join(err, json.Unmarshal(again, &rewritten)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(stored, rewritten); diff != "" {
			t.Errorf("event %d (-stored +rewritten):\n%s", e.Seq, diff)
		}
		state.Apply(e)
	}
	if g := state.Goal; g.State != event.Complete || g.Rounds != 2 || !g.Checks[0].Passed() || g.Files.Changes.Count != 1 {
		t.Errorf("the log folds to %+v", g)
	}
}

func TestANewerEventIsRefused(t *testing.T) {
	for _, line := range []string{`{"type":"teleported","v":1}`, `{"type":"goal_paused","v":2}`} {
		if _, ok := errors.AsType[*event.NewerError](json.Unmarshal([]byte(line), new(event.Event))); !ok {
			t.Errorf("%s was not refused as newer", line)
		}
	}
}
