package anthropic

import (
	"encoding/json"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// message ends with its content, where markers go.
type message struct {
	Role    model.Role `json:"role"`
	Content []block    `json:"content"`
}

// block is any kind of content. Type says which fields are set.
type block struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	Source *imageSource `json:"source,omitempty"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string  `json:"tool_use_id,omitempty"`
	IsError   bool    `json:"is_error,omitempty"`
	Content   []block `json:"content,omitempty"`

	Thinking  *string `json:"thinking,omitempty"` // which is sent even if it is empty
	Signature string  `json:"signature,omitempty"`
	Data      string  `json:"data,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// seal is the Native data of a reasoning part. One of its fields is set.
type seal struct {
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
}

func (*messages) Items(turn wire.Turn) []any {
	var blocks, displaced []block
	for _, r := range turn.Results {
		result := block{Type: "tool_result", ToolUseID: r.CallID, IsError: r.Failed, Content: []block{{Type: "text", Text: r.Text}}}
		for _, image := range r.Images {
			if r.Failed { // a failed result may hold only text
				displaced = append(displaced, imageBlock(image))
			} else {
				result.Content = append(result.Content, imageBlock(image))
			}
		}
		blocks = append(blocks, result)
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

func appendPart(blocks []block, p model.Part) []block {
	switch p.Kind {
	case model.TextPart:
		return append(blocks, block{Type: "text", Text: p.Text})
	case model.ImagePart:
		return append(blocks, imageBlock(*p.Image))
	case model.CallPart:
		return append(blocks, block{Type: "tool_use", ID: p.Call.ID, Name: p.Call.Name, Input: json.RawMessage(p.Call.Args)})
	case model.ReasoningPart:
		var s seal
		_ = json.Unmarshal(p.Native, &s) // reasoning without a seal is left out
		if s.Redacted != "" {
			return append(blocks, block{Type: "redacted_thinking", Data: s.Redacted})
		}
		if s.Signature != "" {
			return append(blocks, block{Type: "thinking", Thinking: &p.Text, Signature: s.Signature})
		}
	}
	return blocks
}

func imageBlock(image model.Image) block {
	return block{Type: "image", Source: &imageSource{Type: "base64", MediaType: image.MediaType, Data: image.Data}}
}
