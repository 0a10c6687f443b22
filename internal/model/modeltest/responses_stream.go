package modeltest

import (
	"maps"

	"github.com/dogged/dogged/internal/model"
)

// numbered writes an event with its place in the stream.
func numbered(out *stream, name string, data object) {
	data["sequence_number"] = out.sent
	out.event(name, data)
}

func response(a *answer, status string) object {
	return object{"id": "resp_" + a.id, "object": "response", "model": a.model, "status": status, "output": []object{}}
}

// outputItem is a part as it is announced, or as it is when done.
func outputItem(a *answer, index int, done bool) object {
	p := a.parts[index]
	status, text := "in_progress", ""
	if done {
		status, text = "completed", p.text
		if a.stoppedShort() && index == len(a.parts)-1 {
			status = "incomplete"
		}
	}
	switch p.kind {
	case model.CallPart:
		return object{"type": "function_call", "id": "fc_" + p.id, "status": status, "call_id": p.id, "name": p.name, "arguments": text}
	case model.ReasoningPart:
		id := "rs_" + p.id
		item := object{"type": "reasoning", "id": id, "summary": []object{}, "encrypted_content": "provisional"}
		if done {
			item["summary"], item["encrypted_content"] = []object{{"type": "summary_text", "text": text}}, seal(id)
		}
		return item
	}
	item := object{"type": "message", "id": "msg_" + p.id, "status": status, "role": "assistant", "content": []object{}}
	item["phase"] = "final_answer"
	if a.hasCalls() {
		item["phase"] = "commentary"
	}
	if done {
		item["content"] = []object{{"type": "output_text", "text": text, "annotations": []object{}}}
	}
	return item
}

func (responsesWire) begin(out *stream, a *answer) {
	numbered(out, "response.created", object{"response": response(a, "in_progress")})
}

func (responsesWire) write(out *stream, a *answer, index int, whole bool) {
	p, item := a.parts[index], outputItem(a, index, false)
	numbered(out, "response.output_item.added", object{"output_index": index, "item": item})

	place := object{"output_index": index, "item_id": item["id"]}
	event := func(name, field string, value any) {
		data := maps.Clone(place)
		data[field] = value
		numbered(out, name, data)
	}
	name, field := "response.function_call_arguments", "arguments"
	switch p.kind {
	case model.ReasoningPart:
		name, field, place["summary_index"] = "response.reasoning_summary_text", "text", 0
		event("response.reasoning_summary_part.added", "part", object{"type": "summary_text", "text": ""})
	case model.TextPart:
		name, field, place["content_index"] = "response.output_text", "text", 0
		event("response.content_part.added", "part", object{"type": "output_text", "text": "", "annotations": []object{}})
	}
	for piece := range pieces(p.text) {
		event(name+".delta", "delta", piece)
	}
	if whole {
		event(name+".done", field, p.text)
		numbered(out, "response.output_item.done", object{"output_index": index, "item": outputItem(a, index, true)})
	}
}

func (responsesWire) end(out *stream, a *answer) {
	status, details := "completed", object(nil)
	switch {
	case a.stoppedShort():
		status, details = "incomplete", object{"reason": "max_output_tokens"}
	case a.ending == refused:
		status, details = "incomplete", object{"reason": "content_filter"}
	}
	output := make([]object, len(a.parts))
	for i := range output {
		output[i] = outputItem(a, i, true)
	}
	r := billedResponse(a, status)
	r["output"], r["incomplete_details"] = output, details
	numbered(out, "response."+status, object{"response": r})
}

func (responsesWire) warmedUp(a *answer) object { return billedResponse(a, "completed") }

func billedResponse(a *answer, status string) object {
	r, u := response(a, status), a.usage
	r["prompt_cache_diagnostics"] = responsesDiagnostics(a.diagnosis)
	r["usage"] = object{
		"input_tokens": u.Input,
		"input_tokens_details": object{
			"cached_tokens": u.Cached, "cache_write_tokens": u.Written,
			"cache_write_tokens_details": object{"ttl_30m_tokens": u.Written - u.WrittenLong, "ttl_12h_tokens": u.WrittenLong},
		},
		"output_tokens": u.Output,
		"total_tokens":  u.Total(),
	}
	return r
}

func (responsesWire) fail(out *stream, a *answer) {
	r := response(a, "failed")
	r["error"] = object{"code": "server_error", "message": "The server had an error while processing your request."}
	numbered(out, "response.failed", object{"response": r})
}
