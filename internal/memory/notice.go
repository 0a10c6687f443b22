package memory

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
)

// onPage runs use on a page as it is now.
func (m *Memory) onPage(ctx context.Context, given string, use func(*catalog, Page, file) error) error {
	name, err := m.Name(given)
	if err != nil {
		return err
	}
	return m.locked(ctx, func(c *catalog) error {
		f, err := c.load(name)
		if err != nil {
			return err
		}
		p, f, err := c.notice(ctx, name, f)
		if err != nil {
			return err
		}
		return use(c, p, f)
	})
}

// notice records what has happened to a file since it was last seen, and removes it if
// it has expired. It returns what is then there.
func (c *catalog) notice(ctx context.Context, name string, f file) (Page, file, error) {
	p, stamp, err := c.lastSeen(ctx, name)
	if err != nil {
		return p, f, err
	}
	modified := c.now()
	if f.info != nil {
		modified = f.info.ModTime()
	}
	if f.text != p.Text {
		if p, err = c.record(ctx, p, f.text, ByEditor, modified); err != nil {
			return p, f, err
		}
		stamp = ""
	}
	if latest := c.stampOf(f.info); latest != stamp && f.text != "" {
		_, err = c.tx.ExecContext(ctx, `UPDATE pages SET stamp = ?, modified = ? WHERE name = ?`, latest, modified.UnixMilli(), name)
	}
	p = newPage(name, p.Version, len(f.text), modified)
	p.Text = f.text
	if err != nil || !c.expired(p) {
		return p, f, err
	}
	gone, err := c.put(ctx, p, f, "", byExpiry)
	if errors.Is(err, errOvertaken) { // so it is in use
		return p, f, nil
	}
	return gone, file{}, err
}

func (c *catalog) expired(p Page) bool { return !p.Expires.IsZero() && !c.now().Before(p.Expires) }

func (c *catalog) lastSeen(ctx context.Context, name string) (p Page, stamp string, err error) {
	p.Name = name
	err = c.tx.QueryRowContext(ctx, `SELECT version, stamp, text FROM pages WHERE name = ?`, name).Scan(&p.Version, &stamp, &p.Text)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return p, stamp, err
}

// sweep notices every page in sight, and lists them. It reads only the files that
// may have changed.
func (c *catalog) sweep(ctx context.Context) ([]Page, error) {
	if _, err := c.mask(""); err != nil { // which would be taken for a fault of each page
		return nil, err
	}
	found, err := c.walk()
	if err != nil {
		return nil, err
	}
	var (
		pages         []Page
		name, stamp   string
		version, size int
		modified      int64
	)
	err = c.each(ctx, `SELECT name, version, size, modified, stamp FROM pages INDEXED BY page_stamps WHERE size > 0 AND instr(name, ?) = 1`,
		[]any{c.scope}, []any{&name, &version, &size, &modified, &stamp}, func() bool {
			info, p := found[name], newPage(name, version, size, time.UnixMilli(modified))
			if stamp != "" && stamp == c.stampOf(info) && !c.expired(p) {
				pages = append(pages, p)
				delete(found, name)
			} else {
				found[name] = info // which is nil if the file is gone
			}
			return true
		})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		f, unreadable := c.load(name)
		p, _, err := c.notice(ctx, name, f) // which takes an unreadable page out of the index
		if err != nil {
			return nil, err
		}
		if unreadable != nil {
			p.Problem = unreadable.Error()
		}
		if p.Text = ""; p.Size > 0 || unreadable != nil {
			pages = append(pages, p)
		}
	}
	slices.SortFunc(pages, func(a, b Page) int { return strings.Compare(a.Name, b.Name) })
	return pages, nil
}
