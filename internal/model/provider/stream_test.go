package provider_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/model"
)

// TestDialects reads a stream, then checks what the next request sends back.
func TestDialects(t *testing.T) {
	for _, tc := range []struct {
		name, model, stream string
		calls               []string
		usage               model.Usage
		sentBack, withheld  []string
	}{
		{
			name: "signed, silent and redacted thinking", model: "anthropic/m",
			stream: `
				{"type":"message_start","message":{"usage":{"input_tokens":1,"cache_read_input_tokens":20,"cache_creation_input_tokens":7,"cache_creation":{"ephemeral_1h_input_tokens":4}}}}
				{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}
				{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}
				{"type":"content_block_stop","index":0}
				{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"secret"}}
				{"type":"content_block_stop","index":1}
				{"type":"novelty","delta":7}
				{"type":"content_block_start","index":2,"content_block":{"type":"text","text":"\n\n"}}
				{"type":"content_block_stop","index":2}
				{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"t1","name":"shell","input":{}}}
				{"type":"content_block_stop","index":3}
				{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":null,"output_tokens":5}}
				{"type":"message_stop"}`,
			calls:    []string{"shell{}"},
			usage:    model.Usage{Input: 28, Cached: 20, Written: 7, WrittenLong: 4, Output: 5},
			sentBack: []string{`[{"type":"thinking","thinking":"","signature":"sig"},{"type":"redacted_thinking","data":"secret"},{"type":"tool_use","id":"t1"`},
		},
		{
			name: "server compaction", model: "anthropic/m",
			stream: `
				{"type":"content_block_start","index":0,"content_block":{"type":"text","text":"hi"}}
				{"type":"message_delta","usage":{"input_tokens":2,"output_tokens":1,"iterations":[{"input_tokens":50,"output_tokens":9},{"input_tokens":2,"output_tokens":1}]}}
				{"type":"message_stop"}`,
			usage: model.Usage{Input: 52, Output: 10},
		},
		{
			name: "encrypted reasoning and phase", model: "openai/m",
			stream: `
				{"type":"response.output_item.added","item":{"type":"reasoning","id":"rs_1","encrypted_content":"early"}}
				{"type":"response.output_item.done","item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"final"}}
				{"type":"response.output_item.done","item":{"type":"message","id":"msg_1","phase":"commentary","content":[{"text":"hi"}]}}
				{"type":"response.completed","response":{"usage":{"input_tokens":30,"output_tokens":5,"input_tokens_details":{"cached_tokens":20,"cache_write_tokens":8}}}}`,
			usage:    model.Usage{Input: 30, Cached: 20, Written: 8, Output: 5},
			sentBack: []string{`"encrypted_content":"final"`, `"id":"msg_1","phase":"commentary"`, `"store":false`},
			withheld: []string{"early"},
		},
		{
			name: "reasoning that cannot be replayed", model: "openai/m",
			stream: `{"type":"response.completed","response":{"output":[{"type":"reasoning","id":"rs_1","summary":[{"text":"hm"}]},` +
				`{"type":"function_call","id":"fc_1","call_id":"c1","name":"shell","arguments":"{}"}]}}`,
			calls:    []string{"shell{}"},
			withheld: []string{"rs_1", "fc_1"},
		},
		{
			name: "DeepSeek", model: "deepseek/m",
			stream: `
				{"choices":[{"delta":{"reasoning_content":"Let me "}}]}
				{"choices":[{"delta":{"reasoning_content":"see.","tool_calls":[{"index":0,"id":"a","function":{"name":"shell","arguments":""}}]}}]}
				{"choices":[{"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":10,"completion_tokens":4,"prompt_cache_hit_tokens":8}}
				[DONE]`,
			calls:    []string{"shell{}"},
			usage:    model.Usage{Input: 10, Cached: 8, Output: 4},
			sentBack: []string{`"reasoning_content":"Let me see."`},
		},
		{
			name: "Gemini", model: "gemini/m",
			stream: `
				{"choices":[{"delta":{"tool_calls":[{"id":"","function":{"name":"a","arguments":"{}"},"extra_content":{"google":{"thought_signature":"sig"}}}]}}],"usage":{"prompt_tokens":10,"completion_tokens":1,"total_tokens":30}}
				{"choices":[{"delta":{"tool_calls":[{"id":"","function":{"name":"b","arguments":"{}"}}]},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":31}}`,
			calls:    []string{"a{}", "b{}"},
			usage:    model.Usage{Input: 10, Output: 21},
			sentBack: []string{`"extra_content":{"google":{"thought_signature":"sig"}}`},
			withheld: []string{"skip_thought"},
		},
		{
			name: "OpenRouter", model: "openrouter/m",
			stream: `
				{"choices":[{"delta":{"reasoning":"One ","reasoning_details":[{"type":"reasoning.text","text":"One ","index":0}]}}]}
				{"choices":[{"delta":{"reasoning":"two.","reasoning_details":[{"type":"reasoning.text","text":"two.","index":0}]}}]}
				{"choices":[{"delta":{"reasoning_details":[{"type":"reasoning.text","signature":"sig","index":0},{"type":"reasoning.encrypted","data":"x"}]}}]}
				{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}
				{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":4,"prompt_tokens_details":{"cache_write_tokens":9}}}
				[DONE]`,
			usage:    model.Usage{Input: 10, Written: 9, Output: 4},
			sentBack: []string{`[{"index":0,"signature":"sig","text":"One two.","type":"reasoning.text"},{"data":"x","type":"reasoning.encrypted"}]`},
		},
		{
			name: "Kimi", model: "kimi/m",
			stream: `
				{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"functions.shell:0","function":{"name":"shell","arguments":"{}"}}]}}]}
				{"choices":[{"finish_reason":"tool_calls","usage":{"prompt_tokens":10,"completion_tokens":4,"cached_tokens":6,"cache_write_tokens":3}}]}
				[DONE]`,
			calls:    []string{"shell{}"},
			usage:    model.Usage{Input: 10, Cached: 6, Written: 3, Output: 4},
			sentBack: []string{`"tool_call_id":"functions.shell:0"`, `"reasoning_content":" "`},
		},
		{
			name: "Qwen", model: "qwen/m",
			stream: `
				{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"shell","arguments":"{"}}]}}]}
				{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"","function":{"name":"shell","arguments":"}"}}]},"finish_reason":"tool_calls"}]}
				{"usage":{"prompt_tokens":10,"completion_tokens":4,"prompt_tokens_details":{"cache_creation_input_tokens":7}}}
				[DONE]`,
			calls: []string{"shell{}"},
			usage: model.Usage{Input: 10, Written: 7, Output: 4},
		},
		{
			name: "llama.cpp", model: "llamacpp/m",
			stream: `
				{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"shell","arguments":{"n":1}}}]},"finish_reason":"tool_calls"}]}
				{"usage":{"prompt_tokens":10,"completion_tokens":4},"timings":{"cache_n":9}}
				[DONE]`,
			calls: []string{`shell{"n":1}`},
			usage: model.Usage{Input: 10, Cached: 9, Output: 4},
		},
		{
			name: "one index for every call, and no usage", model: "ollama/m",
			stream: `
				{"choices":[{"delta":{"reasoning":"Hm","tool_calls":[{"index":0,"id":"a","function":{"name":"a","arguments":"{}"}}]}}]}
				{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"b","function":{"name":"b","arguments":"{}"}}]},"finish_reason":"stop"}]}
				[DONE]`,
			calls:    []string{"a{}", "b{}"},
			usage:    model.Usage{Output: 2},
			sentBack: []string{`"reasoning":"Hm"`},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			client, last := replay(t, tc.model, ": a comment\n\n"+strings.TrimSpace(events(tc.stream)))
			req := request(model.Say("hi"))
			reply := mustCall(t, client, req)
			var calls []string
			for _, call := range callsOf(reply) {
				calls = append(calls, call.Name+call.Args)
			}
			if diff := cmp.Diff(tc.calls, calls) + cmp.Diff(tc.usage, reply.Usage); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			answer(req, reply)
			mustCall(t, client, req)
			checkBody(t, last.body, tc.sentBack, tc.withheld)
		})
	}
}

