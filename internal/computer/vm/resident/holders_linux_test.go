package resident

import (
	"strings"
	"testing"
)

func TestAHolderIsForgottenWithItsLastProcess(t *testing.T) {
	var h holders
	h.add("stays")
	for _, step := range []struct {
		leaves    string
		processes map[int]string
		forgotten string
	}{
		{"a", nil, "a"},
		{"b", map[int]string{10: "DOGGED_TAG_1=b.1."}, ""},
		{"c", map[int]string{10: "DOGGED_TAG_1=b.1."}, "c"},
		{"d", map[int]string{11: "a daemon's title"}, ""},
		{"e", map[int]string{11: "a daemon's title"}, "e"},
		{"f", nil, "b d f"},
	} {
		h.add(step.leaves)
		if got := strings.Join(h.release(step.leaves, step.processes), " "); got != step.forgotten {
			t.Errorf("when %s left, %q were forgotten, want %q", step.leaves, got, step.forgotten)
		}
	}
}
