package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/wire"
)

// responsesEvent is what matters of every kind of event.
type responsesEvent struct {
	Type     string          `json:"type"`
	Delta    string          `json:"delta"`
	Item     json.RawMessage `json:"item"`
	Error    json.RawMessage `json:"error"`
	Response response        `json:"response"`
}

type response struct {
	ID         string            `json:"id"`
	Status     string            `json:"status"`
	Output     []json.RawMessage `json:"output"`
	Error      json.RawMessage   `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage *struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached   int `json:"cached_tokens"`
			Written  int `json:"cache_write_tokens"`
			Lifetime struct {
				Long int `json:"ttl_12h_tokens"`
			} `json:"cache_write_tokens_details"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
	Diagnostics struct {
		Reason string `json:"reason"` // only of a miss
	} `json:"prompt_cache_diagnostics"`
}

// report takes what a response says of itself, which may come in several events.
func (r response) report(draft *wire.Draft) {
	draft.ID, draft.Diagnosis = cmp.Or(r.ID, draft.ID), cmp.Or(r.Diagnostics.Reason, draft.Diagnosis)
	if u := r.Usage; u != nil {
		d := u.Details
		draft.Report(model.Usage{Input: u.Input, Cached: d.Cached, Written: d.Written, WrittenLong: d.Lifetime.Long, Output: u.Output})
	}
}

type outputItem struct {
	Type string `json:"type"`
	label
	Status           string          `json:"status"`
	Content          []outputContent `json:"content"`
	Summary          []outputContent `json:"summary"`
	EncryptedContent string          `json:"encrypted_content"`
	CallID           string          `json:"call_id"`
	Name             string          `json:"name"`
	Arguments        string          `json:"arguments"`
}

type outputContent struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

// Read only shows the pieces. The reply is made of finished items, since only
// those carry their final encrypted content.
func (*responsesWire) Read(resp *http.Response, draft *wire.Draft) error {
	var items []json.RawMessage
	events := ssestream.NewDecoder(resp)
	for events.Next() {
		var e responsesEvent
		data := events.Event().Data
		if isDone(data) {
			break
		}
		if err := wire.Decode(data, &e); err != nil {
			return err
		}
		e.Response.report(draft)
		switch kind := cmp.Or(e.Type, events.Event().Type); {
		case kind == "error", wire.IsSet(e.Error):
			return wire.StreamError(data)
		case wire.IsSet(e.Response.Error):
			return wire.StreamError(e.Response.Error)
		case kind == "response.failed":
			return errors.New("the service failed without saying why")
		case kind == "response.output_item.done":
			items = append(items, e.Item)
		case kind == "response.completed", kind == "response.incomplete":
			return finishResponse(draft, e.Response, items, kind == "response.incomplete")
		default:
			notePiece(draft, kind, e.Delta)
		}
	}
	return cmp.Or(events.Err(), wire.ErrCut)
}

func (*responsesWire) ReadWarmUp(document []byte, draft *wire.Draft) error {
	var r response
	err := wire.Decode(document, &r)
	r.report(draft)
	return err
}

func notePiece(draft *wire.Draft, event, piece string) {
	switch event {
	case "response.output_text.delta", "response.refusal.delta":
		draft.Note(model.TextPart, piece)
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		draft.Note(model.ReasoningPart, piece)
	case "response.function_call_arguments.delta":
		draft.Note(model.CallPart, piece)
	}
}

func finishResponse(draft *wire.Draft, r response, items []json.RawMessage, incomplete bool) error {
	switch {
	case r.Incomplete.Reason == "content_filter":
		draft.Stop = model.Refused
	case incomplete, r.Status == "incomplete":
		draft.Stop = model.Truncated
	}
	if len(items) == 0 {
		items = r.Output
	}
	orphaned := false
	for _, raw := range items {
		var item outputItem
		if err := wire.Decode(raw, &item); err != nil {
			return err
		}
		// Reasoning that is not encrypted cannot be sent back, and the ids of the items
		// after it would make the service look for it.
		orphaned = orphaned || item.Type == "reasoning" && item.EncryptedContent == ""
		if orphaned {
			item.ID = ""
		}
		addItem(draft, item, raw)
	}
	return nil
}

func addItem(draft *wire.Draft, item outputItem, raw json.RawMessage) {
	switch item.Type {
	case "message":
		b := draft.Add(model.TextPart)
		b.Native = item.label
		for _, c := range item.Content {
			b.Text.WriteString(c.Text + c.Refusal)
			if c.Refusal != "" {
				draft.Stop = model.Refused
			}
		}
	case "function_call":
		b := draft.Add(model.CallPart)
		b.ID, b.Name, b.Native = item.CallID, item.Name, item.label
		b.Partial = item.Status != "" && item.Status != "completed"
		b.Text.WriteString(item.Arguments)
	case "reasoning":
		b := draft.Add(model.ReasoningPart)
		if item.EncryptedContent != "" {
			b.Native = raw
		}
		for i, c := range append(item.Summary, item.Content...) {
			if i > 0 {
				b.Text.WriteString("\n\n")
			}
			b.Text.WriteString(c.Text)
		}
	case "": // a damaged item, which could not be sent back
	default:
		draft.Add(model.NativePart).Native = raw
	}
}
