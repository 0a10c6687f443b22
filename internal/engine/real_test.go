package engine_test

import (
	"os"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// TestRealModel needs a llama.cpp server; docs/testing.md says how to start one.
// A small model may fail at the work, so what is held is that it could call
// tools, that the cache was read, and that the outcome was reported truly.
func TestRealModel(t *testing.T) {
	url := os.Getenv("DOGGED_TEST_LLAMACPP_URL")
	if url == "" {
		t.Skip("set DOGGED_TEST_LLAMACPP_URL to a llama.cpp server, such as http://127.0.0.1:8080/v1")
	}
	endpoint, err := catalog.Resolve(catalog.Choice{Model: "llamacpp/local", BaseURL: url, Window: 8192, MaxOutput: 1024})
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, model.Chat, modeltest.Sequence())
	goal := goalOf("grep -qx hello greeting.txt")
	goal.Contract.Objective = "Create the file greeting.txt containing the single word hello."
	goal.Limits = event.Limits{Tokens: 60_000, Rounds: 4, Time: 8 * time.Minute}
	r.startWith(event.Settings{Model: endpoint}, goal)
	g := r.drive()

	calls := logged[event.ToolStarted](r)
	for _, started := range calls {
		t.Logf("called %s %s", started.Call.Name, started.Call.Args)
	}
	t.Logf("%s (%s) after %d rounds, %+v, in %v", g.State, g.Stopped.Reason, g.Rounds, g.Spend.Usage, g.Spend.Took)
	if len(calls) == 0 || g.Spend.Usage.Cached == 0 || g.Spend.Usage.Total() > goal.Limits.Tokens {
		t.Error("want a tool call, a cache hit, and no more tokens than the limit")
	}
	if written := r.read("greeting.txt"); g.State == event.Complete && written != "hello" && written != "hello\n" {
		t.Errorf("the goal is complete, but the file holds %q", written)
	}
}
