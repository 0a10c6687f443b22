package modeltest

import "github.com/dogged/dogged/internal/model"

func chunk(a *answer, choices ...object) object {
	return object{
		"id": "chatcmpl-" + a.id, "object": "chat.completion.chunk", "model": a.model,
		"choices": append([]object{}, choices...),
	}
}

func chatDelta(out *stream, a *answer, delta object) {
	out.data(chunk(a, object{"index": 0, "delta": delta, "finish_reason": nil}))
}

func (chatWire) begin(out *stream, a *answer) {
	chatDelta(out, a, object{"role": "assistant", "content": ""})
}

func (chatWire) write(out *stream, a *answer, index int, _ bool) {
	p := a.parts[index]
	if p.kind != model.CallPart {
		field := "content"
		if p.kind == model.ReasoningPart {
			field = "reasoning_content"
		}
		for piece := range pieces(p.text) {
			chatDelta(out, a, object{field: piece})
		}
		return
	}
	nth := 0
	for _, earlier := range a.parts[:index] {
		if earlier.kind == model.CallPart {
			nth++
		}
	}
	fragment := func(call object) {
		call["index"] = nth
		chatDelta(out, a, object{"tool_calls": []object{call}})
	}
	fragment(object{"id": p.id, "type": "function", "function": object{"name": p.name, "arguments": ""}})
	for piece := range pieces(p.text) {
		fragment(object{"function": object{"arguments": piece}})
	}
}

func (chatWire) end(out *stream, a *answer) {
	reason := "stop"
	switch {
	case a.stoppedShort():
		reason = "length"
	case a.ending == refused:
		reason = "content_filter"
	case a.hasCalls():
		reason = "tool_calls"
	}
	out.data(chunk(a, object{"index": 0, "delta": object{}, "finish_reason": reason}))
	last := chunk(a)
	last["usage"] = object{
		"prompt_tokens":         a.usage.Input,
		"prompt_tokens_details": object{"cached_tokens": a.usage.Cached},
		"completion_tokens":     a.usage.Output,
		"total_tokens":          a.usage.Total(),
	}
	out.data(last)
	out.line("data: [DONE]")
}

func (chatWire) fail(out *stream, _ *answer) {
	out.data(object{"error": object{"type": "server_error", "code": nil, "message": "The server had an error while processing your request."}})
	out.line("data: [DONE]")
}
