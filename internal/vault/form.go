package vault

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// A form is one way in which a secret may be written.
type form struct {
	text  string
	spell speller
}

// A speller returns how many bytes at the start of text stand for c, or else
// mismatch or undecided. text is not empty.
type speller func(text []byte, c byte) int

const (
	mismatch  = 0
	undecided = -1 // the text ends too soon to tell
)

// match returns the length of the form at the start of text, or else mismatch or undecided.
func (f form) match(text []byte) int {
	length := 0
	for i := range len(f.text) {
		if length == len(text) {
			return undecided
		}
		n := f.spell(text[length:], f.text[i])
		if n <= 0 {
			return n
		}
		length += n
	}
	return length
}

// shortestLine is the length from which one line of a longer value is masked by
// itself, as when a key is shown with line numbers.
const shortestLine = 20

func formsOf(value []byte) []form {
	forms := []form{
		{string(value), literal},
		{string(value), percentEncoded},
		{strings.ToLower(string(value)), literal}, // as in a host's name
		{hex.EncodeToString(value), wrapped},
		{strings.ToUpper(hex.EncodeToString(value)), wrapped},
	}
	for _, escapeHTML := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(string(value)) // a string always encodes
		forms = append(forms, form{strings.TrimSuffix(quoted.String()[1:], "\"\n"), literal})
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		forms = append(forms, form{encoding.EncodeToString(value), wrapped})
		for offset := range 3 {
			// Keep the characters that do not depend on the bytes around the value.
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			forms = append(forms, form{encoded[(offset*8+5)/6 : (offset+len(value))*8/6], wrapped})
		}
	}
	for line := range bytes.Lines(value) {
		if line = bytes.TrimSpace(line); len(line) >= shortestLine && len(line) < len(value) {
			forms = append(forms, form{string(line), literal})
		}
	}
	return forms
}

func literal(text []byte, c byte) int {
	if text[0] == c {
		return 1
	}
	return mismatch
}

// percentEncoded accepts any byte as it is or escaped, since encoders differ in
// which they escape.
func percentEncoded(text []byte, c byte) int {
	if text[0] == '%' {
		if len(text) < 3 {
			return undecided
		}
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], text[1:3]); err == nil && decoded[0] == c {
			return 3
		}
	}
	if c == ' ' && text[0] == '+' {
		return 1
	}
	return literal(text, c)
}

// wrapped accepts the line breaks and spaces that base64, xxd and od put in.
func wrapped(text []byte, c byte) int {
	const longestGap = 16
	for i, b := range text {
		switch {
		case b == c:
			return i + 1
		case i == longestGap, b != '\n' && b != '\r' && b != ' ':
			return mismatch
		}
	}
	return undecided
}
