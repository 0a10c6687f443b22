package modeltest

import (
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"unicode/utf8"
)

// object is JSON that the server writes.
type object = map[string]any

// stream writes server-sent events. It ignores failed writes: a caller may
// leave at any time, and has been billed already.
type stream struct {
	w    http.ResponseWriter
	sent int
}

func newStream(w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "text/event-stream")
	return &stream{w: w}
}

// event writes a named event, whose data repeats the name as its type.
func (s *stream) event(name string, data object) {
	data["type"] = name
	fmt.Fprintf(s.w, "event: %s\n", name)
	s.data(data)
}

func (s *stream) data(data object) {
	encoded, _ := json.Marshal(data) // Objects hold only plain values.
	s.line("data: " + string(encoded))
}

func (s *stream) line(text string) {
	fmt.Fprintf(s.w, "%s\n\n", text)
	_ = http.NewResponseController(s.w).Flush()
	s.sent++
}

// pieces splits text into a few deltas, so that callers have to join them.
func pieces(text string) iter.Seq[string] {
	size := max(8, len(text)/8)
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			piece := head(rest, size)
			if !yield(piece) {
				return
			}
			rest = rest[len(piece):]
		}
	}
}

// head is at most the first n bytes of text, without splitting a character.
func head(text string, n int) string {
	if n >= len(text) {
		return text
	}
	for end := n; end >= 0 && end > n-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:n]
}
