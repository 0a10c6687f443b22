package workspace

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Patch writes the differences between two snapshots as a unified diff that
// git apply accepts. Files that it cannot carry, such as binary and huge ones,
// are named first, where git apply passes over them.
func (w *Workspace) Patch(out io.Writer, from, to ID) error {
	a, b, err := w.loadPair(from, to)
	if err != nil {
		return err
	}
	buf := bufio.NewWriter(out) // keeps the first error for Flush
	var texts []pair
	for p := range changed(a, b) {
		why, err := w.whyOmitted(p)
		if err != nil {
			return err
		}
		if why == "" {
			texts = append(texts, p)
			continue
		}
		fmt.Fprintf(buf, "%s files %s and %s differ\n", why, label("a/", p.before), label("b/", p.after))
	}
	for _, p := range texts {
		if err := w.writeDiff(buf, p); err != nil {
			return err
		}
	}
	return buf.Flush()
}

// whyOmitted returns an adjective for a file that a patch cannot carry, or nothing.
func (w *Workspace) whyOmitted(p pair) (string, error) {
	if slices.Contains(strings.Split(p.path, "/"), ".git") {
		return "Git's own", nil
	}
	if p.onlyModeDiffers() {
		return "", nil
	}
	for _, e := range []*entry{p.before, p.after} {
		switch {
		case e == nil:
			continue
		case e.content.size > MaxStoredSize:
			return "Large", nil
		case !e.content.stored():
			return "Unreadable", nil
		}
		data, err := w.content(e)
		if err != nil {
			return "", err
		}
		if bytes.IndexByte(data, 0) >= 0 {
			return "Binary", nil
		}
	}
	return "", nil
}

func (p pair) onlyModeDiffers() bool {
	return p.before != nil && p.after != nil && p.before.content.sum == p.after.content.sum && !p.changesType()
}

func (p pair) changesType() bool {
	return p.before != nil && p.after != nil && p.before.isLink() != p.after.isLink()
}

func (w *Workspace) writeDiff(out *bufio.Writer, p pair) error {
	if p.changesType() { // which git spells as a deletion and an addition
		if err := w.writeDiff(out, pair{path: p.path, before: p.before}); err != nil {
			return err
		}
		p.before = nil
	}
	fmt.Fprintf(out, "diff --git %s %s\n", quote("a/"+p.path), quote("b/"+p.path))
	switch {
	case p.before == nil:
		fmt.Fprintf(out, "new file mode %s\n", gitMode(p.after.mode))
	case p.after == nil:
		fmt.Fprintf(out, "deleted file mode %s\n", gitMode(p.before.mode))
	case gitMode(p.before.mode) != gitMode(p.after.mode):
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", gitMode(p.before.mode), gitMode(p.after.mode))
	}
	if p.onlyModeDiffers() {
		return nil
	}
	before, err := w.text(p.before)
	if err != nil {
		return err
	}
	after, err := w.text(p.after)
	if err != nil {
		return err
	}
	_, err = out.WriteString(udiff.Unified(label("a/", p.before), label("b/", p.after), before, after))
	return err
}

func (w *Workspace) text(e *entry) (string, error) {
	if e == nil {
		return "", nil
	}
	data, err := w.content(e)
	return string(data), err
}

func label(side string, e *entry) string {
	if e == nil {
		return "/dev/null"
	}
	return quote(side + e.path)
}

// quote spells an awkward name as git does, in the manner of C.
func quote(name string) string {
	awkward := func(r rune) bool { return r == '"' || r == '\\' || r == utf8.RuneError || unicode.IsControl(r) }
	if !strings.ContainsFunc(name, awkward) && !strings.HasSuffix(name, " ") {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
