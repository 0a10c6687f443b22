package wire

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dogged/dogged/internal/model"
)

func wholeTurn(t Turn) []any { return []any{t} }

func anyMessage(t *rapid.T) *model.Message {
	text := rapid.SampledFrom([]string{"", "a", "bb", "ccc"}).Draw(t, "text")
	return rapid.SampledFrom([]*model.Message{
		model.Say(text),
		{Role: model.Assistant, Parts: []model.Part{{Kind: model.TextPart, Text: text}}},
		{Role: model.User, Parts: []model.Part{{Kind: model.ResultPart, Result: &model.Result{Text: text}}}},
	}).Draw(t, "message")
}

func TestHistoryEqualsAFreshEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &History{items: wholeTurn}
		var messages []*model.Message
		for range 8 {
			handedOut := h.json
			before := slices.Clone(handedOut)
			messages = messages[:rapid.IntRange(0, len(messages)).Draw(t, "kept")]
			messages = append(messages, rapid.SliceOfN(rapid.Custom(anyMessage), 0, 5).Draw(t, "added")...)

			fresh := &History{items: wholeTurn}
			if h.update(messages) != nil || fresh.update(messages) != nil {
				t.Fatal("cannot encode")
			}
			if got, want := bytes.Join(h.MarkedJSON(false), nil), bytes.Join(fresh.MarkedJSON(false), nil); !bytes.Equal(got, want) {
				t.Fatalf("got  %s\nwant %s", got, want)
			}
			if h.last().sum != crc32.ChecksumIEEE(h.json) {
				t.Fatal("the running checksum is not that of the history")
			}
			if !bytes.Equal(handedOut, before) {
				t.Fatal("bytes that were handed out changed")
			}
		}
	})
}

func TestHistoryEncodesEachMessageOnce(t *testing.T) {
	encoded := 0
	h := &History{items: func(t Turn) []any { encoded++; return wholeTurn(t) }}
	var messages []*model.Message
	for range 10 {
		messages = append(messages, model.Say("hi"))
		if err := h.update(messages); err != nil {
			t.Fatal(err)
		}
	}
	if encoded != 10 {
		t.Errorf("10 messages took %d encodings", encoded)
	}
}

func TestPortable(t *testing.T) {
	if got := Portable("toolu_01-A"); got != "toolu_01-A" {
		t.Errorf("a good id became %q", got)
	}
	seen := map[string]bool{}
	for _, id := range []string{"shell:0", "shell.0", "é", strings.Repeat("a", 41)} {
		got := Portable(id)
		if got == id || Portable(got) != got || seen[got] {
			t.Errorf("%q became %q", id, got)
		}
		seen[got] = true
	}
}
