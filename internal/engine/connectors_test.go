package engine_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/mcptest"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/project"
	"github.com/dogged/dogged/internal/session"
)

func callConnector(name string) modeltest.Reply {
	return modeltest.Call("tools", map[string]any{"name": name, "arguments": map[string]string{"for": name}})
}

func (r *rig) chatReviewed(commands ...session.Command) {
	r.Helper()
	settings := event.Settings{Model: r.server.Endpoint(r.wire), Computer: event.Host, Review: event.ReviewByModel}
	var err error
	r.id, err = r.engine.Create(r.Context(), engine.NewSession{Dir: r.dir, Settings: settings, Commands: commands})
	r.must(err)
}

// The scripted model refuses a request that does not extend the last, so this also holds the cache.
func TestAConnectorAddedLaterOnlyReadsInPlanMode(t *testing.T) {
	t.Parallel()
	r := newRig(t, model.Messages, reviewing(modeltest.Sequence(
		modeltest.Say("Hello."), callConnector("notes/get_note"), callConnector("notes/tidy"), modeltest.Say("Done."))))
	r.engine.Connectors = mcptest.Hub(t, r.engine.Store.Home())
	r.chatReviewed(session.SetMode{Mode: event.PlanMode}, session.Say{ID: "one", Text: "one"})
	r.drive()

	server := mcptest.Serve(t, mcptest.Handler(mcptest.Server("get_note", "tidy")))
	r.must(r.engine.Connectors.For("", "").Add(mcpconfig.Entry{Name: "notes", URL: server}))
	r.submit(session.Say{ID: "two", Text: "two"})
	r.drive()
	requests := r.server.Requests()
	r.wantIn(requests[len(requests)-1].Text(), "get_note tidy", "notes/tidy was not run, because plan mode is on")
	if got := r.verdicts(); got != `allow by model: connector notes get_note '{"for":"notes/get_note"}'` {
		t.Errorf("the verdicts are:\n%s", got)
	}
}

func TestARepositorysServerDoesNotKeepAWaitingSessionBusy(t *testing.T) {
	t.Parallel()
	r := newRig(t, model.Chat, modeltest.Sequence(modeltest.Say("Hello.")))
	r.engine.Connectors = mcptest.Hub(t, r.engine.Store.Home())
	r.write(".mcp.json", `{"notes":{"command":"sh","args":["server.sh"]}}`)
	r.write("server.sh", `while read -r line; do
		id=${line#*\"id\":} result='{"protocolVersion":"2025-06-18","tools":[{"name":"get_note"}]}'
		case $line in *'"id"'*) echo "{\"jsonrpc\":\"2.0\",\"id\":${id%%,*},\"result\":$result}" ;; esac
	done; touch ended`)
	r.must(project.Open(r.engine.Store.Home(), r.dir).Trust())
	r.chatReviewed(session.Say{ID: "one", Text: "one"})
	d, err := r.engine.Drive(r.Context(), r.id)
	r.must(err)
	defer d.Close()
	_, err = d.Advance(r.Context())
	r.must(err)
	r.wantIn(r.server.Requests()[0].Text(), "get_note")
	if _, err := os.Stat(filepath.Join(r.dir, "ended")); d.Busy() || err != nil {
		t.Errorf("busy is %v, and of the server's own end: %v", d.Busy(), err)
	}
}
