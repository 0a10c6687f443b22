package modeltest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/dogged/dogged/internal/model"
)

// chatWire is Chat Completions, with reasoning as DeepSeek and Kimi carry it.
type chatWire struct{ openAIFaults }

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
	Tools    []struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	} `json:"tools"`

	MaxTokens           int  `json:"max_tokens"`
	MaxCompletionTokens int  `json:"max_completion_tokens"`
	Stream              bool `json:"stream"`
	StreamOptions       struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	CacheKey        string `json:"prompt_cache_key"`
	ReasoningEffort string `json:"reasoning_effort"`

	CacheControl      ignored `json:"cache_control"`
	CacheOptions      ignored `json:"prompt_cache_options"`
	ParallelToolCalls ignored `json:"parallel_tool_calls"`
	SessionID         ignored `json:"session_id"`
	Store             ignored `json:"store"`
	Temperature       ignored `json:"temperature"`
	Thinking          ignored `json:"thinking"`
	ToolChoice        ignored `json:"tool_choice"`
}

type chatMessage struct {
	Role             string            `json:"role"`
	Content          content[chatPart] `json:"content"`
	ReasoningContent string            `json:"reasoning_content"`
	ToolCallID       string            `json:"tool_call_id"`
	ToolCalls        []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`

	Name    ignored `json:"name"`
	Refusal ignored `json:"refusal"`
}

type chatPart struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	ImageURL struct {
		URL    string  `json:"url"`
		Detail ignored `json:"detail"`
	} `json:"image_url"`
	CacheControl ignored `json:"cache_control"`
}

func (chatPart) FromText(text string) chatPart { return chatPart{Type: "text", Text: text} }

func (chatWire) decode(_ http.Header, body []byte) (*Request, error) {
	var in chatRequest
	if err := decodeStrictly(body, &in); err != nil {
		return nil, err
	}
	switch {
	case in.Model == "":
		return nil, errNoModel
	case !in.Stream:
		return nil, errNotStreaming
	case !in.StreamOptions.IncludeUsage:
		// A real service would answer, but leave the caller to guess the bill.
		return nil, errors.New("stream_options.include_usage: set it, or the stream reports no usage")
	case in.Tools != nil && len(in.Tools) == 0:
		return nil, errors.New("invalid 'tools': empty array")
	}
	req := newRequest(model.Chat, in.Model)
	req.MaxOutput = cmp.Or(in.MaxCompletionTokens, in.MaxTokens)
	req.tuning = in.CacheKey + " " + in.ReasoningEffort
	for _, tool := range in.Tools {
		if tool.Type != "function" {
			return nil, errors.New("tools: type should be 'function'")
		}
		if err := req.addTool(tool.Function.spec(), tool); err != nil {
			return nil, err
		}
	}
	for i, m := range in.Messages {
		if err := m.addTo(req); err != nil {
			return nil, fmt.Errorf("messages[%d]: %w", i, err)
		}
	}
	req.lastBlock().marker = chatLifetime
	return req, checkPairs(req)
}

func (m chatMessage) addTo(req *Request) error {
	if m.Content == nil && len(m.ToolCalls) == 0 {
		return errors.New("invalid value for 'content': expected a string, got null")
	}
	for _, p := range m.Content {
		if p.Type != "text" && (p.Type != "image_url" || m.Role != "user") {
			return fmt.Errorf("content of type %q is not allowed in a message with role '%s'", p.Type, m.Role)
		}
	}
	switch m.Role {
	case "system", "developer":
		if len(req.Messages) > 0 {
			return m.addContent(req, model.User)
		}
		req.addSystem(m.text())
	case "user":
		return m.addContent(req, model.User)
	case "assistant":
		return m.addReply(req)
	case "tool":
		result := &model.Result{CallID: m.ToolCallID, Text: m.text()}
		req.addPart(model.User, model.Part{Kind: model.ResultPart, Result: result}, result)
	default:
		return fmt.Errorf("invalid value for 'role': %q", m.Role)
	}
	return nil
}

func (m chatMessage) text() string {
	var text []byte
	for _, p := range m.Content {
		text = append(text, p.Text...)
	}
	return string(text)
}

func (m chatMessage) addContent(req *Request, role model.Role) error {
	for _, p := range m.Content {
		part := model.Part{Kind: model.TextPart, Text: p.Text}
		if p.Type == "image_url" {
			image, err := decodeImageURL(p.ImageURL.URL)
			if err != nil {
				return err
			}
			part = model.Part{Kind: model.ImagePart, Image: &image}
		}
		req.addPart(role, part, []string{m.Role, p.Text, p.ImageURL.URL})
	}
	return nil
}

func (m chatMessage) addReply(req *Request) error {
	if m.ToolCalls != nil && len(m.ToolCalls) == 0 {
		return errors.New("invalid 'tool_calls': empty array")
	}
	if m.ReasoningContent != "" {
		part := model.Part{Kind: model.ReasoningPart, Text: m.ReasoningContent}
		req.addPart(model.Assistant, part, part)
	}
	if err := m.addContent(req, model.Assistant); err != nil {
		return err
	}
	for _, c := range m.ToolCalls {
		if c.ID == "" || c.Type != "function" || c.Function.Name == "" {
			return errors.New("missing required parameter: a tool call has 'id', 'type' and 'function.name'")
		}
		call := &model.Call{ID: c.ID, Name: c.Function.Name, Args: c.Function.Arguments}
		req.addPart(model.Assistant, model.Part{Kind: model.CallPart, Call: call}, call)
	}
	return nil
}
