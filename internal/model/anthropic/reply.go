package anthropic

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// event is what matters of every kind of event.
type event struct {
	Type    string   `json:"type"`
	Index   int      `json:"index"`
	Message envelope `json:"message"`
	Block   content  `json:"content_block"`
	Delta   content  `json:"delta"`
	Usage   *usage   `json:"usage"`
}

// envelope is a reply apart from its content.
type envelope struct {
	ID          string `json:"id"`
	Usage       *usage `json:"usage"`
	Diagnostics struct {
		Reason struct {
			Type string `json:"type"`
		} `json:"cache_miss_reason"`
	} `json:"diagnostics"`
}

func (e envelope) report(draft *wire.Draft) {
	draft.ID = e.ID
	// Its other reasons say only that it cannot tell.
	if reason := e.Diagnostics.Reason.Type; strings.HasSuffix(reason, "_changed") {
		draft.Diagnosis = reason
	}
	if e.Usage != nil {
		draft.Report(e.Usage.total())
	}
}

// content is the start of a block, or a piece of one.
type content struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type usage struct {
	Input    int `json:"input_tokens"`
	Read     int `json:"cache_read_input_tokens"`
	Written  int `json:"cache_creation_input_tokens"`
	Output   int `json:"output_tokens"`
	Lifetime struct {
		Long int `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
	// Iterations, if any, are the whole bill, of which the fields above are a part.
	Iterations []usage `json:"iterations"`
}

func (u usage) total() model.Usage {
	if len(u.Iterations) == 0 {
		return model.Usage{
			Input: u.Input + u.Read + u.Written, Cached: u.Read, Output: u.Output,
			Written: u.Written, WrittenLong: u.Lifetime.Long,
		}
	}
	var sum model.Usage
	for _, iteration := range u.Iterations {
		sum = sum.Plus(iteration.total())
	}
	return sum
}

// A reader folds the events of one reply.
type reader struct {
	draft *wire.Draft
	open  map[int]*openBlock
	usage usage
}

// An openBlock is a block between its start and stop events.
type openBlock struct {
	*wire.Block
	seal  seal
	input json.RawMessage // a call's arguments, unless pieces follow
}

func (*messages) Read(resp *http.Response, draft *wire.Draft) error {
	r := reader{draft: draft, open: map[int]*openBlock{}}
	events := ssestream.NewDecoder(resp)
	for events.Next() {
		// Counts are cumulative, so each report overwrites the fields that it has.
		e := event{Usage: &r.usage}
		e.Message.Usage = &r.usage
		data := events.Event().Data
		if err := wire.Decode(data, &e); err != nil {
			return err
		}
		switch cmp.Or(e.Type, events.Event().Type) {
		case "message_start":
			e.Message.report(draft)
		case "content_block_start":
			r.start(e.Index, e.Block)
		case "content_block_delta":
			r.extend(e.Index, e.Delta)
		case "content_block_stop":
			r.stop(e.Index)
		case "message_delta":
			draft.Report(r.usage.total())
			r.finish(e.Delta.StopReason)
		case "message_stop":
			return nil
		case "error":
			return wire.StreamError(data)
		}
	}
	return cmp.Or(events.Err(), wire.ErrCut)
}

func (*messages) ReadWarmUp(document []byte, draft *wire.Draft) error {
	var e envelope
	err := wire.Decode(document, &e)
	e.report(draft)
	return err
}

func (r *reader) start(index int, c content) {
	var kind model.PartKind
	switch c.Type {
	case "text":
		kind = model.TextPart
	case "thinking", "redacted_thinking":
		kind = model.ReasoningPart
	case "tool_use":
		kind = model.CallPart
	default:
		return // other blocks answer features that no request asks for
	}
	b := r.draft.Add(kind)
	b.ID, b.Name, b.Partial = c.ID, c.Name, true
	r.open[index] = &openBlock{Block: b, seal: seal{Redacted: c.Data}, input: c.Input}
	r.extend(index, c)
}

func (r *reader) extend(index int, c content) {
	if b := r.open[index]; b != nil {
		r.draft.Write(b.Block, c.Text+c.Thinking+c.PartialJSON)
		b.seal.Signature += c.Signature
	}
}

func (r *reader) stop(index int) {
	b := r.open[index]
	if b == nil {
		return
	}
	delete(r.open, index)
	b.Partial = false
	if b.seal != (seal{}) {
		b.Native = b.seal
	}
	if b.Text.Len() == 0 {
		b.Text.Write(b.input)
	}
}

func (r *reader) finish(reason string) {
	switch reason {
	case "refusal":
		r.draft.Stop = model.Refused
	case "max_tokens", "model_context_window_exceeded", "pause_turn":
		r.draft.Stop = model.Truncated
		// The service stops a block that it cut short just as it stops a whole one.
		if n := len(r.draft.Blocks); n > 0 {
			r.draft.Blocks[n-1].Partial = true
		}
	}
}
