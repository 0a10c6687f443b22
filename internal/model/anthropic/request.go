package anthropic

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// request is a request's fields apart from the history. Unlike the SDK's type, it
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

// message differs from the SDK's by ending with its content, where markers go.
type message struct {
	Role    model.Role                   `json:"role"`
	Content []sdk.ContentBlockParamUnion `json:"content"`
}

// seal is the Native data of a reasoning part. One of its fields is set.
type seal struct {
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
}

func (*messages) Items(turn wire.Turn) []any {
	var blocks, displaced []sdk.ContentBlockParamUnion
	for _, r := range turn.Results {
		block := sdk.NewToolResultBlock(r.CallID, r.Text, r.Failed)
		for _, image := range r.Images {
			if b := imageBlock(image); r.Failed { // a failed result may hold only text
				displaced = append(displaced, b)
			} else {
				block.OfToolResult.Content = append(block.OfToolResult.Content, sdk.ToolResultBlockParamContentUnion{OfImage: b.OfImage})
			}
		}
		blocks = append(blocks, block)
	}
	blocks = append(blocks, displaced...)
	for _, p := range turn.Parts {
		blocks = appendPart(blocks, p)
	}
	if len(blocks) == 0 {
		return nil
	}
	return []any{message{Role: turn.Role, Content: blocks}}
}

func appendPart(blocks []sdk.ContentBlockParamUnion, p model.Part) []sdk.ContentBlockParamUnion {
	switch p.Kind {
	case model.TextPart:
		return append(blocks, sdk.NewTextBlock(p.Text))
	case model.ImagePart:
		return append(blocks, imageBlock(*p.Image))
	case model.CallPart:
		return append(blocks, sdk.NewToolUseBlock(p.Call.ID, json.RawMessage(p.Call.Args), p.Call.Name))
	case model.ReasoningPart:
		var s seal
		_ = json.Unmarshal(p.Native, &s) // reasoning without a seal is left out
		if s.Redacted != "" {
			return append(blocks, sdk.NewRedactedThinkingBlock(s.Redacted))
		}
		if s.Signature != "" {
			return append(blocks, sdk.NewThinkingBlock(s.Signature, p.Text))
		}
	}
	return blocks
}

func imageBlock(image model.Image) sdk.ContentBlockParamUnion {
	return sdk.NewImageBlockBase64(image.MediaType, base64.StdEncoding.EncodeToString(image.Data))
}
