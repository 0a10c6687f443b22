package modeltest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// These tests write requests by hand, so that they lean on no client.

// wire holds the pieces from which a test builds one wire's requests.
type wire struct {
	name       model.Wire
	path       string
	envelope   string // takes the allowance, further fields and the messages
	call       string // takes an id
	result     string // takes an id
	callIDName string // the field that holds a call's id in a stream
}

var (
	messages = wire{
		model.Messages, "/v1/messages",
		`{"model":"m","stream":true,"max_tokens":%d,%s"messages":[%s]}`,
		`{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":"shell","input":{}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":"ok"}]}`,
		`"id":"toolu_`,
	}
	responses = wire{
		model.Responses, "/responses",
		`{"model":"m","stream":true,"max_output_tokens":%d,%s"input":[%s]}`,
		`{"type":"function_call","call_id":%q,"name":"shell","arguments":"{}"}`,
		`{"type":"function_call_output","call_id":%q,"output":"ok"}`,
		`"call_id":"call_`,
	}
	chat = wire{
		model.Chat, "/chat/completions",
		`{"model":"m","stream":true,"stream_options":{"include_usage":true},"max_tokens":%d,%s"messages":[%s]}`,
		`{"role":"assistant","tool_calls":[{"id":%q,"type":"function","function":{"name":"shell","arguments":"{}"}}]}`,
		`{"role":"tool","tool_call_id":%q,"content":"ok"}`,
		`"id":"call_`,
	}
)

func forEachWire(t *testing.T, test func(*testing.T, wire)) {
	for _, w := range []wire{messages, responses, chat} {
		t.Run(string(w.name), func(t *testing.T) { test(t, w) })
	}
}

func (w wire) body(items ...string) string { return w.with("", items...) }

// with builds a request with further fields, each followed by a comma.
func (w wire) with(fields string, items ...string) string {
	return fmt.Sprintf(w.envelope, allowance, fields, strings.Join(items, ","))
}

const allowance = 100

func (w wire) calls(id string) string   { return fmt.Sprintf(w.call, id) }
func (w wire) answers(id string) string { return fmt.Sprintf(w.result, id) }

func user(text string) string      { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }
func assistant(text string) string { return fmt.Sprintf(`{"role":"assistant","content":%q}`, text) }

func blocks(role string, content ...string) string {
	return fmt.Sprintf(`{"role":%q,"content":[%s]}`, role, strings.Join(content, ","))
}

func always(reply modeltest.Reply) modeltest.Script {
	return func(*modeltest.Request) modeltest.Reply { return reply }
}

var sayOK = always(modeltest.Say("ok"))

// listen starts a server whose problems the test looks at itself.
func listen(t *testing.T, script modeltest.Script) *modeltest.Server {
	t.Helper()
	s, err := modeltest.Listen(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

type answer struct {
	status  int
	header  http.Header
	body    string
	dropped bool
}

func (w wire) open(t *testing.T, s *modeltest.Server, body string) *http.Response {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL(w.name)+w.path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header = http.Header{"Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {"right"}, "Authorization": {"Bearer right"}}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

func (w wire) post(t *testing.T, s *modeltest.Server, body string) answer {
	t.Helper()
	resp := w.open(t, s, body)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return answer{resp.StatusCode, resp.Header, string(data), err != nil}
}

func (a answer) want(t *testing.T, status int, fragment string) {
	t.Helper()
	if a.status != status || !strings.Contains(a.body, fragment) {
		t.Errorf("got %d %s\nwant %d with %q", a.status, a.body, status, fragment)
	}
}

// last is the last string value in the answer that starts as prefix does, where
// prefix is a field's name and perhaps the value's first letters.
func (a answer) last(t *testing.T, prefix string) string {
	t.Helper()
	at := strings.LastIndex(a.body, prefix)
	if at < 0 {
		t.Fatalf("no %s in %s", prefix, a.body)
	}
	_, rest, _ := strings.Cut(a.body[at:], ":")
	var value string
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantProblem(t *testing.T, s *modeltest.Server, fragment string) {
	t.Helper()
	if got := s.Problems(); len(got) != 1 || !strings.Contains(got[0].Error(), fragment) {
		t.Errorf("problems = %v, want one with %q", got, fragment)
	}
}
