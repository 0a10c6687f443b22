package listfile

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anything(string) error { return nil }

func TestCommentsAreKept(t *testing.T) {
	const old = "# Mine.\nallow = ['a # b', \"c\"] # about c\ndeny = [\n  # gone with d\n  'd',\n  # about e\n  '''e''',\n]\n# The end.\n"
	const want = "# Mine.\nallow = [\n  \"a # b\",\n  # about c\n  \"c\",\n]\ndeny = [\n  # about e\n  \"e\",\n]\n# The end.\n"
	var allow, deny []string
	lists := []List{{"allow", &allow, anything}, {"deny", &deny, anything}}
	if err := Decode(old, lists); err != nil {
		t.Fatal(err)
	}
	deny = deny[1:]
	if got, err := Encode(lists, old); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestAnyTextSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.Map(rapid.String(), strings.TrimSpace)).Draw(t, "entries")
		text, err := Encode([]List{{"notes", &want, anything}}, "")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		if err := Decode(text, []List{{"notes", &got, anything}}); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q reads as %q, %v", text, got, err)
		}
	})
}
