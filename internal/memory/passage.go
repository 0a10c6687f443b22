package memory

import (
	"context"
	"strings"

	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/words"
)

// A passage ends at a heading, at the end of a paragraph once it has the smaller of
// these sizes, and wherever it can before it outgrows the larger.
const (
	passageBytes    = 600
	maxPassageBytes = 2000
)

// A passage is what search finds: some lines of a page, and the heading above them.
type passage struct {
	line          int
	heading, text string
}

func passagesOf(page string) (all []passage) {
	var current passage
	end := func() {
		if current.text = strings.TrimSpace(current.text); current.text != "" {
			all = append(all, current)
		}
		current.text = ""
	}
	number := 0
	for line := range strings.Lines(page) {
		number++
		if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
			end()
			current.heading = output.Prefix(strings.TrimSpace(title), 300)
		}
		if strings.TrimSpace(line) == "" && (current.text == "" || len(current.text) >= passageBytes) {
			end()
			continue
		}
		for line != "" {
			piece := firstPiece(line)
			if len(current.text)+len(piece) > maxPassageBytes {
				end()
			}
			if current.text == "" {
				current.line = number
			}
			current.text, line = current.text+piece, line[len(piece):]
		}
	}
	end()
	return all
}

// firstPiece returns as much of a line as a passage can hold, without splitting a word
// or a Chinese sentence if it can help it.
func firstPiece(line string) string {
	if len(line) <= maxPassageBytes {
		return line
	}
	piece := output.Prefix(line, maxPassageBytes)
	if i := strings.LastIndexAny(piece, " 。，、"); i > 0 {
		return piece[:i]
	}
	return piece
}

// index makes search find a page by its new text. Passages that stay as they were, as
// most of a journal's do, are left alone.
func (c *catalog) index(ctx context.Context, name, text string) error {
	stale := map[passage]int64{}
	var id int64
	var p passage
	if err := c.each(ctx, `SELECT id, line, heading, text FROM passages WHERE page = ?`,
		[]any{name}, []any{&id, &p.line, &p.heading, &p.text}, func() bool {
			stale[p] = id
			return true
		}); err != nil {
		return err
	}
	seen := map[passage]bool{} // a long line can repeat itself
	for _, p := range passagesOf(text) {
		if _, known := stale[p]; !known && !seen[p] {
			title := words.Fold(name[:len(name)-len(extension)] + " " + p.heading)
			if _, err := c.tx.ExecContext(ctx, `
				INSERT INTO passages (page, line, heading, text) VALUES (?1, ?2, ?3, ?4);
				INSERT INTO passage_words (rowid, title, body) VALUES (last_insert_rowid(), ?5, ?6)`,
				name, p.line, p.heading, p.text, title, words.Fold(p.text)); err != nil {
				return err
			}
		}
		seen[p] = true
		delete(stale, p)
	}
	for _, id := range stale {
		if _, err := c.tx.ExecContext(ctx, `DELETE FROM passages WHERE id = ?`, id); err != nil {
			return err
		}
	}
	return nil
}
