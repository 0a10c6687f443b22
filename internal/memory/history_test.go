package memory

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestADeltaLeadsFromAnyTextToAnyOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(6) {
			b.WriteString([]string{"\n", "a\n", "aa\n", "茶\n"}[random.IntN(4)])
		}
		return b.String()
	}
	for range 5000 {
		from, to := text(), text()
		if got := deltaOf(from, to).apply(from); got != to {
			t.Fatalf("from %q to %q gave %q", from, to, got)
		}
	}
}
