package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/api"
)

const (
	maxBody          = 1 << 20
	maxBodyWithText  = 8 << 20 // a megabyte of text, however JSON escapes it
	maxBodyWithFiles = 48 << 20
	maxDepth         = 32
	// maxValues bounds memory: three bytes of JSON can decode to a whole struct.
	maxValues = 100_000
	// uploadTime is what a known person gets to send a body. A stranger gets readTime.
	uploadTime = 10 * time.Minute
)

// decode reads a JSON object, whatever the Content-Type: curl sends a wrong one
// by default, and a header that no browser adds by itself already stops forged forms.
func (c *call) decode(into any, limit int64) error {
	data, err := c.readBody(limit)
	if err != nil {
		return err
	}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if !utf8.Valid(data) {
		return refuse(api.Invalid, "the body is not UTF-8: convert it, and send it again")
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		return refuse(api.Invalid, "the body must be a JSON object: see /v1/openapi.yaml for its fields")
	}
	if err := checkShape(data); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explainJSON(err)
	}
	if decoder.InputOffset() < int64(len(data)) {
		return refuse(api.Invalid, "the body goes on after its JSON object: send one object a request")
	}
	return nil
}

func (c *call) readBody(limit int64) ([]byte, error) {
	tooLarge := func() error {
		if limit < maxBody {
			return refuse(api.TooLarge, "the body is larger than this route's %d KiB: send less", limit>>10)
		}
		return refuse(api.TooLarge, "the body is larger than this route's %d MiB: send less, or put large files in the session's folder", limit>>20)
	}
	if c.ContentLength > limit {
		return nil, tooLarge()
	}
	if c.person.Name != "" {
		_ = c.reply.control.SetReadDeadline(time.Now().Add(uploadTime))
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, c.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge()
	}
	if err != nil {
		return nil, refuse(api.Invalid, "the body did not arrive whole (%v): send it again", err)
	}
	c.bodyRead = true
	return data, nil
}

// checkShape bounds the cost of decoding. It leaves syntax to the decoder.
func checkShape(data []byte) error {
	depth, values, inString := 0, 1, false
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case b == '"':
			inString = !inString
		case inString && b == '\\':
			i++
		case inString:
		case b == '{' || b == '[':
			if depth++; depth > maxDepth {
				return refuse(api.Invalid, "the body nests deeper than %d levels: see /v1/openapi.yaml for its fields", maxDepth)
			}
		case b == '}' || b == ']':
			depth--
		case b == ',':
			if values++; values > maxValues {
				return refuse(api.TooLarge, "the body holds more than %d values: send shorter lists", maxValues)
			}
		}
	}
	return nil
}

// explainJSON speaks of JSON's types, where the decoder speaks of Go's.
func explainJSON(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse(api.Invalid, "the field %q must be %s, but holds a JSON %s", wrong.Field, jsonType(wrong.Type), wrong.Value)
	}
	return refuse(api.Invalid, "cannot read the body: %s: see /v1/openapi.yaml for its fields", strings.TrimPrefix(err.Error(), "json: "))
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "a string in base64"
		}
		return "a list"
	default:
		return "an object"
	}
}

// parseCount reads a parameter that is zero if it is absent.
func parseCount[T int | int64](name, text string) (T, error) {
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0, refuse(api.Invalid, "%s is %q: give a whole number, 0 or more", name, text)
	}
	return T(n), nil
}

func parseBool(name, text string, ifAbsent bool) (bool, error) {
	if text == "" {
		return ifAbsent, nil
	}
	b, err := strconv.ParseBool(text)
	if err != nil {
		return false, refuse(api.Invalid, "%s is %q: give true or false", name, text)
	}
	return b, nil
}
