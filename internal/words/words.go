// Package words folds text into what full-text search compares, in any script.
package words

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Split returns the words of a text: runs of letters and digits, in lower case and
// without accents. In scripts that are written without spaces each character is a
// word, so a phrase finds a word of any length.
func Split(text string) []string {
	var spaced strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch r = unicode.ToLower(r); {
		case 'a' <= r && r <= 'z', r == ' ': // most text, which needs no table
			spaced.WriteByte(byte(r))
		case unicode.Is(unicode.Mn, r), r == utf8.RuneError:
		case r == 'đ': // its stroke is not a mark to Unicode
			spaced.WriteByte('d')
		case r > unicode.MaxLatin1 && unicode.In(r, unspaced...):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mc):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// unspaced counts symbols too, so that an emoji can be found.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Khmer, unicode.Lao, unicode.Myanmar, unicode.Thai, unicode.So,
}

// Fold returns the words of a text, joined by spaces.
func Fold(text string) string { return strings.Join(Split(text), " ") }

// Phrases turns each part of a query into its words, joined by spaces. They hold
// no punctuation, so nothing in a query can be FTS syntax.
func Phrases(query string) []string {
	var all []string
	for part := range strings.FieldsSeq(query) {
		if phrase := Fold(part); phrase != "" {
			all = append(all, phrase)
		}
	}
	return all
}

// Excerpt returns a line's worth of text from just before a phrase.
func Excerpt(text, phrase string) string {
	const before, width = 30, 120
	runes := []rune(strings.Join(strings.Fields(text), " "))
	// The phrase ends where the shortest beginning of the text that holds it does.
	end := sort.Search(len(runes), func(n int) bool {
		return strings.Contains(" "+Fold(string(runes[:n])), " "+phrase)
	})
	from := max(0, min(end-utf8.RuneCountInString(phrase)-before, len(runes)-width))
	to := min(from+width, len(runes))
	line := string(runes[from:to])
	if from > 0 {
		line = "…" + line
	}
	if to < len(runes) {
		line += "…"
	}
	return line
}
