package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

// Fact is a change of one line of the facts. It adds Text, puts it in the place of
// Old or, with no Text, forgets Old.
type Fact struct{ Text, Old string }

// ProposeFact returns the change that would add text to the facts, in place of the one
// that has old in it, if that is given. It fails if the result would not fit.
func (m *Memory) ProposeFact(ctx context.Context, text, old string) (Fact, error) {
	p, err := m.Read(ctx, FactsPage)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Fact{}, err
	}
	if text, err = m.clean(text); err != nil {
		return Fact{}, err
	}
	f := Fact{Text: factIn(text)}
	if old = factIn(old); old != "" {
		if f.Old, err = findFact(p.Text, old); err != nil {
			return Fact{}, err
		}
	} else if f.Text == "" {
		return Fact{}, errNoText
	}
	if size := len(f.applyTo(p.Text)); size > max(MaxFacts, p.Size) {
		return Fact{}, fmt.Errorf("%w: the facts would take %d bytes, and may take %d; make room by forgetting or shortening some, "+
			"and keep details on another page, where search finds them", ErrInvalid, size, MaxFacts)
	}
	return f, nil
}

// KeepFact makes a change that was proposed. Doing so twice is harmless. It does not
// refuse for lack of room, since a person may have approved the change by now.
func (m *Memory) KeepFact(ctx context.Context, f Fact, by Author) (Page, error) {
	return m.change(ctx, FactsPage, by, func(_ *catalog, p Page) (string, error) { return f.applyTo(p.Text), nil })
}

func (f Fact) applyTo(page string) string {
	lines := slices.Collect(strings.Lines(page))
	indexOf := func(fact string) int {
		return slices.IndexFunc(lines, func(line string) bool { return fact != "" && factIn(line) == fact })
	}
	at := len(lines)
	for i := indexOf(f.Old); i >= 0; i = indexOf(f.Old) {
		lines, at = slices.Delete(lines, i, i+1), i
	}
	if f.Text != "" && indexOf(f.Text) < 0 {
		lines = slices.Insert(lines, at, "- "+f.Text+"\n")
	}
	return strings.Join(lines, "")
}

// factIn returns text on one line, without a bullet.
func factIn(text string) string {
	fields := strings.Fields(text)
	for len(fields) > 0 && (fields[0] == "-" || fields[0] == "*") {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}

func findFact(page, part string) (string, error) {
	var matches []string
	for line := range strings.Lines(page) {
		if fact := factIn(line); fact == part {
			return fact, nil
		} else if strings.Contains(fact, part) {
			matches = append(matches, fact)
		}
	}
	if len(matches) != 1 {
		return "", fmt.Errorf("%w: %d facts have %.80q in them; give the words of exactly one", ErrInvalid, len(matches), part)
	}
	return matches[0], nil
}

// Facts returns the facts for a model, in about room bytes and never much more than
// MaxFacts. It says so if some are left out, and is empty if there are none.
func (m *Memory) Facts(ctx context.Context, room int) (string, error) {
	name := m.scope + FactsPage
	f, err := m.load(name)
	if err != nil || f.text == "" {
		return "", err
	}
	_, _ = m.Read(ctx, name) // for the history, without which the facts still hold
	if room = min(room, MaxFacts); len(f.text) <= room {
		return f.text, nil
	}
	shown := output.Prefix(f.text, room)
	if end := strings.LastIndexByte(shown, '\n'); end > room/2 {
		shown = shown[:end]
	}
	return fmt.Sprintf("%s\n[Only %d of %d bytes fit here. The rest is in the page %s, from line %d.]\n",
		shown, len(shown), len(f.text), name, strings.Count(f.text[:len(shown)+1], "\n")+1), nil
}
