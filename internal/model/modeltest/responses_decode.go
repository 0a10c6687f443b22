package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// responsesWire is OpenAI's Responses API, with nothing stored between calls.
type responsesWire struct{ openAIFaults }

type responsesRequest struct {
	Model        string                 `json:"model"`
	Instructions string                 `json:"instructions"`
	Tools        []responsesTool        `json:"tools"`
	Input        content[responsesItem] `json:"input"`

	MaxOutputTokens *int `json:"max_output_tokens"`
	Stream          bool `json:"stream"`
	CacheOptions    struct {
		Mode                 string `json:"mode"`
		TTL                  string `json:"ttl"`
		Prewarm              bool   `json:"prewarm"`
		ComparisonResponseID string `json:"comparison_response_id"`
	} `json:"prompt_cache_options"`

	CacheKey    string          `json:"prompt_cache_key"`
	Reasoning   json.RawMessage `json:"reasoning"`
	Text        json.RawMessage `json:"text"`
	ServiceTier string          `json:"service_tier"`

	CacheRetention    ignored `json:"prompt_cache_retention"`
	Include           ignored `json:"include"`
	Metadata          ignored `json:"metadata"`
	ParallelToolCalls ignored `json:"parallel_tool_calls"`
	Store             ignored `json:"store"`
	StreamOptions     ignored `json:"stream_options"`
	ToolChoice        ignored `json:"tool_choice"`
	Truncation        ignored `json:"truncation"`
}

type responsesTool struct {
	Type string `json:"type"`
	function
}

// function describes a tool on both of OpenAI's wires.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict,omitempty"`
}

func (f function) spec() model.ToolSpec {
	return model.ToolSpec{Name: f.Name, Description: f.Description, Schema: f.Parameters}
}

// responsesItem is an input item of any type.
type responsesItem struct {
	Type   string  `json:"type,omitempty"`
	ID     string  `json:"id,omitempty"`
	Status ignored `json:"status,omitempty"`

	Role    string                 `json:"role,omitempty"`
	Phase   string                 `json:"phase,omitempty"`
	Content content[responsesPart] `json:"content,omitempty"`

	Summary          []responsesPart `json:"summary,omitempty"`
	EncryptedContent string          `json:"encrypted_content,omitempty"`

	CallID    string                 `json:"call_id,omitempty"`
	Name      string                 `json:"name,omitempty"`
	Arguments *string                `json:"arguments,omitempty"`
	Output    content[responsesPart] `json:"output,omitempty"`
}

func (responsesItem) FromText(text string) responsesItem {
	return responsesItem{Role: "user", Content: content[responsesPart]{{Text: text}}}
}

// responsesPart is a piece of content. It has no Type if it was a bare string.
type responsesPart struct {
	Type       string          `json:"type"`
	Text       string          `json:"text"`
	Refusal    string          `json:"refusal"`
	ImageURL   string          `json:"image_url"`
	Breakpoint json.RawMessage `json:"prompt_cache_breakpoint"`

	Annotations ignored `json:"annotations"`
	Detail      ignored `json:"detail"`
	Logprobs    ignored `json:"logprobs"`
}

func (responsesPart) FromText(text string) responsesPart { return responsesPart{Text: text} }

