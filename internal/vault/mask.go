package vault

import (
	"io"
	"maps"
	"slices"
)

// A masker replaces the forms of a set of secrets. It is safe for concurrent use.
type masker struct {
	startingWith [256][]candidate
}

type candidate struct {
	form
	label string
}

func labelOf(name string) string { return "[secret " + name + "]" }

func newMasker(secrets map[string]secret) *masker {
	m := new(masker)
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		for _, f := range secrets[name].forms() {
			c := candidate{f, labelOf(name)}
			m.startingWith[f.text[0]] = append(m.startingWith[f.text[0]], c)
			for _, first := range []byte("%+") { // a URL may escape the first byte too
				if first != f.text[0] && f.match([]byte{first}) == undecided {
					m.startingWith[first] = append(m.startingWith[first], c)
				}
			}
		}
	}
	return m
}

func (s secret) forms() (forms []form) {
	if s.Record == nil {
		return formsOf(s.Value)
	}
	for _, token := range s.Tokens {
		forms = append(forms, formsOf([]byte(token))...)
	}
	return forms
}

func (m *masker) maskAll(text string) string {
	masked, _ := m.mask([]byte(text), true)
	return string(masked)
}

// mask masks text. Unless text is final, it stops at what may be the beginning of a
// secret, and returns the rest.
func (m *masker) mask(text []byte, final bool) (masked, rest []byte) {
	masked = make([]byte, 0, len(text))
	for len(text) > 0 {
		longest, label := 0, ""
		for _, c := range m.startingWith[text[0]] {
			n := c.match(text)
			if n == undecided && !final {
				return masked, text
			}
			if n > longest {
				longest, label = n, c.label
			}
		}
		if longest > 0 {
			masked, text = append(masked, label...), text[longest:]
		} else {
			masked, text = append(masked, text[0]), text[1:]
		}
	}
	return masked, nil
}

// A maskingWriter masks a stream, however it is split into writes.
type maskingWriter struct {
	masker *masker
	to     io.Writer
	held   []byte // may be the beginning of a secret
}

func (w *maskingWriter) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	return len(p), w.pass(false)
}

func (w *maskingWriter) pass(final bool) error {
	masked, rest := w.masker.mask(w.held, final)
	w.held = append(w.held[:0], rest...)
	if len(masked) == 0 {
		return nil
	}
	_, err := w.to.Write(masked)
	return err
}
