package modeltest_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

func TestRejections(t *testing.T) {
	const (
		marked = `{"type":"text","text":"x","cache_control":{"type":"ephemeral"}}`
		hour   = `{"type":"text","text":"x","cache_control":{"type":"ephemeral","ttl":"1h"}}`
	)
	m, r, c, hi := messages, responses, chat, user("hi")
	result := func(fields string) string {
		return m.body(hi, m.calls("a"), blocks("user", `{"type":"tool_result","tool_use_id":"a",`+fields+`}`))
	}
	warmUp := func(fields string) string {
		return `{"model":"m","max_tokens":0,` + fields + `"messages":[` + hi + `]}`
	}
	tests := []struct {
		wire       wire
		want, body string
	}{
		{m, "ids were found without `tool_result` blocks immediately after", m.body(hi, m.calls("a"), hi)},
		{m, "ids were found without `tool_result` blocks immediately after", m.body(hi, m.calls("a"), hi, m.answers("a"))},
		{m, "ids were found without `tool_result` blocks immediately after", m.body(hi, m.calls("a"), m.calls("b"), m.answers("a"), m.calls("c"), m.answers("b"), m.answers("c"))},
		{m, "unexpected `tool_use_id` found", m.body(m.answers("a"))},
		{m, "each tool_use must have a single result", m.body(hi, m.calls("a"), m.answers("a"), m.answers("a"))},
		{m, "ids must be unique", m.body(hi, m.calls("a"), m.answers("a"), m.calls("a"), m.answers("a"))},
		{m, "should match pattern", m.body(hi, m.calls("a:1"), m.answers("a:1"))},
		{m, "valid dictionary", m.body(hi, blocks("assistant", `{"type":"tool_use","id":"a","name":"shell","input":"{"}`))},
		{m, "content cannot be empty if `is_error` is true", result(`"is_error":true`)},
		{m, "must be type `text`", result(`"is_error":true,"content":[{"type":"image"}]`)},
		{m, "may not be specified within `tool_result.content`", result(`"content":[` + marked + `]`)},
		{m, "text content blocks must be non-empty", m.body(blocks("user", `{"type":"text","text":""}`))},
		{m, "must contain non-whitespace text", m.body(user(" \n"))},
		{m, "must have non-empty content", m.body(blocks("user"))},
		{m, "final block in an assistant message cannot be", m.body(hi, blocks("assistant", `{"type":"thinking"}`), hi)},
		{m, "thinking.cache_control", m.body(hi, blocks("assistant", `{"type":"thinking","cache_control":{"type":"ephemeral"}}`, marked), hi)},
		{m, "does not support oneOf, allOf, or anyOf at the top level", m.with(`"tools":[{"name":"t","input_schema":{"anyOf":[]}}],`, hi)},
		{m, "should match pattern", m.with(`"tools":[{"name":"a.b","input_schema":{"type":"object"}}],`, hi)},
		{m, "A maximum of 4 blocks with cache_control", m.body(blocks("user", slices.Repeat([]string{marked}, 5)...))},
		{m, "A maximum of 4 blocks with cache_control", m.with(`"cache_control":{"type":"ephemeral"},`, blocks("user", marked, marked, marked, marked), hi)},
		{m, "must not come after a ttl='5m'", m.body(blocks("user", marked, hour))},
		{m, "Extra inputs are not permitted", m.with(`"temperature":1,`, hi)},
		{m, "Extra inputs are not permitted", m.body(blocks("user", `{"type":"text","text":"x","note":1}`))},
		{m, "budget_tokens", m.with(`"thinking":{"type":"enabled","budget_tokens":2000},`, hi)},
		{m, "at least 1 when streaming", warmUp(`"stream":true,`)},
		{m, "when thinking is enabled", warmUp(`"thinking":{"type":"enabled","budget_tokens":1024},`)},
		{m, "forces a tool", warmUp(`"tool_choice":{"type":"any"},`)},
		{m, "with output_config.format", warmUp(`"output_config":{"format":{}},`)},
		{m, "max_tokens: Field required", `{"model":"m","messages":[` + hi + `]}`},
		{m, "Extra inputs are not permitted", m.with(`"diagnostics":{"previous_id":null},`, hi)},
		{r, "supported values are '30m' and '12h'", r.with(`"prompt_cache_options":{"ttl":"1h"},`, hi)},
		{m, "prefill", m.body(hi, assistant("so"))},
		{m, "a system message must follow", m.body(blocks("system", marked), hi)},
		{m, "could not process image", m.body(blocks("user", `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}`))},
		{m, "not valid UTF-8", strings.Replace(m.body(hi), "hi", "\xff", 1)},
		{r, "No tool output found for function call", r.body(hi, r.calls("a"))},
		{r, "No tool call found", r.body(hi, r.answers("a"))},
		{r, "Items are not persisted when", r.body(hi, `{"type":"reasoning","id":"rs_1","summary":[]}`, assistant("x"))},
		{r, "could not be verified", r.body(hi, `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"provisional"}`, assistant("x"))},
		{r, "invalid value", r.body(hi, blocks("assistant", `{"type":"input_text","text":"x"}`))},
		{c, "must be followed by tool messages", c.body(hi, c.calls("a"), hi)},
		{c, "must be a response to a preceding message", c.body(hi, c.answers("a"))},
		{c, "got null", c.body(hi, `{"role":"assistant"}`, hi)},
		{c, "not allowed in a message with role 'tool'", c.body(hi, c.calls("a"), blocks("tool", `{"type":"image_url"}`))},
		{c, "include_usage", strings.Replace(c.body(hi), `"include_usage":true`, "", 1)},
	}
	for _, test := range tests {
		t.Run(string(test.wire.name)+"/"+test.want, func(t *testing.T) {
			s := listen(t, sayOK)
			test.wire.post(t, s, test.body).want(t, http.StatusBadRequest, test.want)
			wantProblem(t, s, test.want)
			if got := s.Billed(); got != (model.Usage{}) {
				t.Errorf("billed %+v for a rejected request", got)
			}
		})
	}
}

