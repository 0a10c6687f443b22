package provider_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

func scripted(t *testing.T, opts ...modeltest.Option) *modeltest.Server {
	anyOrder := modeltest.AllowRestart(func(*modeltest.Request) bool { return true })
	return modeltest.Start(t, func(*modeltest.Request) modeltest.Reply { return modeltest.Say("ok") }, append(opts, anyOrder)...)
}

func longRequest() *model.Request {
	req := request(model.Say(strings.Repeat("word ", 2000)))
	req.Diagnose = true
	return req
}

func TestANewClientFindsTheFirstDifference(t *testing.T) {
	changes := []struct {
		change   func(*model.Request, *model.Endpoint)
		want     model.Section
		messages string // Anthropic's diagnosis
		openAI   string
	}{
		{func(*model.Request, *model.Endpoint) {}, "", "", ""},
		{func(r *model.Request, _ *model.Endpoint) { r.Long, r.MaxOutput = true, 3000 }, "", "", ""},
		{func(r *model.Request, e *model.Endpoint) { e.Name, r.Tools = "other", nil }, model.SettingsSection, "model_changed", "model_changed"},
		{func(r *model.Request, _ *model.Endpoint) { r.Tools, r.System = nil, "new" }, model.ToolsSection, "tools_changed", "tools_changed"},
		{func(r *model.Request, _ *model.Endpoint) { r.System = "new" }, model.SystemSection, "system_changed", "input_changed"},
		{func(r *model.Request, _ *model.Endpoint) { r.Messages[0] = model.Say(strings.Repeat("ward ", 2000)) }, model.HistorySection, "messages_changed", "input_changed"},
		{func(r *model.Request, _ *model.Endpoint) { r.Messages = []*model.Message{model.Say("hi")} }, model.HistorySection, "messages_changed", "input_changed"},
	}
	eachWire(t, func(t *testing.T, w model.Wire) {
		server := scripted(t)
		for i, c := range changes {
			req, e := longRequest(), server.Endpoint(w)
			first := mustCall(t, open(t, e), req)
			req.Messages, req.Previous = append(req.Messages, first.Message, model.Say("and?")), first.Receipt
			c.change(req, &e)
			diagnosis := map[model.Wire]string{model.Messages: c.messages, model.Responses: c.openAI}[w]
			if got := mustCall(t, open(t, e), req); got.Differs != c.want || got.Diagnosis != diagnosis {
				t.Errorf("change %d: got %q and %q, want %q and %q", i, got.Differs, got.Diagnosis, c.want, diagnosis)
			}
		}
	})
}

func TestAnOptionThatAGatewayRefusesIsDropped(t *testing.T) {
	tests := []struct {
		wire     model.Wire
		unknown  string
		lifetime time.Duration
	}{
		{model.Messages, "diagnostics", time.Hour},
		{model.Messages, "ttl", 5 * time.Minute},
		{model.Responses, "comparison_response_id", 12 * time.Hour},
		{model.Responses, "prompt_cache_options", 30 * time.Minute},
	}
	for _, test := range tests {
		t.Run(test.unknown, func(t *testing.T) {
			server, req := scripted(t, modeltest.Gateway(test.unknown)), longRequest()
			req.Long, req.Previous.ID = true, "earlier"
			reply := mustCall(t, open(t, server.Endpoint(test.wire)), req)
			got := server.Requests()[0]
			if got.Lifetime != test.lifetime || reply.Receipt.Shortened != (test.lifetime < time.Hour) || reply.Usage.WrittenLong != got.Usage.WrittenLong {
				t.Errorf("asked for %v and used %+v; the reply is %+v", got.Lifetime, got.Usage, reply)
			}
		})
	}
}

func TestAWarmUpNeverBecomesACall(t *testing.T) {
	for _, w := range []model.Wire{model.Responses, model.Chat} {
		server, req := scripted(t, modeltest.Gateway("prompt_cache_options")), longRequest()
		req.WarmUp = true
		_, err := open(t, server.Endpoint(w)).Call(t.Context(), req, nil)
		if e := failure(t, err); e.Fault != model.Rejected || e.Billable || len(server.Requests()) > 0 {
			t.Errorf("%s: got %+v, after %d requests", w, e, len(server.Requests()))
		}
	}
}

func TestAWarmUpThatFailsSaysWhetherItMayBeBilled(t *testing.T) {
	for _, w := range []model.Wire{model.Messages, model.Responses} {
		for billable, reply := range map[bool]modeltest.Reply{false: modeltest.Overloaded(), true: modeltest.StreamError()} {
			server, req := scripted(t, modeltest.WarmUps(func(*modeltest.Request) modeltest.Reply { return reply })), longRequest()
			req.WarmUp = true
			_, err := open(t, server.Endpoint(w)).Call(t.Context(), req, nil)
			if e := failure(t, err); e.Fault != model.Transient || e.Billable != billable {
				t.Errorf("%s: got %+v", w, e)
			}
		}
	}
}

func TestALongWriteIsPricedSoIfTheServiceDoesNotSay(t *testing.T) {
	client, _ := replay(t, "openai/gpt-6.1-sol", events(`
		{"type":"response.completed","response":{"usage":{"input_tokens":9,"input_tokens_details":{"cache_write_tokens":9}}}}`))
	req := request(model.Say("hi"))
	req.Long = true
	if got := mustCall(t, client, req).Usage; got.WrittenLong != 9 {
		t.Errorf("the usage is %+v", got)
	}
}
