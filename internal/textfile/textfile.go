// Package textfile turns a file into UTF-8 text whose lines end in \n, and back
// again without changing a byte.
package textfile

import (
	"errors"
	"slices"
	"strings"
)

// ErrBinary means that the data is not text.
var ErrBinary = errors.New("the file is binary, not text")

// Format is how a file stores its text. The zero Format is UTF-8 with LF.
type Format struct {
	encoding encoding
	bom      string
	newline  string   // the usual line ending, or "" for LF
	endings  []string // the ending of each line, if they are mixed
}

// Decode returns the text in data. CRLF becomes \n, and so does CR in a file with
// no LF; elsewhere a lone CR is not a line ending to compilers or to git.
func Decode(data []byte) (text string, format Format, err error) {
	format.encoding, format.bom, err = detect(data)
	if err != nil {
		return "", Format{}, err
	}
	text, ok := format.encoding.decode(data[len(format.bom):])
	if !ok || strings.Contains(text, "\x00") {
		return "", Format{}, ErrBinary
	}

	lf, crlf := strings.Count(text, "\n"), strings.Count(text, "\r\n")
	if lf == 0 && strings.Contains(text, "\r") {
		format.newline = "\r"
		return strings.ReplaceAll(text, "\r", "\n"), format, nil
	}
	if crlf > lf/2 {
		format.newline = "\r\n"
	}
	if crlf > 0 && crlf < lf {
		format.endings = lineEndings(text)
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), format, nil
}

func lineEndings(text string) []string {
	var endings []string
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\r\n") {
			endings = append(endings, "\r\n")
		} else if strings.HasSuffix(line, "\n") {
			endings = append(endings, "\n")
		}
	}
	return endings
}

// Encode is the inverse of Decode. If line endings were mixed and the number of
// lines has changed other than by Replace, all lines get the commoner ending. It
// fails if a legacy encoding lacks one of the characters.
func (f Format) Encode(text string) ([]byte, error) {
	if len(f.endings) == strings.Count(text, "\n") {
		var ended strings.Builder
		for _, ending := range f.endings {
			line, rest, _ := strings.Cut(text, "\n")
			ended.WriteString(line + ending)
			text = rest
		}
		text = ended.String() + text
	} else {
		text = strings.ReplaceAll(text, "\n", f.Newline())
	}
	return f.encoding.encode([]byte(f.bom), text)
}

// Replace replaces every occurrence of old, which is not empty, in decoded text.
// With the Format that it returns, all other lines keep their own endings.
func (f Format) Replace(text, old, replacement string) (string, Format) {
	if f.endings != nil {
		removed, added := strings.Count(old, "\n"), strings.Count(replacement, "\n")
		between := strings.Split(text, old)
		rest := f.endings
		f.endings = nil
		for _, untouched := range between[:len(between)-1] {
			n := strings.Count(untouched, "\n")
			local := f.Newline()
			if n < len(rest) {
				local = rest[n]
			}
			// New lines take the endings of those they replace, or of their neighbour.
			f.endings = append(f.endings, rest[:n+min(removed, added)]...)
			f.endings = append(f.endings, slices.Repeat([]string{local}, max(0, added-removed))...)
			rest = rest[n+removed:]
		}
		f.endings = append(f.endings, rest...)
	}
	return strings.ReplaceAll(text, old, replacement), f
}

// Newline is the file's usual line ending.
func (f Format) Newline() string {
	if f.newline == "" {
		return "\n"
	}
	return f.newline
}
