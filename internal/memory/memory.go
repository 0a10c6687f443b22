// Package memory keeps what an agent remembers, as Markdown pages that people can
// read and edit. The files are the truth. A database beside their folder holds their
// history and the index for search, and catches up whenever a file is looked at.
package memory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/vault"
)

// Limits, of which the sizes are in bytes.
const (
	MaxFacts    = 8000
	MaxPage     = 1 << 20
	ScratchLife = 7 * 24 * time.Hour
)

// The errors that a caller may want to tell apart. See also ConflictError.
var (
	ErrNotFound = errors.New("not in memory")
	ErrInvalid  = errors.New("refused")
)

// Memory is one agent's. Any number of goroutines and processes may use it at once,
// and it holds nothing open between calls.
type Memory struct {
	dir   string
	vault *vault.Vault
	now   func() time.Time
	scope string // with which the names of all pages in sight begin
}

// Open returns the memory of an agent. The zone of now decides when a journal's day ends.
func Open(home, agent string, v *vault.Vault, now func() time.Time) *Memory {
	return &Memory{dir: filepath.Join(home, "agents", agent, "memory"), vault: v, now: now}
}

// Shared returns the part that a group may see. It takes every name to be within
// the shared folder, so it cannot even tell which private pages exist.
func (m *Memory) Shared() *Memory {
	shared := *m
	shared.scope = SharedFolder
	return &shared
}

// Private reports whether private pages are in sight.
func (m *Memory) Private() bool { return m.scope == "" }

// Dir is the folder of the pages. It may not exist yet.
func (m *Memory) Dir() string { return m.dir }

// Page is one file. Its text is UTF-8 with LF, however the file was saved.
type Page struct {
	Name     string    `json:"name"`
	Kind     Kind      `json:"kind"`
	Shared   bool      `json:"shared"`
	Version  int       `json:"version"`
	Size     int       `json:"size"`
	Modified time.Time `json:"modified"`
	Expires  time.Time `json:"expires,omitzero"`
	Text     string    `json:"text,omitempty"`    // not in a list
	Problem  string    `json:"problem,omitempty"` // in a list, why the file cannot be read
}

func newPage(name string, version, size int, modified time.Time) Page {
	p := Page{Name: name, Kind: KindOf(name), Shared: IsShared(name), Version: version, Size: size, Modified: modified}
	if p.Kind == Scratch && size > 0 {
		p.Expires = modified.Add(ScratchLife)
	}
	return p
}

// Read returns a page. With ErrNotFound it still has the Name and the Version on
// which a Write can be based.
func (m *Memory) Read(ctx context.Context, name string) (p Page, err error) {
	err = m.onPage(ctx, name, func(_ *catalog, current Page, _ file) error {
		if p = current; p.Text == "" {
			return notFound(p.Name)
		}
		return nil
	})
	return p, err
}

func notFound(name string) error { return fmt.Errorf("the page %s is %w", name, ErrNotFound) }

// List returns all pages by name, without their text.
func (m *Memory) List(ctx context.Context) (pages []Page, err error) {
	err = m.locked(ctx, func(c *catalog) error {
		pages, err = c.sweep(ctx)
		return err
	})
	return pages, err
}

// mask is Vault.Mask, except that a vault which cannot be read is an error, whose
// message must not be saved in place of a page.
func (m *Memory) mask(text string) (string, error) {
	var masked strings.Builder
	err := m.vault.MaskStream(&masked, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	return masked.String(), err
}

// clean returns text as a page holds it: masked, and empty or ending in a line break.
func (m *Memory) clean(text string) (string, error) {
	text, err := m.mask(text)
	if err != nil || strings.TrimSpace(text) == "" {
		return "", err
	}
	text = strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(strings.ToValidUTF8(text, "\uFFFD"))
	return strings.TrimSuffix(text, "\n") + "\n", nil
}
