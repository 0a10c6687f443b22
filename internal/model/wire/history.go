package wire

import (
	"encoding/json"
	"hash/crc32"
	"slices"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/plainjson"
)

// CacheControl is the value of a cache marker. Those of one request are all alike,
// since a long lifetime may not follow a short one.
func CacheControl(long bool) json.RawMessage {
	if long {
		return json.RawMessage(`{"type":"ephemeral","ttl":"1h"}`)
	}
	return json.RawMessage(`{"type":"ephemeral"}`)
}

// History is a conversation's messages, each encoded once.
//
// Bytes that were handed out are never written again, since the HTTP client may
// still be sending them after a call has failed.
type History struct {
	audience audience
	items    func(Turn) []any

	messages []*model.Message // those that are encoded
	spans    []span
	json     []byte // the items, with commas between them
}

// A span records one encoded turn by where it ends.
type span struct {
	role          model.Role
	messages, end int    // lengths of History.messages and History.json
	sum           uint32 // of the JSON up to there
}

func (h *History) last() span {
	if len(h.spans) == 0 {
		return span{}
	}
	return h.spans[len(h.spans)-1]
}

// JSON returns the elements of the history's array.
func (h *History) JSON() [][]byte { return [][]byte{h.json} }

// MarkedJSON is JSON with cache markers, for wires on which a user's turn ends
// with an array of content blocks.
//
// One marker ends this request. Another sits where the previous request ended,
// because a marker finds earlier cache entries only within 20 blocks of itself.
func (h *History) MarkedJSON(long bool) [][]byte {
	const closing = len(`}]}`) // the last block, the array and the message
	marker := append([]byte(`,"cache_control":`), CacheControl(long)...)
	last := h.lastBefore(len(h.spans), model.User)
	previous := h.lastBefore(h.lastBefore(last, model.Assistant), model.User)

	var pieces [][]byte
	from := 0
	for _, i := range []int{previous, last} {
		if i >= 0 {
			at := h.spans[i].end - closing
			pieces = append(pieces, h.json[from:at], marker)
			from = at
		}
	}
	return append(pieces, h.json[from:])
}

// lastBefore returns the last span below limit that has the role, or -1.
func (h *History) lastBefore(limit int, role model.Role) int {
	for i := limit - 1; i >= 0; i-- {
		if h.spans[i].role == role {
			return i
		}
	}
	return -1
}

// update makes the history that of messages, encoding only what is new.
func (h *History) update(messages []*model.Message) error {
	h.keepPrefixOf(messages)
	for len(h.messages) < len(messages) {
		from := len(h.messages)
		to := from + 1
		for continuesTurn(messages, to) {
			to++
		}
		turn := h.audience.turn(messages[from:to], lastAuthor(messages[:to]))
		if err := h.encode(turn); err != nil {
			return err
		}
		h.messages = append(h.messages, messages[from:to]...)
		sum := crc32.Update(h.last().sum, crc32.IEEETable, h.json[h.last().end:])
		h.spans = append(h.spans, span{role: turn.Role, messages: to, end: len(h.json), sum: sum})
	}
	return nil
}

// keepPrefixOf forgets every turn that is not, whole, a turn of messages.
func (h *History) keepPrefixOf(messages []*model.Message) {
	same := 0
	for same < min(len(messages), len(h.messages)) && messages[same] == h.messages[same] {
		same++
	}
	var kept span
	for len(h.spans) > 0 {
		last := h.last()
		if last.messages <= same && !continuesTurn(messages, last.messages) {
			kept = last
			break
		}
		h.spans = h.spans[:len(h.spans)-1]
	}
	h.messages = slices.Delete(h.messages, kept.messages, len(h.messages))
	if kept.end < len(h.json) {
		h.json = slices.Clone(h.json[:kept.end])
	}
}

func (h *History) encode(turn Turn) error {
	if len(turn.Results)+len(turn.Parts) == 0 {
		return nil
	}
	for _, item := range h.items(turn) {
		data, err := plainjson.Marshal(item)
		if err != nil {
			return err
		}
		if len(h.json) > 0 {
			h.json = append(h.json, ',')
		}
		h.json = append(h.json, data...)
	}
	return nil
}

// continuesTurn reports whether message i belongs with the one before it. Only
// results are joined: no request can end among them, so joining never changes an
// item that was sent.
func continuesTurn(messages []*model.Message, i int) bool {
	return i < len(messages) && hasResult(messages[i-1]) && hasResult(messages[i])
}

func hasResult(m *model.Message) bool {
	return slices.ContainsFunc(m.Parts, func(p model.Part) bool { return p.Kind == model.ResultPart })
}

// lastAuthor returns the model that wrote the last assistant message.
func lastAuthor(messages []*model.Message) string {
	for _, m := range slices.Backward(messages) {
		if m.Role == model.Assistant {
			return m.Model
		}
	}
	return ""
}
