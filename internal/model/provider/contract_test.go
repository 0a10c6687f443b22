package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/model/provider"
)

// These tests hold every wire to the contract of model.Client. The server fails
// a test whose request is invalid or does not extend the previous one.

func script(t *testing.T, w model.Wire, replies ...modeltest.Reply) (model.Client, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, modeltest.Sequence(replies...), modeltest.Key(testKey))
	return open(t, server.Endpoint(w)), server
}

func picture(t *testing.T) model.Image {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 4, 3))); err != nil {
		t.Fatal(err)
	}
	return model.Image{MediaType: "image/png", Width: 4, Height: 3, Data: data.Bytes()}
}

func TestConversationStreamsAndIsBilledExactly(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, server := script(t, w,
			modeltest.Say("Looking <here>.").And(modeltest.Shell("ls")).And(modeltest.Shell("pwd")).Thinking("Plan."),
			modeltest.Call("shell", `{"command": oops`),
			modeltest.Say("Done."),
		)
		req := request(model.Say(strings.Repeat("context ", 1000)), model.Say("Go on."))
		shown := map[bool]string{}
		var used model.Usage
		var args []string
		for range 3 {
			reply, err := client.Call(t.Context(), req, func(d model.Delta) { shown[d.Reasoning] += d.Text })
			if err != nil || reply.Stop != model.Finished {
				t.Fatalf("stop %q, error %v", reply.Stop, err)
			}
			for _, call := range callsOf(reply) {
				args = append(args, call.Args)
			}
			used = used.Plus(reply.Usage)
			answer(req, reply)
		}
		if want := []string{`{"command":"ls"}`, `{"command":"pwd"}`, `{"command": oops`}; !slices.Equal(args, want) {
			t.Errorf("arguments %q, want %q", args, want)
		}
		if shown[false] != "Looking <here>.Done." || shown[true] != "Plan." {
			t.Errorf("shown: %v", shown)
		}
		if used != server.Billed() || used.Cached == 0 {
			t.Errorf("used %+v, billed %+v; want the same, and cache hits", used, server.Billed())
		}
	})
}

func TestHistoryFromDiskExtendsTheLastRequest(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, server := script(t, w, modeltest.Shell("a").Thinking("A."), modeltest.Shell("b").Thinking("B."), modeltest.Say("ok"))
		req := request(model.Say("hi"))
		answer(req, mustCall(t, client, req))
		answer(req, mustCall(t, client, req))

		stored, _ := json.Marshal(req.Messages)
		req.Messages = nil
		if err := json.Unmarshal(stored, &req.Messages); err != nil {
			t.Fatal(err)
		}
		if reply := mustCall(t, open(t, server.Endpoint(w)), req); reply.Message.Text() != "ok" {
			t.Errorf("got %+v", reply.Message)
		}
	})
}

func TestCacheIsFoundAcrossManyNewBlocks(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, _ := script(t, w, modeltest.Say("one"), modeltest.Say("two"))
		req := request(model.Say(strings.Repeat("context ", 2000)))
		first := mustCall(t, client, req)
		answer(req, first)
		for range 30 {
			req.Messages = append(req.Messages, model.Say("more"))
		}
		const granule = 128 // some services cache in steps
		if second := mustCall(t, client, req); second.Usage.Cached < first.Usage.Input-granule {
			t.Errorf("%d tokens were cached of the %d sent before", second.Usage.Cached, first.Usage.Input)
		}
	})
}

func TestAwkwardHistoriesAreValid(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, server := script(t, w, modeltest.Shell("a").And(modeltest.Shell("b")).And(modeltest.Shell("c")), modeltest.Say("ok"))
		img := picture(t)
		req := request(model.Say(" \n"), model.Say("", img), model.Say("bad \xff byte", model.Image{Width: 1, Height: 1}))
		reply := mustCall(t, client, req)
		calls := callsOf(reply)
		textFirst := model.Say("A note.")
		textFirst.Parts = append(textFirst.Parts, result(model.Result{CallID: calls[2].ID, Images: []model.Image{img}}).Parts...)
		req.Messages = append(req.Messages, reply.Message, textFirst,
			result(model.Result{CallID: calls[0].ID, Failed: true, Images: []model.Image{img}}),
			result(model.Result{CallID: calls[1].ID}),
			model.Say("Go on."),
		)
		mustCall(t, client, req)

		images := 0
		for _, m := range server.Requests()[1].Messages {
			for _, p := range m.Parts {
				if p.Image != nil {
					images++
				} else if p.Result != nil {
					images += len(p.Result.Images)
				}
			}
		}
		if images != 3 {
			t.Errorf("the model saw %d images, want 3", images)
		}
	})
}

func TestBareRequest(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, server := script(t, w, modeltest.Say("ok"))
		mustCall(t, client, &model.Request{Messages: []*model.Message{model.Say("hi")}, MaxOutput: 1234})
		if got := server.Requests()[0]; got.System != "" || len(got.Tools) > 0 || got.MaxOutput != 1234 {
			t.Errorf("the model saw %+v", got)
		}
	})
}

