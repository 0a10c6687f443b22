package provider_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/provider"
)

func checkBody(t *testing.T, body string, present, absent []string) {
	t.Helper()
	if !json.Valid([]byte(body)) {
		t.Errorf("the request is not JSON:\n%s", body)
	}
	for _, text := range present {
		if !strings.Contains(body, text) {
			t.Errorf("the request lacks %s:\n%s", text, body)
		}
	}
	for _, text := range absent {
		if strings.Contains(body, text) {
			t.Errorf("the request has %s:\n%s", text, body)
		}
	}
}

func TestRequestQuirks(t *testing.T) {
	const marker = `"cache_control":{"type":"ephemeral"}`
	foreign := &model.Message{Role: model.Assistant, Model: "other/model", Parts: []model.Part{
		{Kind: model.CallPart, Call: &model.Call{ID: "a", Name: "shell", Args: "[1]"}, Native: json.RawMessage(`"theirs"`)},
	}}
	req := request(model.Say("hi"), foreign, result(model.Result{CallID: "a", Text: "done", Images: []model.Image{picture(t)}}))

	for id, tc := range map[string]struct {
		present, absent []string
		markers         int
		routingHeader   string
	}{
		"anthropic/claude-opus-5-5":  {present: []string{`"thinking":{"type":"adaptive"`}, markers: 3},
		"anthropic/claude-haiku-4-5": {absent: []string{"thinking"}, markers: 3},
		"openai/m":                   {present: []string{`"prompt_cache_key":"c1"`, `"strict":false`}},
		"compatible/m":               {present: []string{`"max_tokens":2000`, `"include_usage":true`, "image_url"}, absent: []string{"c1"}},
		"compatible/gpt-5.5":         {present: []string{`"max_completion_tokens":2000`}, absent: []string{"max_tokens"}},
		"deepseek/deepseek-v4-pro":   {present: []string{`"reasoning_content":" "`, "4x3 pixels"}, absent: []string{"image_url"}},
		"deepseek/deepseek-flash":    {present: []string{"image_url"}},
		"xai/m":                      {routingHeader: "c1"},
		"gemini/m":                   {present: []string{"skip_thought_signature_validator"}},
		"openrouter/anthropic/m":     {present: []string{`"session_id":"c1"`}, markers: 3},
		"openrouter/openai/m":        {present: []string{`"session_id":"c1"`}},
		"kimi/m":                     {present: []string{`"prompt_cache_key":"c1"`}},
		"glm/m":                      {present: []string{`"clear_thinking":false`}},
		"ollama/m":                   {absent: []string{"tool_choice"}},
	} {
		t.Run(id, func(t *testing.T) {
			client, last := replay(t, id, sayOK[endpoint(t, id, "http://127.0.0.1").Wire])
			mustCall(t, client, req)
			checkBody(t, last.body, append(tc.present, "malformed_arguments"), append(tc.absent, "theirs"))
			if n := strings.Count(last.body, marker); n != tc.markers {
				t.Errorf("%d cache markers, want %d", n, tc.markers)
			}
			if got := last.header.Get("x-grok-conv-id"); got != tc.routingHeader {
				t.Errorf("routing header %q, want %q", got, tc.routingHeader)
			}
		})
	}
}

func TestRefusedContentIsLeftOutFromThenOn(t *testing.T) {
	thought := &model.Message{Role: model.Assistant, Model: "anthropic/m", Parts: []model.Part{
		{Kind: model.ReasoningPart, Text: "Hm.", Native: json.RawMessage(`{"signature":"stale"}`)},
		{Kind: model.TextPart, Text: "Yes."},
	}}
	req := request(model.Say("hi", picture(t)), thought, model.Say("Go on."))
	for _, tc := range []struct {
		wire             model.Wire
		status           int
		refused, message string
		failures, posts  int // in two calls
	}{
		{model.Chat, 500, "image_url", "image input is not supported", 0, 3},
		{model.Messages, 400, "stale", "The block is bound to a different conversation", 0, 3},
		{model.Messages, 400, "hi", "The block is bound to a different conversation", 2, 3},
	} {
		posts, failures := 0, 0
		client := serve(t, modelOn[tc.wire], func(w http.ResponseWriter, r *http.Request) {
			posts++
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), tc.refused) {
				http.Error(w, `{"error":{"message":"`+tc.message+`"}}`, tc.status)
				return
			}
			_, _ = io.WriteString(w, sayOK[tc.wire])
		})
		for range 2 {
			if _, err := client.Call(t.Context(), req, nil); err != nil {
				failures++
			}
		}
		if posts != tc.posts || failures != tc.failures {
			t.Errorf("%+v: %d requests and %d failures", tc, posts, failures)
		}
	}
}

func TestTheVendorsOtherVariablesAreIgnored(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "leaked")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: leaked")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: leaked")
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, last := replay(t, modelOn[w], sayOK[w])
		mustCall(t, client, request(model.Say("hi")))
		var header strings.Builder
		_ = last.header.Write(&header)
		if strings.Contains(header.String(), "leaked") || strings.Count(header.String(), testKey) != 1 {
			t.Errorf("headers:\n%s", &header)
		}
	})
}

func TestMissingKey(t *testing.T) {
	noKeys := provider.Options{Getenv: func(string) string { return "" }}
	pool, _ := provider.NewPool(noKeys)
	_, err := pool.Open(endpoint(t, "openai/m", "http://127.0.0.1"))
	if got := failure(t, err); got.Fault != model.BadKey || !strings.Contains(got.Message, "OPENAI_API_KEY") {
		t.Errorf("got %#v", got)
	}

	url := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if values, ok := r.Header["Authorization"]; ok {
			t.Errorf("Authorization: %q without a key", values)
		}
		_, _ = io.WriteString(w, sayOK[model.Chat])
	})
	mustCall(t, openWith(t, endpoint(t, "compatible/m", url), noKeys), request(model.Say("hi")))
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	eachWire(t, func(t *testing.T, w model.Wire) {
		client := serve(t, modelOn[w], http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)
		_, err := client.Call(t.Context(), request(model.Say("hi")), nil)
		if got := failure(t, err); got.Fault != model.Rejected || !strings.Contains(got.Message, elsewhere) {
			t.Errorf("got %#v", got)
		}
	})
}

func TestConnectionIsReused(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		var peers sync.Map
		reused := false
		client := serve(t, modelOn[w], func(rw http.ResponseWriter, r *http.Request) {
			_, reused = peers.LoadOrStore(r.RemoteAddr, true)
			_, _ = io.Copy(io.Discard, r.Body)
			_, _ = io.WriteString(rw, sayOK[w])
			_ = http.NewResponseController(rw).Flush()
			_, _ = io.WriteString(rw, strings.Repeat(": more than the client has read\n", 500))
		})
		// A busy machine may lose a connection now and then, but not all of them.
		for i := 0; i < 20 && !reused; i++ {
			mustCall(t, client, request(model.Say("hi")))
		}
		if !reused {
			t.Error("every call made a new connection")
		}
	})
}
