package output_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/output"
)

func TestPartsMakeTheWhole(t *testing.T) {
	text := strings.Repeat("一行字\n", 40) + strings.Repeat("长", 300)
	var whole strings.Builder
	for offset, more := 0, true; more; {
		part, goesOn, err := output.Part(text, offset, 200)
		if more = goesOn; err != nil || len(part) > 200 || !utf8.ValidString(part) {
			t.Fatalf("at %d: %q, %v", offset, part, err)
		}
		shown, footer, _ := strings.Cut(part, "\n[")
		whole.WriteString(shown)
		_, next, _ := strings.Cut(strings.TrimSuffix(footer, "]"), ":")
		offset, _ = strconv.Atoi(next)
	}
	if strings.ReplaceAll(whole.String(), "\n", "") != strings.ReplaceAll(text, "\n", "") {
		t.Errorf("the parts make %q", &whole)
	}
	for _, offset := range []int{-1, len(text)} {
		if _, _, err := output.Part(text, offset, 200); err == nil {
			t.Errorf("the offset %d was accepted", offset)
		}
	}
}
