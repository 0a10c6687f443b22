package provider_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/provider"
)

const testKey = "test-key-1234"

// modelOn names a model for each wire.
var modelOn = map[model.Wire]string{
	model.Messages:  "anthropic/m",
	model.Responses: "openai/m",
	model.Chat:      "compatible/m",
}

var tools = []model.ToolSpec{{
	Name: "shell", Description: "Runs a command.",
	Schema: json.RawMessage(`{"type":"object","properties":{"command":{"type":"string"}}}`),
}}

func eachWire(t *testing.T, test func(*testing.T, model.Wire)) {
	for w := range modelOn {
		t.Run(string(w), func(t *testing.T) { test(t, w) })
	}
}

func testEnv(name string) string {
	if strings.HasSuffix(name, "_API_KEY") {
		return testKey
	}
	return ""
}

func open(t testing.TB, e model.Endpoint) model.Client {
	t.Helper()
	return openWith(t, e, provider.Options{Getenv: testEnv})
}

func openWith(t testing.TB, e model.Endpoint, o provider.Options) model.Client {
	t.Helper()
	pool, err := provider.NewPool(o)
	if err != nil {
		t.Fatal(err)
	}
	client, err := pool.Open(e)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func endpoint(t testing.TB, id, url string) model.Endpoint {
	t.Helper()
	e, err := catalog.Resolve(catalog.Choice{Model: id, BaseURL: url})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// serve returns a client for the model, whose requests go to the handler.
func serve(t testing.TB, id string, handler http.HandlerFunc) model.Client {
	t.Helper()
	return open(t, endpoint(t, id, listen(t, handler)))
}

func listen(t testing.TB, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// sent is the last request that a server saw.
type sent struct {
	header http.Header
	body   string
}

// replay returns a client for the model that gets the same stream for every call.
func replay(t testing.TB, id, stream string) (model.Client, *sent) {
	t.Helper()
	last := new(sent)
	return serve(t, id, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		*last = sent{r.Header, string(body)}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, stream)
	}), last
}

// events makes a stream of one event for each line.
func events(lines string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		b.WriteString("data: " + strings.TrimSpace(line) + "\n\n")
	}
	return b.String()
}

// sayOK is the shortest whole reply on each wire.
var sayOK = map[model.Wire]string{
	model.Messages: events(`
		{"type":"message_start","message":{"usage":{"input_tokens":9,"output_tokens":1}}}
		{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}
		{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"ok"}}
		{"type":"content_block_stop","index":0}
		{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":2}}
		{"type":"message_stop"}`),
	model.Responses: events(`
		{"type":"response.output_text.delta","delta":"ok"}
		{"type":"response.output_item.done","item":{"type":"message","id":"msg_1","content":[{"type":"output_text","text":"ok"}]}}
		{"type":"response.completed","response":{"usage":{"input_tokens":9,"output_tokens":2}}}`),
	model.Chat: events(`
		{"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}]}
		{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2}}
		[DONE]`),
}

func request(messages ...*model.Message) *model.Request {
	return &model.Request{Conversation: "c1", System: "Be brief.", Tools: tools, Messages: messages, MaxOutput: 2000}
}

func mustCall(t testing.TB, c model.Client, req *model.Request) model.Reply {
	t.Helper()
	reply, err := c.Call(t.Context(), req, nil)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func failure(t *testing.T, err error) *model.Error {
	t.Helper()
	e, ok := errors.AsType[*model.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *model.Error", err)
	}
	return e
}

func callsOf(reply model.Reply) []model.Call {
	if reply.Message == nil {
		return nil
	}
	return reply.Message.Calls()
}

func result(r model.Result) *model.Message {
	return &model.Message{Role: model.User, Parts: []model.Part{{Kind: model.ResultPart, Result: &r}}}
}

// answer appends a reply to the request, and a message for each of its calls.
func answer(req *model.Request, reply model.Reply) {
	req.Messages = append(req.Messages, reply.Message)
	for _, call := range reply.Message.Calls() {
		req.Messages = append(req.Messages, result(model.Result{CallID: call.ID, Text: "done"}))
	}
}
