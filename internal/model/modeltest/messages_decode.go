package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// messagesWire is Anthropic's Messages API, as its newest models enforce it.
type messagesWire struct{}

type messagesRequest struct {
	Model    string                 `json:"model"`
	System   content[messagesBlock] `json:"system"`
	Tools    []messagesTool         `json:"tools"`
	Messages []messagesTurn         `json:"messages"`

	MaxTokens    *int          `json:"max_tokens"`
	Stream       bool          `json:"stream"`
	CacheControl *cacheControl `json:"cache_control"`

	Thinking     json.RawMessage `json:"thinking"`
	ToolChoice   json.RawMessage `json:"tool_choice"`
	OutputConfig json.RawMessage `json:"output_config"`

	Diagnostics *struct {
		PreviousMessageID string `json:"previous_message_id"`
	} `json:"diagnostics"`

	Metadata      ignored `json:"metadata"`
	ServiceTier   ignored `json:"service_tier"`
	StopSequences ignored `json:"stop_sequences"`
}

type messagesTool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"input_schema"`
	CacheControl *cacheControl   `json:"cache_control,omitempty"`

	Type                ignored `json:"type,omitempty"`
	Strict              ignored `json:"strict,omitempty"`
	EagerInputStreaming ignored `json:"eager_input_streaming,omitempty"`
}

type messagesTurn struct {
	Role    string                 `json:"role"`
	Content content[messagesBlock] `json:"content"`
}

type cacheControl struct {
	Type string `json:"type"`
	TTL  string `json:"ttl"`
}

// lifetime is zero for no marker.
func (c *cacheControl) lifetime() time.Duration {
	switch {
	case c == nil:
		return 0
	case c.TTL == "1h":
		return messagesLongLifetime
	}
	return messagesLifetime
}

func (c *cacheControl) UnmarshalJSON(data []byte) error {
	type plain cacheControl
	if err := decodeStrictly(data, (*plain)(c)); err != nil {
		return err
	}
	if c.Type != "ephemeral" || (c.TTL != "" && c.TTL != "5m" && c.TTL != "1h") {
		return errors.New("cache_control: type should be 'ephemeral', and ttl '5m' or '1h'")
	}
	return nil
}

func (messagesWire) decode(header http.Header, body []byte) (*Request, error) {
	if header.Get("Anthropic-Version") == "" {
		return nil, errors.New("anthropic-version: header is required")
	}
	var in messagesRequest
	if err := decodeStrictly(body, &in); err != nil {
		return nil, err
	}
	if err := in.checkSettings(); err != nil {
		return nil, err
	}
	req := newRequest(model.Messages, in.Model)
	req.MaxOutput, req.WarmUp = *in.MaxTokens, *in.MaxTokens == 0
	if in.Diagnostics != nil {
		req.diagnosable, req.comparedTo = true, strings.TrimPrefix(in.Diagnostics.PreviousMessageID, "msg_")
	}
	req.tuning = fmt.Sprintf("%s %s %s", in.Thinking, in.ToolChoice, in.OutputConfig)
	for _, tool := range in.Tools {
		marker := tool.CacheControl.lifetime()
		tool.CacheControl = nil
		spec := model.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema}
		if err := req.addTool(spec, tool); err != nil {
			return nil, err
		}
		req.lastBlock().marker = marker
	}
	for _, b := range in.System {
		if err := checkText(b.Text); err != nil {
			return nil, fmt.Errorf("system: %w", err)
		}
		req.addSystem(b.Text).marker = b.CacheControl.lifetime()
	}
	for i := range in.Messages {
		if err := in.addTurn(req, i); err != nil {
			return nil, fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	if err := checkPairs(req); err != nil {
		return nil, err
	}
	if req.Messages[len(req.Messages)-1].Role == model.Assistant {
		return nil, errors.New("this model does not support assistant message prefill: end with a user message")
	}
	return req, in.checkMarkers(req)
}

func (in *messagesRequest) checkSettings() error {
	switch {
	case in.Model == "":
		return errNoModel
	case in.MaxTokens == nil || *in.MaxTokens < 0:
		return errors.New("max_tokens: Field required, and at least 0")
	case *in.MaxTokens == 0:
		return in.checkWarmUp()
	case !in.Stream:
		return errNotStreaming
	}
	var thinking struct {
		Budget *int `json:"budget_tokens"`
	}
	if json.Unmarshal(in.Thinking, &thinking) == nil && thinking.Budget != nil {
		if *thinking.Budget < 1024 || *thinking.Budget >= *in.MaxTokens {
			return errors.New("thinking.budget_tokens: must be at least 1024 and less than max_tokens")
		}
	}
	return nil
}

// checkWarmUp refuses whatever presumes an output.
func (in *messagesRequest) checkWarmUp() error {
	var thinking, choice struct{ Type string }
	var output struct{ Format any }
	// A field that is absent stays empty.
	_, _, _ = json.Unmarshal(in.Thinking, &thinking), json.Unmarshal(in.ToolChoice, &choice), json.Unmarshal(in.OutputConfig, &output)
	switch {
	case in.Stream:
		return errors.New("max_tokens: must be at least 1 when streaming")
	case thinking.Type == "enabled":
		return errors.New("max_tokens: must be at least 1 when thinking is enabled")
	case choice.Type == "any" || choice.Type == "tool":
		return errors.New("max_tokens: must be at least 1 when tool_choice forces a tool")
	case output.Format != nil:
		return errors.New("max_tokens: must be at least 1 with output_config.format")
	}
	return nil
}

func (in *messagesRequest) addTurn(req *Request, i int) error {
	turn, role := in.Messages[i], model.User
	if len(turn.Content) == 0 {
		return errors.New("all messages must have non-empty content")
	}
	switch turn.Role {
	case "user":
	case "assistant":
		role = model.Assistant
		if strings.HasSuffix(turn.Content[len(turn.Content)-1].Type, "thinking") {
			return errors.New("the final block in an assistant message cannot be `thinking`")
		}
	case "system":
		last := i == len(in.Messages)-1
		if i == 0 || in.Messages[i-1].Role != "user" || (!last && in.Messages[i+1].Role != "assistant") {
			return errors.New("a system message must follow a user turn, and be last or precede an assistant turn")
		}
	default:
		return fmt.Errorf("unexpected role %q", turn.Role)
	}
	for j, b := range turn.Content {
		part, err := b.part(role, req.lastBlock().binding)
		if err != nil {
			return fmt.Errorf("content.%d: %w", j, err)
		}
		marker := b.CacheControl.lifetime()
		b.CacheControl = nil
		req.addPart(role, part, b).marker = marker
	}
	return nil
}

// checkMarkers also places the top-level marker, on the last block.
func (in *messagesRequest) checkMarkers(req *Request) error {
	var markers []time.Duration
	for _, b := range req.blocks {
		if b.marker > 0 {
			markers = append(markers, b.marker)
		}
	}
	if automatic := in.CacheControl.lifetime(); automatic > 0 && req.lastBlock().marker != automatic {
		req.lastBlock().marker = automatic
		markers = append(markers, automatic)
	}
	if len(markers) > 4 {
		//nolint:staticcheck // The service's wording, capital included.
		return fmt.Errorf("A maximum of 4 blocks with cache_control may be provided. Found %d", len(markers))
	}
	for i := 1; i < len(markers); i++ {
		if markers[i] > markers[i-1] {
			return errors.New("a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block")
		}
	}
	return nil
}
