package memory

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Author is who made a change.
type Author string

// The authors, beside BySession.
const (
	ByOwner  Author = "owner"
	ByEditor Author = "outside Dogged"
	byExpiry Author = "expired"
)

// BySession is the agent, in one of its sessions.
func BySession(id string) Author { return Author("session " + id) }

// Change is how a page came to one of its versions, which count from 1.
type Change struct {
	Page    string    `json:"page"`
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	By      Author    `json:"by"`
	Size    int       `json:"size"` // 0 if the page was removed
}

// History returns the changes of a page, or with no name those of all pages. The
// newest is first, and a negative limit is none.
func (m *Memory) History(ctx context.Context, name string, limit int) (changes []Change, err error) {
	list := func(c *catalog, where, value string) error {
		var change Change
		var at int64
		return c.each(ctx, `SELECT page, version, time, author, size FROM changes WHERE `+where+` ORDER BY rowid DESC LIMIT ?`,
			[]any{value, limit}, []any{&change.Page, &change.Version, &at, &change.By, &change.Size}, func() bool {
				change.Time = time.UnixMilli(at)
				changes = append(changes, change)
				return true
			})
	}
	if name != "" {
		err = m.onPage(ctx, name, func(c *catalog, p Page, _ file) error {
			if p.Version == 0 {
				return notFound(p.Name)
			}
			return list(c, `page = ?`, p.Name)
		})
		return changes, err
	}
	err = m.locked(ctx, func(c *catalog) error {
		if _, err := c.sweep(ctx); err != nil {
			return err
		}
		return list(c, `instr(page, ?) = 1`, m.scope)
	})
	return changes, err
}

// ReadVersion returns a page as it was. Version 0 has no text.
func (m *Memory) ReadVersion(ctx context.Context, name string, version int) (old Page, err error) {
	err = m.onPage(ctx, name, func(c *catalog, p Page, _ file) error {
		text, err := c.textAt(ctx, p, version)
		var at int64
		if err == nil && version > 0 {
			err = c.tx.QueryRowContext(ctx, `SELECT time FROM changes WHERE page = ? AND version = ?`, p.Name, version).Scan(&at)
		}
		old = newPage(p.Name, version, len(text), time.UnixMilli(at))
		old.Text = text
		return err
	})
	return old, err
}

// Restore gives a page the text of an earlier version, as a new one.
func (m *Memory) Restore(ctx context.Context, name string, version int, by Author) (Page, error) {
	return m.change(ctx, name, by, func(c *catalog, p Page) (string, error) { return c.textAt(ctx, p, version) })
}

// record makes text the next version of p.
func (c *catalog) record(ctx context.Context, p Page, text string, by Author, at time.Time) (Page, error) {
	next, back := newPage(p.Name, p.Version+1, len(text), at), deltaOf(text, p.Text)
	next.Text = text
	if _, err := c.tx.ExecContext(ctx, `
		INSERT OR REPLACE INTO pages VALUES (?1, ?2, ?3, ?4, '', ?5);
		INSERT INTO changes VALUES (?1, ?2, ?4, ?6, ?3, ?7, ?8, ?9)`,
		p.Name, next.Version, len(text), at.UnixMilli(), text, by, back.head, back.tail, back.middle); err != nil {
		return p, err
	}
	return next, c.index(ctx, p.Name, text)
}

func (c *catalog) textAt(ctx context.Context, p Page, version int) (string, error) {
	if version < 0 || version > p.Version {
		return "", fmt.Errorf("version %d of %s is %w; its latest is %d", version, p.Name, ErrNotFound, p.Version)
	}
	steps, err := c.stepsBack(ctx, p.Name, version)
	text := p.Text
	for _, step := range steps {
		text = step.apply(text)
	}
	return text, err
}

// stepsBack returns the deltas that lead from a page's latest version to an earlier one.
func (c *catalog) stepsBack(ctx context.Context, name string, version int) (steps []delta, err error) {
	var d delta
	err = c.each(ctx, `SELECT head, tail, middle FROM changes WHERE page = ? AND version > ? ORDER BY version DESC`,
		[]any{name, version}, []any{&d.head, &d.tail, &d.middle}, func() bool {
			steps = append(steps, d)
			return true
		})
	return steps, err
}

// A delta keeps so many bytes at either end of a text, and has whole lines for between
// them. The history of a page that only grows thus takes no room.
type delta struct {
	head, tail int
	middle     string
}

func deltaOf(from, to string) (d delta) {
	for line := range strings.Lines(to) {
		if !strings.HasPrefix(from[d.head:], line) {
			break
		}
		d.head += len(line)
	}
	from, to = from[d.head:], to[d.head:]
	for to != "" {
		line := to[strings.LastIndexByte(to[:len(to)-1], '\n')+1:]
		if !strings.HasSuffix(from[:len(from)-d.tail], line) {
			break
		}
		d.tail, to = d.tail+len(line), to[:len(to)-len(line)]
	}
	d.middle = to
	return d
}

func (d delta) apply(from string) string { return from[:d.head] + d.middle + from[len(from)-d.tail:] }
