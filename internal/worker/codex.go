package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

func codex() *program {
	return &program{
		name: "codex", title: "Codex", npmPackage: "@openai/codex", logIn: "run `codex login`",
		hosts:     []string{"chatgpt.com", "auth.openai.com", "api.openai.com"},
		variables: []string{"OPENAI_BASE_URL", "CODEX_API_KEY"},
		keys:      []string{"OPENAI_API_KEY"},
		home:      ".codex", homeVariable: "CODEX_HOME",
		logins: []string{"auth.json"}, settings: []string{"config.toml"},
		launch: launchCodex, read: readCodex,
	}
}

func launchCodex(s start) launch {
	l := launch{args: []string{"exec", "--json", "--skip-git-repo-check"}}
	sandbox := "read-only"
	switch {
	case s.isolated && s.access != Answers: // where it could not build its own sandbox, and needs none
		sandbox = "danger-full-access"
	case s.access == Writes:
		sandbox = "workspace-write"
	}
	l.flag("-c", "sandbox_mode="+sandbox)
	l.flag("-c", "approval_policy=never")
	// JSON's strings and lists are TOML's too.
	l.flag("-c", fmt.Sprintf(`mcp_servers.%s={command=%s,args=%s,required=true,tool_timeout_sec=%d,default_tools_approval_mode="approve",omit_tools_from=["deferred"]}`,
		serverName, encode(s.server[0]), encode(s.server[1:]), toolSeconds))
	l.flag("--model", s.model)
	if s.impartial {
		l.flag("-c", "project_doc_max_bytes=0")
	}
	if s.access == Answers {
		l.flag("-c", "features.shell_tool=false")
		l.args = append(l.args, "--ephemeral")
	}
	l.flag("resume", s.resume)
	l.args = append(l.args, "-")
	if s.home != "" {
		l.env = append(l.env, "CODEX_HOME="+s.home)
	}
	return l
}

type codexEvent struct {
	Type   string
	Thread string `json:"thread_id"`
	Error  struct{ Message string }
	Item   codexItem
	// Usage is of the whole conversation.
	Usage struct {
		Input   int `json:"input_tokens"`
		Cached  int `json:"cached_input_tokens"`
		Written int `json:"cache_write_input_tokens"`
		Output  int `json:"output_tokens"`
	}
}

type codexItem struct {
	ID, Type, Status, Text, Command, Query, Server, Tool string

	Output    string `json:"aggregated_output"`
	Changes   []struct{ Path string }
	Arguments json.RawMessage
}

func readCodex(s *stream, line []byte) {
	var e codexEvent
	decode(line, &e)
	switch e.Type {
	case "thread.started":
		s.identify(e.Thread)
	case "item.started", "item.completed":
		readCodexItem(s, e.Item, e.Type == "item.completed")
	case "turn.completed":
		u := e.Usage
		s.meter.total(event.Spend{Usage: model.Usage{Input: u.Input, Cached: u.Cached, Written: u.Written, Output: u.Output}})
		s.finish()
	case "turn.failed":
		s.fail(cmp.Or(e.Error.Message, "the turn failed"))
	}
}

func readCodexItem(s *stream, item codexItem, completed bool) {
	switch item.Type {
	case "agent_message":
		if completed {
			s.say(item.Text)
		}
	case "command_execution":
		s.call(item.ID, "shell", []byte(encode(object{"command": item.Command})))
	case "file_change":
		var paths []string
		for _, change := range item.Changes {
			paths = append(paths, change.Path)
		}
		s.call(item.ID, "edit", []byte(encode(object{"path": strings.Join(paths, ", ")})))
	case "web_search":
		s.call(item.ID, "web_search", []byte(encode(object{"pattern": item.Query})))
	case "mcp_tool_call":
		s.call(item.ID, item.Server+"_"+item.Tool, item.Arguments)
	}
	if completed {
		s.result(item.ID, item.Output, item.Status == "failed")
	}
}
