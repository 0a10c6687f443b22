package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// chunk is one event, in any dialect.
type chunk struct {
	Choices []struct {
		Delta        chatDelta       `json:"delta"`
		FinishReason string          `json:"finish_reason"`
		Usage        *chatUsage      `json:"usage"` // Kimi
		Error        json.RawMessage `json:"error"` // OpenRouter
	} `json:"choices"`
	Usage   *chatUsage      `json:"usage"`
	Error   json.RawMessage `json:"error"`
	Timings struct {
		Cached int `json:"cache_n"`
	} `json:"timings"` // llama.cpp
}

type chatDelta struct {
	Content          string            `json:"content"`
	Refusal          string            `json:"refusal"`
	ReasoningContent string            `json:"reasoning_content"`
	Reasoning        string            `json:"reasoning"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details"`
	ToolCalls        []callPiece       `json:"tool_calls"`
}

type callPiece struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name string `json:"name"`
		// Arguments is a string, or from careless servers the object itself.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

type chatUsage struct {
	cacheCounts
	Prompt     int         `json:"prompt_tokens"`
	Completion int         `json:"completion_tokens"`
	Total      int         `json:"total_tokens"`
	Details    cacheCounts `json:"prompt_tokens_details"`
}

// cacheCounts has every name that services give to the two counts.
type cacheCounts struct {
	Cached   int `json:"cached_tokens"`
	Hit      int `json:"prompt_cache_hit_tokens"`
	Read     int `json:"cache_read_input_tokens"`
	Write    int `json:"cache_write_tokens"`
	Creation int `json:"cache_creation_input_tokens"`
}

func (u *chatUsage) normal(cachedElsewhere int) model.Usage {
	return model.Usage{
		Input:   u.Prompt,
		Cached:  max(u.Cached, u.Hit, u.Read, u.Details.Cached, u.Details.Read, cachedElsewhere),
		Written: max(u.Write, u.Creation, u.Details.Write, u.Details.Creation),
		// xAI and Gemini count reasoning only in the total.
		Output: max(u.Completion, u.Total-u.Prompt),
	}
}

// A chatReader folds the chunks of one reply.
type chatReader struct {
	draft           *wire.Draft
	reasoning, text *wire.Block
	field           string // in which reasoning came
	details         detailJoiner
	calls           map[int]*wire.Block // the latest call at each index
	finishReason    string
	counted         bool // whether usage came with or after finishReason
}

func (*chatWire) Read(resp *http.Response, draft *wire.Draft) error {
	r := chatReader{
		draft:     draft,
		reasoning: draft.Add(model.ReasoningPart),
		text:      draft.Add(model.TextPart),
		calls:     map[int]*wire.Block{},
	}
	events := ssestream.NewDecoder(resp)
	for events.Next() {
		data := events.Event().Data
		if isDone(data) {
			return r.finish()
		}
		// Gemini wraps its errors, and nothing else, in an array.
		if events.Event().Type == "error" || bytes.HasPrefix(data, []byte("[{")) {
			return wire.StreamError(data)
		}
		if err := r.take(data); err != nil {
			return err
		}
	}
	if events.Err() == nil && r.counted { // nothing is missing but [DONE]
		return r.finish()
	}
	return cmp.Or(events.Err(), wire.ErrCut)
}

func isDone(data []byte) bool { return bytes.HasPrefix(data, []byte("[DONE]")) }

func (r *chatReader) take(data []byte) error {
	var c chunk
	if err := wire.Decode(data, &c); err != nil {
		return err
	}
	for _, choice := range c.Choices {
		r.takeDelta(choice.Delta)
		r.finishReason = cmp.Or(choice.FinishReason, r.finishReason)
		c.Usage = cmp.Or(c.Usage, choice.Usage)
		if wire.IsSet(choice.Error) {
			c.Error = choice.Error
		}
	}
	if c.Usage != nil && *c.Usage != (chatUsage{}) {
		r.draft.Report(c.Usage.normal(c.Timings.Cached))
		r.counted = r.finishReason != ""
	}
	if wire.IsSet(c.Error) {
		return wire.StreamError(c.Error)
	}
	return nil
}

func (r *chatReader) takeDelta(d chatDelta) {
	if d.ReasoningContent != "" {
		r.field = "reasoning_content"
	} else if d.Reasoning != "" {
		r.field = "reasoning"
	}
	r.draft.Write(r.reasoning, cmp.Or(d.ReasoningContent, d.Reasoning))
	for _, detail := range d.ReasoningDetails {
		r.details.add(detail)
	}
	r.draft.Write(r.text, d.Content+d.Refusal)
	if d.Refusal != "" {
		r.draft.Stop = model.Refused
	}
	for _, piece := range d.ToolCalls {
		r.takeCall(piece)
	}
}

// takeCall joins pieces by index. Where there is none, as with Gemini, or where
// every call has the same one, a name begins a new call.
func (r *chatReader) takeCall(piece callPiece) {
	index := 0
	if piece.Index != nil {
		index = *piece.Index
	}
	b := r.calls[index]
	if b == nil || b.Name != "" && piece.Function.Name != "" && (piece.Index == nil || piece.ID != "" && piece.ID != b.ID) {
		b = r.draft.Add(model.CallPart)
		r.calls[index] = b
	}
	b.ID, b.Name = cmp.Or(b.ID, piece.ID), cmp.Or(b.Name, piece.Function.Name)
	if wire.IsSet(piece.ExtraContent) {
		b.Native = piece.ExtraContent
	}
	var args string
	if json.Unmarshal(piece.Function.Arguments, &args) != nil {
		args = string(piece.Function.Arguments)
	}
	r.draft.Write(b, args)
}

func (r *chatReader) finish() error {
	switch r.finishReason {
	case "":
		return wire.ErrCut // a gateway says [DONE] also when its source broke off
	case "error", "insufficient_system_resource", "network_error":
		return fmt.Errorf("the service gave up on the reply: %s", r.finishReason)
	case "content_filter", "sensitive":
		r.draft.Stop = model.Refused
	case "length", "model_context_window_exceeded":
		r.draft.Stop = model.Truncated
		// Some servers close the brackets of a call that they cut short.
		r.draft.Blocks[len(r.draft.Blocks)-1].Partial = true
	}
	if details := r.details.joined(); r.field != "" || len(details) > 0 {
		r.reasoning.Native = chatReasoning{Field: r.field, Details: details}
	}
	return nil
}
