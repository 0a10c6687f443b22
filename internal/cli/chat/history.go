package chat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// remembered is how many entries can be recalled. The file is cut back at twice as many.
	remembered = 500
	// longestEntry keeps large pastes out of the file.
	longestEntry = 16 << 10
)

// history is what the person has sent, oldest first. Its file has one quoted entry
// a line and is appended to, so that several chats can share it.
type history struct {
	file    string
	entries []string
	back    int    // how far the walk has gone from the newest
	typed   string // what the composer held when the walk began
}

// loadHistory skips what it cannot read: no chat should fail for its history.
func loadHistory(file string) *history {
	h := &history{file: file}
	data, _ := os.ReadFile(file)
	lines := strings.SplitAfter(string(data), "\n")
	kept := last(lines, remembered)
	for _, line := range kept {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	if len(lines) > 2*remembered {
		_ = os.WriteFile(file, []byte(strings.Join(kept, "")), 0o600)
	}
	return h
}

// add reports only the first failure to write, and then keeps entries in memory.
func (h *history) add(entry string) error {
	h.rewind()
	if n := len(h.entries); n > 0 && h.entries[n-1] == entry {
		return nil
	}
	h.entries = append(h.entries, entry)
	if h.file == "" || len(entry) > longestEntry {
		return nil
	}
	if err := appendLine(h.file, strconv.Quote(entry)); err != nil {
		h.file = ""
		return fmt.Errorf("what you type is remembered only until you leave: %w", err)
	}
	return nil
}

func appendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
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