func TestSignatureBindsTheConversation(t *testing.T) {
	s := listen(t, always(modeltest.Say("so").Thinking("hm")))
	signature := messages.post(t, s, messages.body(user("hi"))).last(t, `"signature":`)
	replay := func(fields, question, thinking string) answer {
		block := fmt.Sprintf(`{"type":"thinking","thinking":%q,"signature":%q}`, thinking, signature)
		reply := blocks("assistant", block, `{"type":"text","text":"so"}`)
		return messages.post(t, s, messages.with(fields, user(question), reply, user("and?")))
	}
	replay("", "hi", "hm").want(t, http.StatusOK, "message_stop")
	replay("", "edited", "hm").want(t, http.StatusBadRequest, "bound to a different conversation")
	replay(`"system":"new",`, "hi", "hm").want(t, http.StatusBadRequest, "bound to a different conversation")
	replay("", "hi", "edited").want(t, http.StatusBadRequest, "invalid `signature`")
}

func TestReasoningMustComeBack(t *testing.T) {
	want := map[model.Wire]string{
		model.Messages:  "Expected `thinking`",
		model.Responses: "without its required 'reasoning' item",
		model.Chat:      "must be passed back",
	}
	forEachWire(t, func(t *testing.T, w wire) {
		s := listen(t, always(modeltest.Shell("ls").Thinking("hm")))
		id := w.post(t, s, w.body(user("hi"))).last(t, w.callIDName)
		w.post(t, s, w.body(user("hi"), w.calls(id), w.answers(id))).want(t, http.StatusBadRequest, want[w.name])
	})
}

func TestReasoningItemNeedsAFollower(t *testing.T) {
	s := listen(t, always(modeltest.Say("so").Thinking("hm")))
	a := responses.post(t, s, responses.body(user("hi")))
	item := fmt.Sprintf(`{"type":"reasoning","id":%q,"summary":[],"encrypted_content":%q}`,
		a.last(t, `"id":"rs_`), a.last(t, `"encrypted_content":`))
	responses.post(t, s, responses.body(user("hi"), item, assistant("so"), user("and?"))).want(t, http.StatusOK, "response.completed")
	responses.post(t, s, responses.body(user("hi"), item, user("and?"))).want(t, http.StatusBadRequest, "without its required following item")
}

func TestKeyAndWindowRefuseWithoutBlame(t *testing.T) {
	forEachWire(t, func(t *testing.T, w wire) {
		w.post(t, modeltest.Start(t, sayOK, modeltest.Key("right")), w.body(user("hi"))).want(t, http.StatusOK, "ok")
		w.post(t, modeltest.Start(t, sayOK, modeltest.Key("other")), w.body(user("hi"))).want(t, http.StatusUnauthorized, "key")

		s := modeltest.Start(t, sayOK, modeltest.Window(10), modeltest.BytesPerToken(1))
		w.post(t, s, w.body(user("twelve bytes"))).want(t, http.StatusBadRequest, "12 tokens")
	})
}
