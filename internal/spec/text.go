package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dogged/dogged/internal/output"
)

// narrow gives the ASCII twin of a full-width character or an unusual space.
func narrow(r rune) rune {
	switch r {
	case '\u3000', '\u00a0', '\ufeff', '\u200b':
		return ' '
	case '。':
		return '.'
	case '、':
		return ','
	case '【':
		return '['
	case '】':
		return ']'
	case '–', '—', '‑':
		return '-'
	}
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// fold makes text that reads alike compare equal.
func fold(s string) string {
	if !isASCII(s) {
		s = norm.NFC.String(strings.Map(narrow, s))
	}
	return strings.ToLower(s)
}

// respace undoes the no-break spaces of text that was copied from a web page.
func respace(s string) string { return strings.ReplaceAll(s, "\u00a0", " ") }

func words(s string) []string {
	return strings.FieldsFunc(fold(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// among reports whether word is in a list such as "a|b|c". A list that starts
// with "|" has the empty word. Lists are constants, to cost nothing at start-up.
func among(word, list string) bool {
	if word == "" {
		return strings.HasPrefix(list, "|")
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == '|') && (end == len(list) || list[end] == '|') {
			return !strings.Contains(word, "|")
		}
	}
}

// mentions reports whether s has one of the list's phrases, as whole words
// unless the phrase is Chinese.
func mentions(s, list string) bool {
	spaced := " " + strings.Join(words(s), " ") + " "
	for phrase := range strings.SplitSeq(list, "|") {
		if !strings.Contains(spaced, phrase) {
			continue
		}
		if r, _ := next(phrase); unicode.Is(unicode.Han, r) || strings.Contains(spaced, " "+phrase+" ") {
			return true
		}
	}
	return false
}

// anyOf matches ASCII characters and their full-width twins.
func anyOf(set string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(set, narrow(r)) }
}

func skip(s, set string) string { return strings.TrimLeftFunc(s, anyOf(set)) }

func trim(s, set string) string { return strings.TrimFunc(s, anyOf(set)) }

// next splits off the first character, narrowed. It is 0 at the end.
func next(s string) (r rune, rest string) {
	if s == "" {
		return 0, ""
	}
	r, size := utf8.DecodeRuneInString(s)
	return narrow(r), s[size:]
}

func startsWith(s, set string) bool {
	return strings.IndexFunc(output.Prefix(s, utf8.UTFMax), anyOf(set)) == 0
}

const digits = "0123456789"

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// codeSpan splits s around its first `code`.
func codeSpan(s string) (before, code, after string, found bool) {
	start := strings.IndexByte(s, '`')
	if start < 0 {
		return s, "", "", false
	}
	inside := strings.TrimLeft(s[start:], "`")
	ticks := s[start : len(s)-len(inside)]
	for rest := inside; ; {
		end := strings.Index(rest, ticks)
		if end < 0 {
			return s, "", "", false
		}
		after = strings.TrimLeft(rest[end:], "`")
		if len(rest)-end-len(after) == len(ticks) {
			return s[:start], strings.TrimSpace(inside[:len(inside)-len(rest)+end]), after, true
		}
		rest = after
	}
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n")
}

// unique drops repeats, in place.
func unique[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(v T) bool {
		repeat := seen[v]
		seen[v] = true
		return repeat
	})
}
