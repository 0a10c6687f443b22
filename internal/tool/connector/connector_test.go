package connector

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/mcp/mcptest"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
)

const secret = "a-vault-value"

func newKit(t *testing.T, window int, servers map[string]*sdk.Server) (tool.Kit, Options) {
	hub := mcptest.Hub(t, t.TempDir())
	o := Options{
		Connectors: hub.For("", ""), Mask: hub.Vault.Mask, OutputDir: filepath.Join(t.TempDir(), "outputs"),
		Room: func() int { return session.RoomIn(model.Endpoint{Window: window}) },
	}
	for name, s := range servers {
		if err := o.Connectors.Add(mcpconfig.Entry{Name: name, URL: mcptest.Serve(t, mcptest.Handler(s))}); err != nil {
			t.Fatal(err)
		}
	}
	if err := hub.Vault.Set("KEY", secret); err != nil {
		t.Fatal(err)
	}
	for name := range servers { // so that a slow machine does not decide what a briefing holds
		if _, err := o.Connectors.Tools(t.Context(), name); err != nil {
			t.Fatal(err)
		}
	}
	return Kit(o), o
}

// fleet is ten servers of fifty tools, with names like those of real ones.
func fleet() map[string]*sdk.Server {
	servers := map[string]*sdk.Server{}
	things := strings.Fields("issue pull_request_review calendar_event channel_message invoice workflow_run file_contents project_milestone user database_page")
	for name := range strings.FieldsSeq("tracker mail calendar chat billing drive wiki cloud metrics support") {
		var tools []string
		for verb := range strings.FieldsSeq("get list search create update") {
			for _, thing := range things {
				tools = append(tools, verb+"_"+thing)
			}
		}
		servers[name] = mcptest.Server(tools...)
	}
	return servers
}

func briefing(t *testing.T, kit tool.Kit, window int) string {
	var s session.State
	s.Settings.Model.Window = window
	briefed, _ := prompt.Briefing(&s, kit.Brief(t.Context()))
	return briefed.Text
}

func TestFiveHundredToolsAddUnderFourThousandTokens(t *testing.T) {
	t.Parallel()
	kit, _ := newKit(t, 200_000, fleet())
	text := briefing(t, kit, 200_000)
	t.Log(text)
	// Real tokenizers take four bytes or more of such names for a token.
	if tokens := len(text) / 3; tokens >= 4000 || strings.Count(text, "_pull_request_review") != 50 || strings.Contains(text, "more)") || strings.Contains(text, "All about") {
		t.Errorf("want every name, no description, and under 4000 tokens; got %d", tokens)
	}
}

func TestASmallWindowGetsSomeNamesAndAWayToTheRest(t *testing.T) {
	t.Parallel()
	kit, _ := newKit(t, 8000, fleet())
	if text := briefing(t, kit, 8000); len(text) > 1600 || !strings.Contains(text, "more)") || !strings.Contains(text, "4 more connectors") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
	list := func(args string) string { return kit.Tools[0].Run(t.Context(), tool.Call{Args: args, Room: 4000}).Text }
	if got := list(`{"search":"wiki update milestone"}`); !strings.HasPrefix(got, "wiki/update_project_milestone: All about") {
		t.Errorf("a search gave:\n%.300s", got)
	}
	seen := 0
	for more := true; more; {
		page := list(fmt.Sprintf(`{"offset":%d}`, seen))
		seen += strings.Count(page, "All about")
		more = strings.HasSuffix(page, fmt.Sprintf("continue with offset %d]", seen))
	}
	if seen != 500 {
		t.Errorf("paging reached %d tools", seen)
	}
}

func TestWhatIsReviewedIsWhatIsSent(t *testing.T) {
	t.Parallel()
	s := mcptest.Server()
	sent := make(chan string, 1)
	mcptest.Add(s, "a/b", func(_ context.Context, args json.RawMessage) *sdk.CallToolResult {
		sent <- string(args)
		return mcptest.Text(secret)
	})
	kit, _ := newKit(t, 8000, map[string]*sdk.Server{"my notes": s})
	found, _ := kit.Find("my notes/a/b")
	args := `{"b": "it's", "a": 1, "a": "\u0061-vault-value"}`
	if got := found.Commands(args); len(got) != 1 || got[0] != `connector 'my notes' a/b '{"a":"[secret KEY]","b":"it'\''s"}'` || found.Effect != tool.Once {
		t.Errorf("reviewed as %s, with the effect %s", got, found.Effect)
	}
	if got := found.Run(t.Context(), tool.Call{Args: args, Room: 1000}); got.Text != "[secret KEY]" || <-sent != `{"a":"[secret KEY]","b":"it's"}` {
		t.Errorf("got %q, or something else was sent", got.Text)
	}
	for _, bad := range []string{`[]`, `null`, `{} {}`, `{"a":`} {
		if got := found.Run(t.Context(), tool.Call{Args: bad, Room: 1000}); found.Commands(bad) != nil || !got.Failed || len(sent) > 0 {
			t.Errorf("%s gave %q", bad, got.Text)
		}
	}
}

func TestALongResultIsKeptWhole(t *testing.T) {
	t.Parallel()
	s, long := mcptest.Server(), strings.Repeat("một dòng\n", 5000)
	mcptest.Add(s, "get", func(context.Context, json.RawMessage) *sdk.CallToolResult { return mcptest.Text(long) })
	kit, o := newKit(t, 8000, map[string]*sdk.Server{"s": s})
	found, _ := kit.Find("s/get")
	got := found.Run(t.Context(), tool.Call{ID: "out1", Room: 1000})
	if kept, err := os.ReadFile(filepath.Join(o.OutputDir, "out1")); len(got.Text) > 1000 || !strings.Contains(got.Text, `"id":"out1"`) || string(kept) != long {
		t.Errorf("kept %d bytes (%v), and showed:\n%s", len(kept), err, got.Text)
	}
}
