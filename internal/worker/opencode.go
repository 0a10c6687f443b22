package worker

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// Its files lie in two folders, so they are named from the home folder itself.
const (
	opencodeData   = ".local/share"
	opencodeConfig = ".config/opencode"
)

func opencode() *program {
	return &program{
		name: "opencode", title: "opencode", npmPackage: "opencode-ai", logIn: "run `opencode auth login`",
		hosts: []string{
			"opencode.ai", "models.dev", "models.opencode.ai", "api.anthropic.com", "chatgpt.com", "auth.openai.com", "api.openai.com", "api.githubcopilot.com",
		},
		variables:   []string{"OPENCODE_API_KEY", "OPENCODE_DISABLE_MODELS_FETCH", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"},
		keys:        []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY"},
		logins:      []string{opencodeData + "/opencode/auth.json"},
		settings:    []string{opencodeConfig + "/opencode.json", opencodeConfig + "/opencode.jsonc"},
		reportsCost: true, endsUnannounced: true,
		launch: launchOpencode, read: readOpencode, complain: hearOpencode,
	}
}

func launchOpencode(s start) launch {
	config := object{"mcp": object{serverName: object{"type": "local", "command": s.server, "timeout": toolSeconds * 1000}}}
	l := launch{
		// Without a title it would spend a call on making one.
		args: []string{"run", "--format", "json", "--auto", "--title", "Dogged", "--print-logs", "--log-level", "ERROR"},
		env:  []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_CONFIG_CONTENT=" + encode(config)},
	}
	l.flag("--model", s.model)
	l.flag("--session", s.resume)
	switch s.access {
	case Reads:
		l.env = append(l.env, `OPENCODE_PERMISSION={"edit":"deny","bash":"deny","task":"deny"}`)
	case Answers:
		l.env = append(l.env, `OPENCODE_PERMISSION={"*":"deny"}`)
	}
	if s.impartial {
		l.env = append(l.env, "OPENCODE_DISABLE_PROJECT_CONFIG=1")
	}
	if s.home != "" {
		l.env = append(l.env, "XDG_DATA_HOME="+path.Join(s.home, opencodeData), "OPENCODE_CONFIG="+s.settings)
	}
	return l
}

type opencodeEvent struct {
	Type, SessionID string
	Error           struct {
		Name string
		Data struct{ Message string }
	}
	Part struct {
		Text, Tool, CallID string
		State              struct {
			Status, Output, Error string
			Input                 json.RawMessage
			Metadata              struct{ Exit int }
		}
		Cost   float64
		Tokens struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
	}
}

func readOpencode(s *stream, line []byte) {
	var e opencodeEvent
	decode(line, &e)
	s.identify(e.SessionID)
	switch p := e.Part; e.Type {
	case "text":
		s.say(p.Text)
	case "tool_use": // which comes only once the tool has ended
		s.call(p.CallID, p.Tool, p.State.Input)
		s.result(p.CallID, cmp.Or(p.State.Error, p.State.Output), p.State.Status == "error" || p.State.Metadata.Exit != 0)
	case "step_finish":
		t := p.Tokens
		s.meter.add(event.Spend{USD: model.Dollars(p.Cost), Usage: usageOf(t.Input, t.Cache.Read, t.Cache.Write, t.Output+t.Reasoning)})
		s.finish()
	case "error":
		s.fail(cmp.Or(e.Error.Data.Message, e.Error.Name, "it failed"))
	}
}

// hearOpencode catches a quota, which it would wait out in silence.
func hearOpencode(s *stream, line string) {
	_, message, found := strings.Cut(line, "error.error=")
	if found && strings.Contains(line, "small=false") && faultOf(message) == model.Quota {
		s.fail(strings.Trim(message, `"`))
		s.stuck = true
	}
}