func TestAnotherModelTakesOver(t *testing.T) {
	eachWire(t, func(t *testing.T, from model.Wire) {
		eachWire(t, func(t *testing.T, to model.Wire) {
			client, _ := script(t, from, modeltest.Say("Look.").And(modeltest.Shell("ls")).Thinking("Private."))
			req := request(model.Say("hi"))
			reply := mustCall(t, client, req)
			reply.Message.Model = "other/model"
			reply.Message.Parts[len(reply.Message.Parts)-1].Call.ID = "functions.shell:0" + strings.Repeat("0", 70)
			answer(req, reply)

			client, server := script(t, to, modeltest.Say("ok"))
			mustCall(t, client, req)
			if text := server.Requests()[0].Text(); strings.Contains(text, "Private.") || !strings.Contains(text, "Look.") {
				t.Errorf("the new model saw %q", text)
			}
		})
	})
}

func TestUnfinishedReplies(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, _ := script(t, w,
			modeltest.Shell("rm -r build").Thinking("Hm.").Truncated(),
			modeltest.Shell("ls").And(modeltest.Shell("rm -r build")).Truncated(),
			modeltest.Refuse(),
		)
		req := request(model.Say("hi"))
		if reply := mustCall(t, client, req); reply.Stop != model.Truncated || reply.Message != nil {
			t.Errorf("reasoning and half a call gave %+v", reply)
		}
		reply := mustCall(t, client, req)
		if calls := callsOf(reply); reply.Stop != model.Truncated || len(calls) != 1 || calls[0].Args != `{"command":"ls"}` {
			t.Fatalf("a call and a half gave %q and %+v", reply.Stop, calls)
		}
		answer(req, reply)
		if reply := mustCall(t, client, req); reply.Stop != model.Refused {
			t.Errorf("a refusal gave %+v", reply)
		}
	})
}

func TestFaults(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		for name, tc := range map[string]struct {
			reply modeltest.Reply
			want  model.Error
		}{
			"bad key":      {modeltest.BadKey(), model.Error{Fault: model.BadKey}},
			"no credit":    {modeltest.NoCredit(), model.Error{Fault: model.NoCredit}},
			"overflow":     {modeltest.Overflow(), model.Error{Fault: model.Overflow}},
			"overloaded":   {modeltest.Overloaded(), model.Error{Fault: model.Transient}},
			"rate limit":   {modeltest.RateLimited(7 * time.Second), model.Error{Fault: model.Transient, RetryAfter: 7 * time.Second}},
			"quota":        {modeltest.QuotaUntil(3 * time.Hour), model.Error{Fault: model.Quota, RetryAfter: 3 * time.Hour}},
			"stream error": {modeltest.StreamError(), model.Error{Fault: model.Transient, Billable: true}},
			"cut":          {modeltest.Shell("rm -r build").Cut(), model.Error{Fault: model.Transient, Billable: true}},
		} {
			client, server := script(t, w, tc.reply)
			reply, err := client.Call(t.Context(), request(model.Say("hi")), nil)
			got := failure(t, err)
			// A reset may be stated as a time of day, to the minute.
			waitOK := (got.RetryAfter - tc.want.RetryAfter).Abs() <= tc.want.RetryAfter/100
			if got.Fault != tc.want.Fault || got.Billable != tc.want.Billable || !waitOK {
				t.Errorf("%s: got %#v", name, got)
			}
			if reply.Message != nil || len(server.Requests()) != 1 || name == "cut" && reply.Usage.Output == 0 {
				t.Errorf("%s: reply %+v after %d requests", name, reply, len(server.Requests()))
			}
		}
	})
}

func TestStoppingMidStream(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		client, _ := script(t, w, modeltest.Say("Working on it.").And(modeltest.Hang()))
		ctx, cancel := context.WithCancel(t.Context())
		reply, err := client.Call(ctx, request(model.Say("hi")), func(model.Delta) { cancel() })
		if got := failure(t, err); got.Fault != model.Stopped || !got.Billable || reply.Usage.Output == 0 {
			t.Errorf("got %#v and %+v", got, reply)
		}
		_, err = client.Call(ctx, request(model.Say("hi")), nil)
		if got := failure(t, err); got.Fault != model.Stopped || got.Billable {
			t.Errorf("a call that was stopped beforehand gave %#v", got)
		}
	})
}

func TestSilentStream(t *testing.T) {
	eachWire(t, func(t *testing.T, w model.Wire) {
		server := modeltest.Start(t, func(*modeltest.Request) modeltest.Reply { return modeltest.Hang() })
		client := openWith(t, server.Endpoint(w), provider.Options{Getenv: testEnv, Silence: 100 * time.Millisecond})
		var got *model.Error
		// On a busy machine the time may run out before there is a connection.
		for got == nil || got.Fault == model.Unreachable {
			_, err := client.Call(t.Context(), request(model.Say("hi")), nil)
			got = failure(t, err)
		}
		if got.Fault != model.Transient || !got.Billable || !strings.Contains(got.Message, "sent nothing") {
			t.Errorf("got %#v", got)
		}
	})
}
