package prompt

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/textfile"
)

// maxGuideBytes is far more than a prompt has room for.
const maxGuideBytes = 1 << 20

// ReadGuides finds the AGENTS.md and CLAUDE.md files of the workspace and, if it
// is inside a repository, of the folders up to that repository's root. The
// outermost comes first. A file that is not text is passed over.
func ReadGuides(c computer.Files) []Guide {
	var guides []Guide
	for _, dir := range guideFolders(c) {
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			path := filepath.Join(dir, name)
			text := strings.TrimSpace(readText(c, path))
			// One of the two is often a link to the other, or only imports it.
			repeats := text == "@AGENTS.md" || slices.ContainsFunc(guides, func(g Guide) bool { return g.Text == text })
			if text != "" && !repeats {
				guides = append(guides, Guide{Path: path, Text: text})
			}
		}
	}
	return guides
}

func guideFolders(c computer.Files) []string {
	var dirs []string
	for dir := c.Dir(); ; dir = filepath.Dir(dir) {
		dirs = slices.Insert(dirs, 0, dir)
		if _, err := c.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dirs
		}
		if dir == filepath.Dir(dir) {
			return []string{c.Dir()}
		}
	}
}

func readText(c computer.Files, path string) string {
	file, err := c.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxGuideBytes))
	if err != nil {
		return ""
	}
	text, _, err := textfile.Decode(data)
	if err != nil {
		return ""
	}
	return text
}
