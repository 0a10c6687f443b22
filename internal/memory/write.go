package memory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// ConflictError means that a write and a change made since its base touch the same
// lines. Nothing was written.
type ConflictError struct{ Current Page }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("the same lines of %s were changed meanwhile; make the edit again on version %d", e.Current.Name, e.Current.Version)
}

// Write saves text that was edited from version base of a page, or from nothing if base
// is 0. What others have changed since is merged in, or else it fails with a
// *ConflictError. A page without text is removed.
func (m *Memory) Write(ctx context.Context, name, text string, base int, by Author) (Page, error) {
	text, err := m.clean(text)
	if err != nil {
		return Page{}, err
	}
	return m.change(ctx, name, by, func(c *catalog, p Page) (string, error) {
		if len(text) > MaxPage {
			return "", tooLarge(p.Name)
		}
		original, err := c.textAt(ctx, p, base)
		if errors.Is(err, ErrNotFound) { // its history was erased
			return "", &ConflictError{p}
		} else if err != nil || original == p.Text {
			return text, err
		}
		edits, merged := udiff.Merge(udiff.Lines(original, p.Text), udiff.Lines(original, text))
		if !merged {
			return "", &ConflictError{p}
		}
		return udiff.Apply(original, edits)
	})
}

// Append adds a paragraph to a page, which need not exist.
func (m *Memory) Append(ctx context.Context, name, text string, by Author) (Page, error) {
	if strings.TrimSpace(text) == "" {
		return Page{}, errNoText
	}
	return m.change(ctx, name, by, func(_ *catalog, p Page) (string, error) { return withParagraph(p.Text, text), nil })
}

var errNoText = fmt.Errorf("%w: there is no text; say what to remember", ErrInvalid)

func withParagraph(text, paragraph string) string {
	if text != "" && !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	return text + strings.Trim(paragraph, "\r\n") + "\n"
}

// Replace puts text in the place of old, which a page must hold exactly once.
func (m *Memory) Replace(ctx context.Context, name, old, text string, by Author) (Page, error) {
	return m.change(ctx, name, by, func(_ *catalog, p Page) (string, error) {
		if n := strings.Count(p.Text, old); n != 1 {
			return "", fmt.Errorf("%w: %s has the old text %d times; read the page, and give a part that it has once", ErrInvalid, p.Name, n)
		}
		return strings.Replace(p.Text, old, text, 1), nil
	})
}

// Remove deletes a page, and keeps its history.
func (m *Memory) Remove(ctx context.Context, name string, by Author) (Page, error) {
	return m.change(ctx, name, by, func(_ *catalog, p Page) (string, error) {
		if p.Text == "" {
			return "", notFound(p.Name)
		}
		return "", nil
	})
}

// An edit returns the text that a page should have. It may be asked more than once.
type edit func(*catalog, Page) (string, error)

func (m *Memory) change(ctx context.Context, given string, by Author, e edit) (p Page, err error) {
	name, err := m.Name(given)
	if err != nil {
		return Page{}, err
	}
	err = m.locked(ctx, func(c *catalog) error {
		p, err = c.apply(ctx, name, by, e)
		return err
	})
	return p, err
}

// apply edits a page, and starts again if a person's editor saves it meanwhile.
func (c *catalog) apply(ctx context.Context, name string, by Author, e edit) (Page, error) {
	for range 10 {
		f, err := c.load(name)
		if err != nil {
			return Page{}, err
		}
		p, f, err := c.notice(ctx, name, f)
		if err != nil {
			return Page{}, err
		}
		text, err := e(c, p)
		if err == nil {
			text, err = c.clean(text)
		}
		if err != nil || text == p.Text {
			return p, err
		}
		if len(text) > max(MaxPage, p.Size) {
			return p, tooLarge(name)
		}
		if p, err = c.put(ctx, p, f, text, by); !errors.Is(err, errOvertaken) {
			return p, err
		}
	}
	return Page{}, errOvertaken
}

// put changes a file only when the history of what it held is on the disk. After a
// crash, the change itself is noticed like an editor's.
func (c *catalog) put(ctx context.Context, p Page, f file, text string, by Author) (Page, error) {
	if err := c.flush(ctx, ""); err != nil {
		return p, err
	}
	if err := c.save(p.Name, f, text); err != nil {
		return p, err
	}
	return c.record(ctx, p, text, by, c.now())
}
