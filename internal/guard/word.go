package guard

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is what can be known of an argument before the shell expands it.
type word struct {
	text    string // what every argument that it becomes begins with
	open    bool   // more may follow text
	several bool   // it may become several arguments
	written string // all of it without its quoting, and with expansions left as they are
	unknown bool   // a variable or a substitution is part of it
}

// anything stands for any number of unknown arguments.
var anything = word{open: true, several: true, unknown: true}

func literal(text string) word { return word{text: text, written: text} }

func (w word) exact() bool { return !w.open }

func (w word) is(text string) bool { return w.exact() && w.text == text }

func (w word) in(list string) bool { return w.exact() && slices.Contains(strings.Fields(list), w.text) }

func (w word) couldBeOption() bool {
	return w.open && w.text == "" || strings.HasPrefix(w.text, "-") && !w.is("-")
}

func (w word) String() string {
	if w.open {
		return w.text + "..."
	}
	return w.text
}

func errUnknownWord(program string) error {
	return fmt.Errorf("a variable, substitution or glob could become an option of %s; "+
		"spell the argument out, quote the pattern, or begin it with ./", program)
}

func wordsOf(parsed []*syntax.Word) []word {
	words := make([]word, len(parsed))
	for i, w := range parsed {
		words[i] = wordOf(w)
	}
	return words
}

func wordOf(parsed *syntax.Word) word {
	if parsed.Lit() == "[" { // the program; with more, it may open a glob
		return literal("[")
	}
	var w word
	braced := *parsed
	syntax.SplitBraces(&braced)
	for _, part := range braced.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			w.addBare(part.Value)
		case *syntax.SglQuoted:
			w.add(part.Value)
		case *syntax.DblQuoted:
			w.addQuoted(part.Parts)
		case *syntax.BraceExp:
			w.open, w.several, w.unknown = true, true, true
			w.add("{}")
		case *syntax.ProcSubst:
			w.add("/dev/fd/")
			w.open = true
		default: // an unquoted expansion, which is split at spaces
			w.text, w.several = "", true
			w.addExpansion(part)
		}
	}
	return w
}

func (w *word) add(text string) {
	if !w.open {
		w.text += text
	}
	w.written += text
}

func (w *word) addExpansion(part syntax.WordPart) {
	w.open, w.unknown = true, true
	w.add(spelling(part))
}

// spelling is how an expansion appears in a word as written.
func spelling(expansion syntax.WordPart) string {
	if p, ok := expansion.(*syntax.ParamExp); ok && p.Param != nil {
		return "$" + p.Param.Value
	}
	return "$()"
}

func (w *word) addBare(text string) {
	var pending []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
		case c == '*', c == '?', c == '[':
			if !w.open {
				w.add(string(pending))
				pending = nil
			}
			w.open, w.several = true, true
		case c == '~' && i == 0 && w.written == "":
			w.text, w.open = "/", true // a folder's absolute path
		}
		pending = append(pending, text[i])
	}
	w.add(string(pending))
}

var unescapeQuoted = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")

func (w *word) addQuoted(parts []syntax.WordPart) {
	var pending strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			pending.WriteString(unescapeQuoted.Replace(lit.Value))
			continue
		}
		if !w.open {
			w.add(pending.String())
			pending.Reset()
		}
		w.open, w.unknown = true, true
		pending.WriteString(spelling(part))
	}
	w.add(pending.String())
}
