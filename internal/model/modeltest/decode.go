package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ignored is a field that services accept and that changes nothing here.
type ignored = json.RawMessage

var (
	errNoModel      = errors.New("model: Field required")
	errNotStreaming = errors.New("stream: the scripted model only streams")
)

// decodeStrictly rejects what encoding/json forgives and the services do not:
// unknown fields, invalid UTF-8 and trailing text.
func decodeStrictly(data []byte, into any) error {
	if !utf8.Valid(data) {
		return errors.New("the request body is not valid UTF-8")
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil {
		if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return fmt.Errorf("%s: Extra inputs are not permitted", field)
		}
		return err
	}
	if len(bytes.TrimSpace(data[d.InputOffset():])) > 0 {
		return errors.New("the request body is not one JSON value")
	}
	return nil
}

// content is a list of blocks, for which every wire also accepts a bare string.
type content[Block interface{ FromText(string) Block }] []Block

func (c *content[Block]) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return decodeStrictly(data, (*[]Block)(c))
	}
	var text string
	if err := json.Unmarshal(data, &text); err != nil || text == "" {
		*c = content[Block]{}
		return err
	}
	var zero Block
	*c = content[Block]{zero.FromText(text)}
	return nil
}
