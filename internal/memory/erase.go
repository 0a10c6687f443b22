package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// Erase deletes a page with all its history.
func (m *Memory) Erase(ctx context.Context, name string) error {
	return m.onPage(ctx, name, func(c *catalog, p Page, _ file) error {
		if p.Version == 0 {
			return notFound(p.Name)
		}
		if err := os.Remove(c.path(p.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, err := c.tx.ExecContext(ctx, `
			DELETE FROM pages WHERE name = ?1; DELETE FROM changes WHERE page = ?1; DELETE FROM passages WHERE page = ?1`, p.Name); err != nil {
			return err
		}
		return c.scrub(ctx)
	})
}

// EraseSession takes a session's entries out of the journals and out of their history.
func (m *Memory) EraseSession(ctx context.Context, id string) error {
	if _, err := os.Stat(m.database()); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(m.dir); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return m.locked(ctx, func(c *catalog) error {
		if _, err := c.sweep(ctx); err != nil {
			return err
		}
		var names []string
		var name string
		err := c.each(ctx, `SELECT name FROM pages WHERE instr(text, ?1) UNION SELECT page FROM changes WHERE instr(middle, ?1)`,
			[]any{sessionMark(id)}, []any{&name}, func() bool {
				if KindOf(name) == Journal {
					names = append(names, name)
				}
				return true
			})
		if err != nil || names == nil {
			return err
		}
		for _, name := range names {
			if err := c.rewrite(ctx, name, func(text string) string { return withoutSession(text, id) }); err != nil {
				return err
			}
		}
		return c.scrub(ctx)
	})
}

// rewrite applies a function to a page and to every earlier version of it.
func (c *catalog) rewrite(ctx context.Context, name string, f func(string) string) error {
	p, err := c.apply(ctx, name, ByOwner, func(_ *catalog, p Page) (string, error) { return f(p.Text), nil })
	if err != nil {
		return err
	}
	steps, err := c.stepsBack(ctx, name, 0)
	if err != nil {
		return err
	}
	original, later := p.Text, p.Text
	for i, step := range steps {
		original = step.apply(original)
		earlier := f(original)
		back := deltaOf(later, earlier)
		if _, err := c.tx.ExecContext(ctx, `UPDATE changes SET size = ?, head = ?, tail = ?, middle = ? WHERE page = ? AND version = ?`,
			len(later), back.head, back.tail, back.middle, name, p.Version-i); err != nil {
			return err
		}
		later = earlier
	}
	return nil
}

// scrub writes the index and the database afresh, without what was deleted from them.
func (c *catalog) scrub(ctx context.Context) error {
	if _, err := c.tx.ExecContext(ctx, `INSERT INTO passage_words (passage_words) VALUES ('optimize')`); err != nil {
		return err
	}
	return c.flush(ctx, `VACUUM`)
}
