package recall_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/memory"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/recall"
	"github.com/dogged/dogged/internal/vault"
)

const room = 2000

func open(t *testing.T) (m *memory.Memory, reads, writes tool.Tool) {
	home := t.TempDir()
	m = memory.Open(home, vault.DefaultAgent, vault.Open(home), func() time.Time { return time.Date(2030, 3, 1, 9, 0, 0, 0, time.UTC) })
	return m, recall.Recall(m), recall.Remember(m, "abc")
}

func TestCalls(t *testing.T) {
	_, reads, writes := open(t)
	for _, c := range []struct {
		tool       tool.Tool
		args, want string
	}{
		{reads, `{}`, "Memory is empty"},
		{reads, `{"query":"boat"}`, "Error: memory has none of those words. Try other words or the conversation; then, as far as you have them, connectors, web search"},
		{writes, `{"kind":"page","page":"boat","text":"It is red."}`, "Saved in boat.md."},
		{writes, `{"kind":"page","page":"boat","old":"red","text":"blue"}`, "Saved in boat.md."},
		{writes, `{"kind":"page","page":"boat","old":"red","text":"blue"}`, "Error: refused: boat.md has the old text 0 times"},
		{writes, `{"kind":"scratch","page":"facts","text":"Bay 4."}`, "Saved in scratch/facts.md."},
		{writes, `{"kind":"journal","text":"Went out."}`, "Saved in journal/2030-03-01.md."},
		{reads, `{"query":"boat"}`, "[boat.md, line 1]\nIt is blue."},
		{reads, `{"query":"blue whale"}`, "Nothing has all the words"},
		{reads, `{}`, "boat.md\nscratch/facts.md\njournal/2030-03-01.md\n"},
		{reads, `{"page":"boat","line":2}`, "Error: there are only 1 lines"},
		{reads, `{"page":"../../../token"}`, "Error: refused"},
		{writes, `{"kind":"page","page":"facts","text":"x"}`, "Error: change the facts one at a time"},
		{writes, `{"kind":"page","page":"./FACTS.MD","text":"x"}`, "Error: change the facts one at a time"},
		{writes, `{"kind":"scratch","page":"../facts","text":"x"}`, "Error: refused"},
		{writes, `{"kind":"page","page":"Shared/x","text":"x"}`, "Error: groups can read shared pages"},
		{writes, `{"kind":"page","page":"journal/2020-01-01","text":"x"}`, "Error: add to the journal"},
		{writes, `{"kind":"rule","old":"Never push."}`, "Error: only the owner can"},
		{writes, `{"kind":"rule"}`, "Error: a rule cannot be empty"},
		{writes, `{"kind":"fact","text":"Likes\u202e tea"}`, "Error: the text has the invisible character U+202E"},
	} {
		got := c.tool.Run(t.Context(), tool.Call{Args: c.args, Room: room})
		if !strings.HasPrefix(got.Text, c.want) || !c.tool.Private || got.Request != nil {
			t.Errorf("%s: got %+v, want %q", c.args, got, c.want)
		}
	}
}

func TestAFactIsOnlyProposedAndNamesAllThatItReplaces(t *testing.T) {
	m, _, writes := open(t)
	if _, err := m.KeepFact(t.Context(), memory.Fact{Text: "Lives in Hue."}, memory.ByOwner); err != nil {
		t.Fatal(err)
	}
	got := writes.Run(t.Context(), tool.Call{Args: `{"kind":"fact","old":"Hue","text":"Lives in\nHanoi."}`})
	if want := (session.Learn{Kind: event.Fact, Text: "Lives in Hanoi.", Old: "Lives in Hue."}); got.Request != want {
		t.Errorf("got %+v", got)
	}
	if facts, err := m.Facts(t.Context(), room); facts != "- Lives in Hue.\n" {
		t.Errorf("the facts are %q, %v", facts, err)
	}
}

func TestALongPageIsReadInParts(t *testing.T) {
	m, reads, _ := open(t)
	if _, err := m.Append(t.Context(), "long", strings.Repeat("茶", room)+strings.Repeat("\na line", 999), memory.ByOwner); err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for line, more := 1, true; more; {
		got := reads.Run(t.Context(), tool.Call{Args: fmt.Sprintf(`{"page":"long","line":%d}`, line), Room: room})
		var footer string
		last := line
		_, footer, more = strings.Cut(got.Text, "[Go on from line ")
		if _, err := fmt.Sscan(footer, &line); len(got.Text) > room || more && (err != nil || line <= last) {
			t.Fatalf("from line %d: %q", last, got.Text)
		}
		all.WriteString(got.Text)
	}
	if text := all.String(); strings.Count(text, "a line\n") != 999 || !strings.HasPrefix(text, "茶") {
		t.Errorf("read %.200q", text)
	}
}
