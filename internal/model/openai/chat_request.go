package openai

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
	"github.com/dogged/dogged/internal/plainjson"
)

// skipSignature is what Gemini accepts in place of a signature of its own.
const skipSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

// chatMessage has the fields of every dialect. Content comes last, where cache
// markers go.
type chatMessage struct {
	Role             string            `json:"role"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
	ReasoningContent string            `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	Content          any               `json:"content"` // nil, a string or []chatContent
}

type chatContent struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// ExtraContent, which holds Gemini's signature, is a call's Native data.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// chatReasoning is the Native data of a reasoning part: it goes back as it came.
type chatReasoning struct {
	Field   string            `json:"field,omitempty"`
	Details []reasoningDetail `json:"details,omitempty"`
}

func (w *chatWire) Body(req *model.Request, history *wire.History) (wire.Body, error) {
	array := history.JSON()
	if w.quirks.NeedsCacheMarker {
		array = history.MarkedJSON(false)
	}
	if strings.TrimSpace(req.System) != "" {
		system := chatMessage{Role: "system", Content: req.System}
		if w.quirks.NeedsCacheMarker {
			system.Content = []chatContent{{Type: "text", Text: req.System, CacheControl: wire.CacheControl(false)}}
		}
		first, err := plainjson.Marshal(system)
		if err != nil {
			return nil, err
		}
		if len(array[0]) > 0 {
			first = append(first, ',')
		}
		array = slices.Insert(array, 0, first)
	}
	return wire.NewBody(w.fields(req), "messages", array...)
}

func (w *chatWire) Preamble(req *model.Request) wire.Preamble {
	fields := w.fields(req)
	return wire.Preamble{Settings: []any{fields["model"], fields["thinking"]}, Tools: fields["tools"], System: req.System}
}

// fields gives a request's fields apart from the history.
func (w *chatWire) fields(req *model.Request) map[string]any {
	fields := map[string]any{
		"model":          w.service.Name,
		"stream":         true,
		"stream_options": map[string]bool{"include_usage": true},
	}
	// The older name is the default because servers ignore a name they do not know,
	// which would leave the output unbounded.
	if w.quirks.CompletionTokens {
		fields["max_completion_tokens"] = req.MaxOutput
	} else {
		fields["max_tokens"] = req.MaxOutput
	}
	if w.quirks.RoutingField != "" && req.Conversation != "" {
		fields[w.quirks.RoutingField] = wire.Portable(req.Conversation)
	}
	if w.quirks.KeepThinking {
		fields["thinking"] = map[string]any{"type": "enabled", "clear_thinking": false}
	}
	var tools []chatTool
	for _, t := range req.Tools {
		tools = append(tools, chatTool{Type: "function", Function: newFunction(t)})
	}
	if len(tools) > 0 {
		fields["tools"] = tools
	}
	return fields
}

func (w *chatWire) Items(turn wire.Turn) []any {
	if turn.Role == model.Assistant {
		return []any{w.assistantMessage(turn.Parts)}
	}
	var items []any
	var parts []model.Part
	for _, r := range turn.Results {
		items = append(items, chatMessage{Role: "tool", ToolCallID: r.CallID, Content: w.content(model.Say(r.Text).Parts)})
		if len(r.Images) > 0 { // a tool message holds only text
			parts = append(parts, model.Say("Images in the result of "+r.CallID+":", r.Images...).Parts...)
		}
	}
	if parts = append(parts, turn.Parts...); len(parts) > 0 {
		items = append(items, chatMessage{Role: "user", Content: w.content(parts)})
	}
	return items
}

// content gives a plain string where it can, since some servers take nothing else.
func (w *chatWire) content(parts []model.Part) any {
	hasImage := slices.ContainsFunc(parts, func(p model.Part) bool { return p.Kind == model.ImagePart })
	if !hasImage && !w.quirks.NeedsCacheMarker {
		return (&model.Message{Parts: parts}).Text()
	}
	contents := make([]chatContent, len(parts))
	for i, p := range parts {
		contents[i] = chatContent{Type: "text", Text: p.Text}
		if p.Kind == model.ImagePart {
			contents[i].Type, contents[i].ImageURL.URL = "image_url", dataURL(*p.Image)
		}
	}
	return contents
}

func (w *chatWire) assistantMessage(parts []model.Part) chatMessage {
	m := chatMessage{Role: "assistant"}
	if text := (&model.Message{Parts: parts}).Text(); text != "" {
		m.Content = text
	}
	for _, p := range parts {
		switch p.Kind {
		case model.ReasoningPart:
			m.addReasoning(p)
		case model.CallPart:
			call := chatCall{ID: p.Call.ID, Type: "function", ExtraContent: p.Native}
			call.Function.Name, call.Function.Arguments = p.Call.Name, p.Call.Args
			m.ToolCalls = append(m.ToolCalls, call)
		}
	}
	// Another model's turns lack what these services demand of their own.
	if w.quirks.NeedsReasoning && m.ReasoningContent == "" {
		m.ReasoningContent = " "
	}
	if w.quirks.NeedsSignature && len(m.ToolCalls) > 0 && len(m.ToolCalls[0].ExtraContent) == 0 {
		m.ToolCalls[0].ExtraContent = json.RawMessage(skipSignature)
	}
	return m
}

func (m *chatMessage) addReasoning(p model.Part) {
	var native chatReasoning
	_ = json.Unmarshal(p.Native, &native) // reasoning of unknown origin is left out
	switch {
	case len(native.Details) > 0:
		m.ReasoningDetails = append(m.ReasoningDetails, native.Details...)
	case native.Field == "reasoning_content":
		m.ReasoningContent += p.Text
	case native.Field == "reasoning":
		m.Reasoning += p.Text
	}
}
