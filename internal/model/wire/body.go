package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"

	"github.com/dogged/dogged/internal/plainjson"
)

// Body is a request's JSON in pieces, so that the history is never copied.
type Body [][]byte

// NewBody encodes fields, which must give a JSON object that is not empty, and
// adds to it an array with the given name and contents.
func NewBody(fields any, name string, array ...[]byte) (Body, error) {
	head, err := plainjson.Marshal(fields)
	if err != nil {
		return nil, err
	}
	head = append(head[:len(head)-1], `,"`+name+`":[`...)
	return slices.Concat(Body{head}, array, Body{[]byte("]}")}), nil
}

func (b Body) attach(req *http.Request) {
	req.Header.Set("Content-Type", "application/json")
	req.ContentLength = 0
	for _, piece := range b {
		req.ContentLength += int64(len(piece))
	}
	open := func() io.ReadCloser { return io.NopCloser(new(net.Buffers(slices.Clone(b)))) }
	req.Body = open()
	req.GetBody = func() (io.ReadCloser, error) { return open(), nil }
}

// Portable returns name if every service accepts it as a call id or routing key,
// and otherwise a stand-in that is the same each time.
func Portable(name string) string {
	const longest = 40
	unsafe := func(b byte) bool {
		return b != '_' && b != '-' && (b < '0' || b > '9') && (b < 'a' || b > 'z') && (b < 'A' || b > 'Z')
	}
	if len(name) <= longest && !slices.ContainsFunc([]byte(name), unsafe) {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return "id_" + hex.EncodeToString(sum[:12])
}

// Schema returns a tool's schema, or for a tool without one, that of no arguments.
func Schema(schema json.RawMessage) json.RawMessage {
	if len(schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return schema
}
