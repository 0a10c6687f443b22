package worker

import (
	"cmp"
	"encoding/json"
	"path"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

func gemini() *program {
	return &program{
		name: "gemini", title: "Gemini CLI", npmPackage: "@google/gemini-cli", logIn: "run `gemini` and log in",
		// Not www.googleapis.com, which would let a command upload to anyone's storage.
		hosts:        []string{"cloudcode-pa.googleapis.com", "generativelanguage.googleapis.com", "oauth2.googleapis.com"},
		variables:    []string{"GOOGLE_GEMINI_BASE_URL", "GEMINI_MODEL", "GOOGLE_CLOUD_PROJECT", "GOOGLE_GENAI_USE_GCA"},
		keys:         []string{"GEMINI_API_KEY"},
		homeVariable: "GEMINI_CLI_HOME", ownHome: true,
		logins:   []string{".gemini/oauth_creds.json"},
		settings: []string{".gemini/settings.json", ".gemini/google_accounts.json", ".gemini/.env"},
		launch:   launchGemini, read: readGemini,
	}
}

// launchGemini names Dogged's server in an extension, since no flag can.
func launchGemini(s start) launch {
	server := object{"command": s.server[0], "args": s.server[1:], "timeout": toolSeconds * 1000}
	l := launch{
		args: []string{"--output-format", "stream-json", "--skip-trust", "--include-directories", s.folder},
		env:  []string{"GEMINI_CLI_HOME=" + s.home, "NO_BROWSER=true"},
		files: map[string]string{
			path.Join(s.home, ".gemini/extensions", serverName, "gemini-extension.json"): encode(object{
				"name": serverName, "version": "1", "mcpServers": object{serverName: server},
			}),
			path.Join(s.home, ".gemini/policies/dogged.toml"): "[[rule]]\nmcpName = \"" + serverName + "\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 900\n",
		},
	}
	if s.access == Writes { // otherwise, with nobody to ask, it has only the tools that read
		l.flag("--approval-mode", "yolo")
	} else {
		l.flag("--approval-mode", "default")
	}
	l.flag("--model", s.model)
	l.flag("--resume", s.resume)
	return l
}

type geminiEvent struct {
	Type, Role, Content, Status, Output string

	Session    string `json:"session_id"`
	Tool       string `json:"tool_name"`
	CallID     string `json:"tool_id"`
	Parameters json.RawMessage
	Error      struct{ Type, Message string }
	Stats      struct {
		Total  int `json:"total_tokens"` // with the thinking that its output leaves out
		Input  int `json:"input_tokens"`
		Cached int
	}
}

func readGemini(s *stream, line []byte) {
	var e geminiEvent
	decode(line, &e)
	switch e.Type {
	case "init":
		s.identify(e.Session)
	case "message":
		if e.Role == "assistant" {
			s.sayMore(e.Content)
		}
	case "tool_use":
		s.call(e.CallID, e.Tool, e.Parameters)
	case "tool_result":
		s.result(e.CallID, cmp.Or(e.Error.Message, e.Output), e.Status == "error")
	case "result":
		s.meter.add(event.Spend{Usage: model.Usage{Input: e.Stats.Input, Cached: e.Stats.Cached, Output: e.Stats.Total - e.Stats.Input}})
		// Reaching a limit of its own only ends the round.
		if e.Status == "success" || e.Error.Type == "FatalTurnLimitedError" {
			s.finish()
		} else {
			s.fail(cmp.Or(e.Error.Message, "it failed"))
		}
	}
}
