package openai

import (
	"encoding/json"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// responsesRequest is a request's fields apart from the history.
type responsesRequest struct {
	Model           string          `json:"model"`
	MaxOutputTokens int             `json:"max_output_tokens"`
	Stream          bool            `json:"stream"`
	Store           bool            `json:"store"`
	Include         []string        `json:"include"`
	PromptCacheKey  string          `json:"prompt_cache_key,omitempty"`
	Instructions    string          `json:"instructions,omitempty"`
	Tools           []responsesTool `json:"tools,omitempty"`
	CacheOptions    cacheOptions    `json:"prompt_cache_options,omitzero"`
}

type cacheOptions struct {
	TTL        string `json:"ttl,omitempty"`
	Prewarm    bool   `json:"prewarm,omitempty"`
	Comparison string `json:"comparison_response_id,omitempty"`
}

type responsesTool struct {
	Type string `json:"type"`
	function
	// Strict is sent as false: by default the service makes every argument required.
	Strict bool `json:"strict"`
}

// Body asks the service to store nothing, so reasoning travels encrypted.
func (w *responsesWire) Body(req *model.Request, history *wire.History) (wire.Body, error) {
	r := w.preamble(req)
	// A warm-up keeps its allowance, in case a gateway drops the option.
	r.MaxOutputTokens, r.Stream, r.CacheOptions.Prewarm = req.MaxOutput, !req.WarmUp, req.WarmUp
	if req.Long {
		r.CacheOptions.TTL = "12h"
	}
	if req.Diagnose {
		r.CacheOptions.Comparison = req.Previous.ID
	}
	return wire.NewBody(r, "input", history.JSON()...)
}

func (w *responsesWire) Preamble(req *model.Request) wire.Preamble {
	r := w.preamble(req)
	return wire.Preamble{Settings: []string{r.Model, r.PromptCacheKey}, Tools: r.Tools, System: r.Instructions}
}

// preamble fills in the fields that are the same in every request of a conversation.
func (w *responsesWire) preamble(req *model.Request) responsesRequest {
	r := responsesRequest{
		Model:          w.service.Name,
		Include:        []string{"reasoning.encrypted_content"},
		PromptCacheKey: wire.Portable(req.Conversation),
		Instructions:   req.System,
	}
	for _, t := range req.Tools {
		r.Tools = append(r.Tools, responsesTool{Type: "function", function: newFunction(t)})
	}
	return r
}

// label is the Native data of text and calls. Other parts keep their whole item.
type label struct {
	ID    string `json:"id,omitempty"`
	Phase string `json:"phase,omitempty"`
}

// inputItem is a message, a function call or a call's output.
type inputItem struct {
	Type string `json:"type"`
	label
	Role      model.Role `json:"role,omitempty"`
	Status    string     `json:"status,omitempty"`
	Content   any        `json:"content,omitempty"` // a string or []inputContent
	CallID    string     `json:"call_id,omitempty"`
	Name      string     `json:"name,omitempty"`
	Arguments string     `json:"arguments,omitempty"`
	Output    any        `json:"output,omitempty"` // a string or []inputContent
}

type inputContent struct {
	Type        string     `json:"type"`
	Text        string     `json:"text,omitempty"`
	Annotations []struct{} `json:"annotations,omitzero"`
	ImageURL    string     `json:"image_url,omitempty"`
	Detail      string     `json:"detail,omitempty"`
}

func (*responsesWire) Items(turn wire.Turn) []any {
	var items []any
	if turn.Role == model.Assistant {
		for _, p := range turn.Parts {
			items = append(items, assistantItem(p))
		}
		return items
	}
	for _, r := range turn.Results {
		item := inputItem{Type: "function_call_output", CallID: r.CallID, Output: r.Text}
		if len(r.Images) > 0 {
			item.Output = inputContents(model.Say(r.Text, r.Images...).Parts)
		}
		items = append(items, item)
	}
	if len(turn.Parts) > 0 {
		items = append(items, inputItem{Type: "message", Role: model.User, Content: inputContents(turn.Parts)})
	}
	return items
}

func assistantItem(p model.Part) any {
	if p.Kind != model.TextPart && p.Kind != model.CallPart {
		return p.Native
	}
	var l label
	_ = json.Unmarshal(p.Native, &l) // another model's parts have no label
	if p.Kind == model.CallPart {
		return inputItem{Type: "function_call", label: l, CallID: p.Call.ID, Name: p.Call.Name, Arguments: p.Call.Args}
	}
	item := inputItem{Type: "message", label: l, Role: model.Assistant, Content: p.Text}
	if l.ID != "" {
		item.Status = "completed"
		item.Content = []inputContent{{Type: "output_text", Text: p.Text, Annotations: []struct{}{}}}
	}
	return item
}

func inputContents(parts []model.Part) []inputContent {
	var contents []inputContent
	for _, p := range parts {
		if p.Kind == model.ImagePart {
			contents = append(contents, inputContent{Type: "input_image", ImageURL: dataURL(*p.Image), Detail: "auto"})
		} else {
			contents = append(contents, inputContent{Type: "input_text", Text: p.Text})
		}
	}
	return contents
}