func (responsesWire) decode(_ http.Header, body []byte) (*Request, error) {
	var in responsesRequest
	if err := decodeStrictly(body, &in); err != nil {
		return nil, err
	}
	switch {
	case in.Model == "":
		return nil, errNoModel
	case !in.Stream && !in.CacheOptions.Prewarm:
		return nil, errNotStreaming
	case in.Stream && in.CacheOptions.Prewarm:
		return nil, errors.New("prewarm: the scripted model does not stream a warm-up")
	case !slices.Contains([]string{"", "30m", "12h"}, in.CacheOptions.TTL):
		return nil, errors.New("invalid value for 'prompt_cache_options.ttl': supported values are '30m' and '12h'")
	case in.MaxOutputTokens != nil && *in.MaxOutputTokens < 16:
		return nil, errors.New("invalid 'max_output_tokens': expected a value >= 16")
	}
	req := newRequest(model.Responses, in.Model)
	if in.MaxOutputTokens != nil {
		req.MaxOutput = *in.MaxOutputTokens
	}
	req.WarmUp = in.CacheOptions.Prewarm
	req.diagnosable, req.comparedTo = true, strings.TrimPrefix(in.CacheOptions.ComparisonResponseID, "resp_")
	req.tuning = fmt.Sprintf("%s %s %s %s", in.CacheKey, in.Reasoning, in.Text, in.ServiceTier)
	for _, tool := range in.Tools {
		if tool.Type != "function" {
			return nil, errors.New("tools: type should be 'function'")
		}
		if err := req.addTool(tool.spec(), tool); err != nil {
			return nil, err
		}
	}
	if in.Instructions != "" {
		req.addSystem(in.Instructions)
	}
	for i := range in.Input {
		if err := in.addItem(req, i); err != nil {
			return nil, fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	if in.CacheOptions.Mode != "explicit" {
		req.lastBlock().marker = in.lifetime()
	}
	return req, checkPairs(req)
}

func (in *responsesRequest) lifetime() time.Duration {
	if in.CacheOptions.TTL == "12h" {
		return responsesLongLifetime
	}
	return responsesLifetime
}

func (in *responsesRequest) addItem(req *Request, i int) error {
	item := in.Input[i]
	switch item.Type {
	case "", "message":
		return in.addMessage(req, item)
	case "reasoning":
		if err := item.checkReasoning(in.Input[i+1:]); err != nil {
			return err
		}
		var summary strings.Builder
		for _, p := range item.Summary {
			summary.WriteString(p.Text)
		}
		req.addPart(model.Assistant, model.Part{Kind: model.ReasoningPart, Text: summary.String()}, item.EncryptedContent)
		return nil
	case "function_call":
		if item.CallID == "" || item.Name == "" || item.Arguments == nil {
			return errors.New("missing required parameter: a function call has 'call_id', 'name' and 'arguments'")
		}
		call := &model.Call{ID: item.CallID, Name: item.Name, Args: *item.Arguments}
		req.addPart(model.Assistant, model.Part{Kind: model.CallPart, Call: call}, call)
		return nil
	case "function_call_output":
		return in.addOutput(req, item)
	case "item_reference":
		return errNotStored(item.ID)
	}
	return fmt.Errorf("invalid value for 'type': %q", item.Type)
}

func errNotStored(id string) error {
	return fmt.Errorf("item with id '%s' not found. Items are not persisted when `store` is set to false", id)
}

func (item responsesItem) checkReasoning(rest []responsesItem) error {
	switch {
	case item.EncryptedContent == "":
		return errNotStored(item.ID)
	case item.Summary == nil:
		return errors.New("missing required parameter: 'summary'")
	case item.EncryptedContent != seal(item.ID):
		return fmt.Errorf("the encrypted content for item %s could not be verified", item.ID)
	case len(rest) == 0 || (rest[0].Role != "assistant" && rest[0].Type != "function_call" && rest[0].Type != "reasoning"):
		return fmt.Errorf("item '%s' of type 'reasoning' was provided without its required following item", item.ID)
	}
	return nil
}

func (in *responsesRequest) addMessage(req *Request, item responsesItem) error {
	role, system := model.User, false
	switch item.Role {
	case "user":
	case "assistant":
		role = model.Assistant
	case "system", "developer":
		system = len(req.Messages) == 0
	default:
		return fmt.Errorf("invalid value for 'role': %q", item.Role)
	}
	if item.Content == nil {
		return errors.New("missing required parameter: 'content'")
	}
	for _, p := range item.Content {
		part, err := p.part(role)
		switch {
		case err != nil:
			return err
		case system:
			req.addSystem(part.Text)
		default:
			req.addPart(role, part, []string{item.Role, item.Phase, part.Text, p.ImageURL})
		}
		if p.Breakpoint != nil {
			req.lastBlock().marker = in.lifetime()
		}
	}
	return nil
}

func (in *responsesRequest) addOutput(req *Request, item responsesItem) error {
	if item.Output == nil {
		return errors.New("missing required parameter: 'output'")
	}
	result := &model.Result{CallID: item.CallID}
	source := []string{item.CallID}
	var marker time.Duration
	for _, p := range item.Output {
		part, err := p.part(model.User)
		if err != nil {
			return err
		}
		result.Text += part.Text
		if part.Image != nil {
			result.Images = append(result.Images, *part.Image)
		}
		if p.Breakpoint != nil {
			marker = in.lifetime()
		}
		source = append(source, part.Text+p.ImageURL)
	}
	req.addPart(model.User, model.Part{Kind: model.ResultPart, Result: result}, source).marker = marker
	return nil
}

func (p responsesPart) part(role model.Role) (model.Part, error) {
	assistant := role == model.Assistant
	switch {
	case p.Type == "", p.Type == "input_text" && !assistant, p.Type == "output_text" && assistant:
		return model.Part{Kind: model.TextPart, Text: p.Text}, nil
	case p.Type == "refusal" && assistant:
		return model.Part{Kind: model.TextPart, Text: p.Refusal}, nil
	case p.Type == "input_image" && !assistant:
		image, err := decodeImageURL(p.ImageURL)
		return model.Part{Kind: model.ImagePart, Image: &image}, err
	}
	return model.Part{}, fmt.Errorf("invalid value %q for content from the %s", p.Type, role)
}
