package spec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/textfile"
)

// ProgressPath is where Ralph keeps the notes on a spec: beside it.
func (s *Spec) ProgressPath() string { return path.Join(path.Dir(s.Path), "progress.txt") }

// ProgressHeader begins a new progress.txt.
func ProgressHeader(started time.Time) string {
	return "# Ralph Progress Log\nStarted: " + started.Format(time.UnixDate) + "\n---\n"
}

// Progress is an entry of progress.txt.
type Progress struct {
	Time      time.Time
	Task      string // its label, or else its id
	Summary   string
	Files     []string
	Learnings []string
}

// String is the entry in Ralph's layout. No text in it can begin another entry.
func (p Progress) String() string {
	var b strings.Builder
	item := func(indent, text string) {
		if text = strings.TrimSpace(strings.ReplaceAll(text, "\r", "")); text != "" {
			b.WriteString(indent + "- " + strings.ReplaceAll(strings.TrimPrefix(text, "- "), "\n", "\n  "+indent) + "\n")
		}
	}
	fmt.Fprintf(&b, "## %s - %s\n", p.Time.Format("2006-01-02 15:04"), strings.Join(strings.Fields(p.Task), " "))
	item("", p.Summary)
	if len(p.Files) > 0 {
		item("", "Files changed: "+strings.Join(p.Files, ", "))
	}
	if len(p.Learnings) > 0 {
		item("", "**Learnings for future iterations:**")
	}
	for _, learning := range p.Learnings {
		item("  ", learning)
	}
	return b.String() + "---\n"
}

// AppendProgress adds an entry to a progress.txt in the file's own encoding, unless it is
// there already. An empty file gets the header first.
func AppendProgress(data []byte, p Progress) ([]byte, error) {
	text, encoding, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("progress.txt: %w", err)
	}
	added := p.String()
	if strings.Contains(text, added) {
		return data, nil
	}
	if text == "" {
		added = ProgressHeader(p.Time) + added
	} else if !strings.HasSuffix(text, "\n") {
		added = "\n" + added
	}
	mark, _ := encoding.Encode("") // the byte order mark, if any
	tail, err := encoding.Encode(added)
	if err != nil {
		return nil, fmt.Errorf("progress.txt: %w", err)
	}
	return slices.Concat(data, tail[len(mark):]), nil
}

// ProgressNotes gives at most limit bytes of a progress.txt for a fresh round:
// its Codebase Patterns, and then as many of the latest entries as fit whole.
func ProgressNotes(data []byte, limit int) string {
	text, _, _ := textfile.Decode(data) // a binary file has no notes
	patterns, entries := splitProgress(text)
	const gap = len("\n\n")
	if len(entries) > 0 { // the patterns leave up to half for the latest entry
		patterns = clipLines(patterns, max(limit/2, limit-len(entries[len(entries)-1])-gap))
	}
	patterns = clipLines(patterns, limit)
	room := limit
	if patterns != "" {
		room -= len(patterns) + gap
	}
	first := len(entries)
	for first > 0 && len(entries[first-1]) <= room {
		first--
		room -= len(entries[first]) + gap
	}
	if first > 0 && first == len(entries) {
		return paragraphs(patterns, clipLines(entries[first-1], room))
	}
	return paragraphs(patterns, paragraphs(entries[first:]...))
}

// splitProgress cuts at headings and rules, and in a file with neither, at lines.
func splitProgress(text string) (patterns string, entries []string) {
	var lines, found []string
	finish := func() {
		part := strings.TrimSpace(strings.Join(lines, "\n"))
		heading, _, _ := strings.Cut(part, "\n")
		switch {
		case strings.HasPrefix(heading, "#") && mentions(heading, "codebase patterns"):
			found = append(found, part)
		case strings.HasPrefix(heading, "## "):
			entries = append(entries, part)
		default:
			entries = append(entries, slices.DeleteFunc(lines, func(l string) bool {
				return l == "" || strings.HasPrefix(l, "# ") || strings.HasPrefix(l, "Started:")
			})...)
		}
		lines = nil
	}
	for l := range strings.SplitSeq(text, "\n") {
		if l = strings.TrimRight(l, " \t"); l == "---" || strings.HasPrefix(l, "## ") {
			finish()
		}
		if l != "---" {
			lines = append(lines, l)
		}
	}
	finish()
	return paragraphs(found...), entries
}

// clipLines keeps at most n bytes, and whole lines if there is room for one.
func clipLines(s string, n int) string {
	if len(s) <= n {
		return s
	}
	s = output.Prefix(s, n)
	return cmp.Or(s[:max(0, strings.LastIndexByte(s, '\n'))], s)
}
