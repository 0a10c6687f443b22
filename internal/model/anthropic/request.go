package anthropic

import (
	"encoding/json"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// request is a request's fields apart from the history. It
// takes a tool's schema as it is, so that the cached prefix keeps its bytes.
type request struct {
	Model       string      `json:"model"`
	MaxTokens   int         `json:"max_tokens"`
	Stream      bool        `json:"stream"`
	Thinking    *thinking   `json:"thinking,omitempty"`
	Tools       []tool      `json:"tools,omitempty"`
	System      []system    `json:"system,omitempty"`
	Diagnostics *comparison `json:"diagnostics,omitempty"`
}

// comparison with no message asks only that this one can be compared with later.
type comparison struct {
	PreviousMessageID *string `json:"previous_message_id"`
}

type thinking struct {
	Type    string `json:"type"`
	Display string `json:"display"`
}

type tool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type system struct {
	Type         string          `json:"type"`
	Text         string          `json:"text"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

// Body uses three of the four cache markers: two in the history, and one after the
// tools and system prompt, which outlive a compaction.
func (m *messages) Body(req *model.Request, history *wire.History) (wire.Body, error) {
	r := m.preamble(req)
	if !req.WarmUp { // which is a request for no tokens, and may not be streamed
		r.MaxTokens, r.Stream = req.MaxOutput, true
	}
	if req.Diagnose {
		r.Diagnostics = &comparison{}
		if id := req.Previous.ID; id != "" {
			r.Diagnostics.PreviousMessageID = &id
		}
	}
	if len(r.System) > 0 {
		r.System[0].CacheControl = wire.CacheControl(req.Long)
	} else if len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].CacheControl = wire.CacheControl(req.Long)
	}
	return wire.NewBody(r, "messages", history.MarkedJSON(req.Long)...)
}

func (m *messages) Preamble(req *model.Request) wire.Preamble {
	r := m.preamble(req)
	return wire.Preamble{Settings: []any{r.Model, r.Thinking}, Tools: r.Tools, System: r.System}
}

// preamble fills in the fields that are the same in every request of a conversation.
func (m *messages) preamble(req *model.Request) request {
	r := request{Model: m.service.Name}
	if m.quirks.AdaptiveThinking {
		r.Thinking = &thinking{Type: "adaptive", Display: "summarized"}
	}
	for _, t := range req.Tools {
		r.Tools = append(r.Tools, tool{Name: t.Name, Description: t.Description, InputSchema: wire.Schema(t.Schema)})
	}
	if strings.TrimSpace(req.System) != "" {
		r.System = []system{{Type: "text", Text: req.System}}
	}
	return r
}
