package chat

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/dogged/dogged/internal/api"
)

// menu completes the slash command or @path at the end of the composer.
type menu struct {
	commands []api.Command
	items    []suggestion
	selected int // -1 until an arrow key is used, so that Enter still sends
}

type suggestion struct {
	label, detail string
	text          string // the composer's, once this is accepted
}

func (m *menu) suggest(text string) {
	m.items, m.selected = suggestPaths(text), -1
	if !strings.HasPrefix(text, "/") {
		return
	}
	for _, c := range m.commands {
		if strings.HasPrefix(c.Name, strings.ToLower(text)) {
			completed := c.Name
			if c.Args != "" {
				completed += " "
			}
			m.items = append(m.items, suggestion{label: strings.TrimSpace(c.Name + " " + c.Args), detail: c.Summary, text: completed})
		}
	}
}

func suggestPaths(text string) []suggestion {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 0 && text[at-1] != ' ' && text[at-1] != '\n' {
		return nil
	}
	typed, quoted := strings.CutPrefix(text[at+1:], `"`)
	if strings.ContainsAny(typed, "\"\n") || !quoted && strings.Contains(typed, " ") {
		return nil
	}
	dir, start := path.Split(typed)
	entries, _ := os.ReadDir(cmp.Or(expandHome(dir), ".")) // a folder that cannot be read has nothing to suggest
	var found []suggestion
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) || start == "" && name[0] == '.' {
			continue
		}
		completed := mentionOf(dir+name) + " "
		if entry.IsDir() {
			name += "/"
			completed = strings.TrimSuffix(mentionOf(dir+name), `"`)
		}
		found = append(found, suggestion{label: dir + name, text: text[:at] + completed})
	}
	return found
}

func (m *menu) move(by int)    { m.selected = cycle(m.selected, by, len(m.items)) }
func (m *menu) accept() string { return m.items[max(0, m.selected)].text }
func (m *menu) close()         { m.items = nil }
