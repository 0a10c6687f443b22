package modeltest

import "github.com/dogged/dogged/internal/model"

func (messagesWire) begin(out *stream, a *answer) {
	out.event("message_start", object{"message": message(a)})
}

func (messagesWire) warmedUp(a *answer) object {
	m := message(a)
	m["stop_reason"] = "max_tokens"
	return m
}

func message(a *answer) object {
	u := a.usage
	return object{
		"diagnostics": messagesDiagnostics(a.diagnosis),
		"id":          "msg_" + a.id, "type": "message", "role": "assistant", "model": a.model,
		"content": []object{}, "stop_reason": nil, "stop_sequence": nil,
		"usage": object{
			"input_tokens":                u.Input - u.Cached - u.Written,
			"cache_read_input_tokens":     u.Cached,
			"cache_creation_input_tokens": u.Written,
			"cache_creation": object{
				"ephemeral_5m_input_tokens": u.Written - u.WrittenLong,
				"ephemeral_1h_input_tokens": u.WrittenLong,
			},
			"output_tokens": min(1, u.Output),
		},
	}
}

func (messagesWire) write(out *stream, a *answer, index int, whole bool) {
	p := a.parts[index]
	start, kind, field := object{"type": "text", "text": ""}, "text_delta", "text"
	switch p.kind {
	case model.ReasoningPart:
		start, kind, field = object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking"
	case model.CallPart:
		start = object{"type": "tool_use", "id": p.id, "name": p.name, "input": object{}}
		kind, field = "input_json_delta", "partial_json"
	}
	delta := func(kind, field, text string) {
		out.event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: text}})
	}

	out.event("content_block_start", object{"index": index, "content_block": start})
	if index == 0 {
		out.event("ping", object{})
	}
	for piece := range pieces(p.text) {
		delta(kind, field, piece)
	}
	if !whole {
		return
	}
	if p.kind == model.ReasoningPart {
		delta("signature_delta", "signature", signature(p.text, a.binding))
	}
	// A truncated call is closed too: only the stop reason gives it away.
	out.event("content_block_stop", object{"index": index})
}

func (messagesWire) end(out *stream, a *answer) {
	reason := "end_turn"
	switch {
	case a.ending == truncated:
		reason = "max_tokens"
	case a.ending == windowFull:
		reason = "model_context_window_exceeded"
	case a.ending == refused:
		reason = "refusal"
	case a.hasCalls():
		reason = "tool_use"
	}
	out.event("message_delta", object{
		"delta": object{"stop_reason": reason, "stop_sequence": nil},
		"usage": object{"output_tokens": a.usage.Output},
	})
	out.event("message_stop", object{})
}

func (messagesWire) fail(out *stream, _ *answer) {
	out.event("error", object{"error": object{"type": "overloaded_error", "message": "Overloaded"}})
}
