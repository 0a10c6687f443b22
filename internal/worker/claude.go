package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
)

func claude() *program {
	return &program{
		name: "claude", title: "Claude Code", npmPackage: "@anthropic-ai/claude-code",
		logIn:     "run `claude` and log in, or set CLAUDE_CODE_OAUTH_TOKEN to what `claude setup-token` prints",
		hosts:     []string{"api.anthropic.com", "platform.claude.com", "console.anthropic.com", "claude.ai"},
		variables: []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
		keys:      []string{"ANTHROPIC_API_KEY"},
		home:      ".claude", homeVariable: "CLAUDE_CONFIG_DIR",
		logins: []string{".credentials.json"}, settings: []string{"settings.json"},
		reportsCost: true, takesBudget: true,
		launch: launchClaude, read: readClaude,
	}
}

func launchClaude(s start) launch {
	l := launch{
		args: []string{"--print", "--output-format", "stream-json", "--verbose", "--permission-mode", "dontAsk", "--strict-mcp-config"},
		env:  []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", fmt.Sprint("MCP_TOOL_TIMEOUT=", toolSeconds*1000)},
	}
	tools := "Read,Grep,Glob"
	switch s.access {
	case Writes:
		tools += ",Bash,Edit,Write,NotebookEdit,Agent,Skill,WebFetch,WebSearch"
	case Reads:
		l.flag("--tools", tools)
	case Answers:
		l.args = append(l.args, "--tools", "", "--no-session-persistence")
	}
	l.flag("--allowedTools", tools+",mcp__"+serverName)
	l.flag("--mcp-config", encode(object{"mcpServers": object{serverName: object{"command": s.server[0], "args": s.server[1:], "alwaysLoad": true}}}))
	l.flag("--model", s.model)
	l.flag("--resume", s.resume)
	if s.impartial {
		l.flag("--setting-sources", "user")
	}
	if s.budget > 0 {
		l.flag("--max-budget-usd", strconv.FormatFloat(s.budget, 'f', -1, 64))
	}
	if s.home != "" {
		l.env = append(l.env, "CLAUDE_CONFIG_DIR="+s.home)
	}
	return l
}

type claudeEvent struct {
	Type, Subtype, Result string
	Session               string `json:"session_id"`
	Parent                string `json:"parent_tool_use_id"` // set in a sub-agent's events
	Message               claudeMessage
	IsError               bool `json:"is_error"`
	Errors                []string
	Limit                 struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	// These are of the whole conversation, sub-agents included.
	USD        float64 `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int }
}

type claudeMessage struct {
	ID, Model string
	Content   []struct {
		Type, Text, ID, Name string
		Input, Content       json.RawMessage
		CallID               string `json:"tool_use_id"`
		IsError              bool   `json:"is_error"`
	}
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Cached  int `json:"cache_read_input_tokens"`
		Written int `json:"cache_creation_input_tokens"`
	}
}

func readClaude(s *stream, line []byte) {
	var e claudeEvent
	decode(line, &e)
	switch e.Type {
	case "system":
		if e.Subtype == "init" {
			s.identify(e.Session)
		}
	case "assistant", "user":
		readClaudeMessage(s, e)
	case "rate_limit_event":
		if s.resets = (time.Time{}); e.Limit.Status == "rejected" && e.Limit.ResetsAt > 0 {
			s.resets = time.Unix(e.Limit.ResetsAt, 0)
		}
	case "result":
		total := event.Spend{USD: model.Dollars(e.USD)}
		for _, u := range e.ModelUsage {
			total.Usage = total.Usage.Plus(usageOf(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens))
		}
		s.meter.total(total)
		// Reaching a limit of its own only ends the round.
		if !e.IsError || strings.HasPrefix(e.Subtype, "error_max_") {
			s.finish()
		} else {
			s.fail(cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype))
		}
	}
}

func readClaudeMessage(s *stream, e claudeEvent) {
	m := e.Message
	if m.Model == "<synthetic>" { // an error, which the result repeats
		return
	}
	// This estimate stands only if the program is ended before its result. A message comes once for each of its blocks.
	if u := m.Usage; m.ID != "" && s.first(m.ID) {
		usage := usageOf(u.Input, u.Cached, u.Written, u.Output)
		s.meter.add(event.Spend{USD: catalog.Estimate("anthropic", m.Model).Cost(usage), Usage: usage})
	}
	for _, block := range m.Content {
		switch {
		case block.Type == "text" && e.Type == "assistant" && e.Parent == "":
			s.say(block.Text)
		case block.Type == "tool_use":
			s.call(block.ID, block.Name, block.Input)
		case block.Type == "tool_result":
			s.result(block.CallID, textOf(block.Content), block.IsError)
		}
	}
}

// textOf reads a string, or a list of blocks.
func textOf(content json.RawMessage) (text string) {
	var blocks []struct{ Text string }
	decode(content, &text)
	decode(content, &blocks)
	for _, block := range blocks {
		text += block.Text
	}
	return text
}