func TestFailedStreams(t *testing.T) {
	const call = `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"shell","arguments":"{}"}}]}}]}` + "\n"
	for _, tc := range []struct {
		model, stream string
		want          model.Fault
	}{
		{"compatible/m", call, model.Transient},
		{"compatible/m", call + "[DONE]", model.Transient},
		{"compatible/m", call + `{"choices":[{"finish_reason":"tool_calls"}]}`, model.Transient},
		{"compatible/m", call + `{"choices":[{"delt` + "\n" + `{"choices":[{"finish_reason":"stop"}]}` + "\n[DONE]", model.Transient},
		{"deepseek/m", call + `{"choices":[{"finish_reason":"insufficient_system_resource"}]}` + "\n[DONE]", model.Transient},
		{"openrouter/m", call + `{"error":{"code":402,"message":"Add credits"}}` + "\n[DONE]", model.NoCredit},
		{"openrouter/m", `{"choices":[{"error":{"code":502,"message":"Upstream"}}]}`, model.Transient},
		{"xai/m", `{"error":"This model's maximum prompt length is 8"}`, model.Overflow},
		{"gemini/m", `[{"error":{"code":400,"message":"No"}}]`, model.Rejected},
		{"openai/m", `{"type":"error","code":"context_length_exceeded","message":"Long"}`, model.Overflow},
		{"openai/m", `{"type":"response.failed","response":{"error":{"code":"server_error","message":"Oops"}}}`, model.Transient},
		{"openai/m", `{"type":"response.failed","response":{"error":{"code":"invalid_prompt","message":"No"}}}`, model.Rejected},
		{"anthropic/m", `{"type":"error","error":{"type":"overloaded_error","message":"Busy"}}`, model.Transient},
		{"anthropic/m", `{"type":"error","error":{"type":"invalid_request_error","message":"No"}}`, model.Rejected},
	} {
		client, _ := replay(t, tc.model, events(tc.stream))
		reply, err := client.Call(t.Context(), request(model.Say("hi")), nil)
		if got := failure(t, err); got.Fault != tc.want || !got.Billable || reply.Message != nil {
			t.Errorf("%s\ngave %#v, want %s", tc.stream, got, tc.want)
		}
	}
}

