// Package plainjson encodes JSON without the escaping of HTML, which bloats code and hides commands from grep.
package plainjson

import (
	"bytes"
	"encoding/json"
)

// Line returns a value as one line, with its newline.
func Line(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

// Marshal is Line without the newline.
func Marshal(value any) ([]byte, error) {
	line, err := Line(value)
	return bytes.TrimSuffix(line, []byte("\n")), err
}
