// Package hook speaks the convention for hooks that Claude Code and Codex share: JSON on
// standard input, and an answer by exit status or JSON. It reads and runs Dogged's own hooks.
package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/plainjson"
)

// Input is what a hook reads.
type Input struct {
	Session    string         `json:"session_id"`
	Dir        string         `json:"cwd"`
	On         event.Occasion `json:"hook_event_name"`
	Mode       string         `json:"permission_mode,omitempty"`
	Agent      string         `json:"agent_id,omitempty"` // of a sub-agent
	Transcript string         `json:"transcript_path,omitempty"`

	Tool     string    `json:"tool_name,omitempty"`
	Call     string    `json:"tool_use_id,omitempty"`
	Args     any       `json:"tool_input,omitempty"`
	Response *Response `json:"tool_response,omitempty"`

	Held      *bool   `json:"stop_hook_active,omitempty"`
	LastWords *string `json:"last_assistant_message,omitempty"`

	Goal *Goal `json:"goal,omitempty"`
}

// Line is the input as one line of JSON, in which grep finds a command as it was written.
func (in Input) Line() []byte {
	line, _ := plainjson.Line(in) // all of it is text, or came from JSON
	return line
}

// Response is a tool call's result.
type Response struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// Goal is how a goal ended.
type Goal struct {
	Objective string          `json:"objective"`
	State     event.GoalState `json:"state"`
	Reason    string          `json:"reason"`
	Summary   string          `json:"summary"`
	Rounds    int             `json:"rounds"`
}

// Output is what a hook may print.
type Output struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`        // for the model
	Message  string `json:"systemMessage,omitempty"` // for people

	Continue   *bool  `json:"continue,omitempty"`
	StopReason string `json:"stopReason,omitempty"`

	Specific struct {
		Permission string `json:"permissionDecision"`
		Reason     string `json:"permissionDecisionReason"`
		Context    string `json:"additionalContext"`
		NewInput   any    `json:"updatedInput"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Block is the decision that refuses a call or a stop.
const Block = "block"

// Arguments are a call's, for Input.Args. A file's path is given under Claude Code's name too.
func Arguments(args, dir string) any {
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(args))
	if decoder.UseNumber(); decoder.Decode(&fields) != nil || fields == nil {
		return map[string]any{}
	}
	if path, ok := fields["path"].(string); ok {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		fields["file_path"] = filepath.Clean(path)
	}
	return fields
}