func TestEveryCutOfAStreamFails(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		// Chat is whole once it has its usage, a little before [DONE].
		whole := strings.TrimSpace(strings.TrimSuffix(sayOK[w], events("[DONE]")))
		for n := 0; n < len(whole); n += 7 {
			client, _ := replay(t, modelOn[w], whole[:n])
			_, err := client.Call(t.Context(), request(model.Say("hi")), nil)
			if got := failure(t, err); got.Fault != model.Transient || !got.Billable {
				t.Fatalf("%q gave %#v", whole[:n], got)
			}
		}
	})
}

func TestCallIDsAreMadeUnique(t *testing.T) {
	client, _ := replay(t, "compatible/m", events(`
		{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"0","function":{"name":"a"}},{"index":1,"id":"0","function":{"name":"b"}}]}}]}
		{"choices":[{"delta":{"tool_calls":[{"index":2,"function":{"name":"c"}}]},"finish_reason":"tool_calls"}]}
		[DONE]`))
	req := request(model.Say("hi"))
	ids := map[string]bool{}
	for range 2 {
		reply := mustCall(t, client, req)
		for _, call := range callsOf(reply) {
			ids[call.ID] = true
		}
		answer(req, reply)
	}
	if len(ids) != 6 || ids[""] {
		t.Errorf("six calls have the ids %v", ids)
	}
}
