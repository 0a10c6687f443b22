package chat

import "github.com/dogged/dogged/internal/event"

// history is what the arrow keys recall, oldest first. It has no file: what is typed
// may hold a key, and deleting a session must leave nothing of it.
type history struct {
	entries []string
	back    int    // how far the walk has gone from the newest
	typed   string // what the composer held when the walk began
}

func (h *history) add(entry string) {
	h.rewind()
	if n := len(h.entries); entry != "" && (n == 0 || h.entries[n-1] != entry) {
		h.entries = append(h.entries, entry)
	}
}

// replay takes what people typed before the chat began from the session's log.
func (h *history) replay(body event.Body) {
	switch b := body.(type) {
	case event.MessageReceived:
		if b.From.Outside == "" {
			h.add(b.Text)
		}
	case event.Commanded:
		h.add(b.Text)
	}
}

func (h *history) rewind() { h.back = 0 }

// walk returns the older (-1) or newer (+1) entry. After the newest comes what was being typed.
func (h *history) walk(current string, by int) (string, bool) {
	back := h.back - by
	if back < 0 || back > len(h.entries) {
		return "", false
	}
	if h.back == 0 {
		h.typed = current
	}
	if h.back = back; back == 0 {
		return h.typed, true
	}
	return h.entries[len(h.entries)-back], true
}
