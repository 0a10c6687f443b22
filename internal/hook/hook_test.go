package hook_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook"
)

func TestParseRefusesWhatItCouldNotRun(t *testing.T) {
	for text, want := range map[string]string{
		`{"hooks": `:                                             "not JSON",
		`{"Stop": []}`:                                           "write it as in",
		`{"hooks": {"Stop": {}}}`:                                "write it as in",
		`{"hooks": {"SessionStart": []}}`:                        "use one of",
		`{"hooks": {"Stop": [{"command": "x"}]}}`:                "no list of hooks",
		`{"hooks": {"Stop": [{"hooks": [{"type": "prompt"}]}]}}`: `use "command"`,
		`{"hooks": {"Stop": [{"hooks": [{}]}]}}`:                 "no command",
		`{"hooks": {"Stop": [{"hooks": [{"command": "x", "timeout": 1e9}]}]}}`: "in seconds",
		`{"hooks": {"PreToolUse": [{"matcher": "(", "hooks": []}]}}`:           "regular expression",
	} {
		if _, err := hook.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMatchersTakeWholeNamesOfEitherAgent(t *testing.T) {
	hooks, err := hook.Parse(`{"hooks": {"PreToolUse": [ // a comment
		{"matcher": "Bash", "hooks": [{"command": "a"}]}, {"matcher": "Edit|write", "hooks": [{"command": "b"}]},
		{"matcher": "mcp__mail__.*", "hooks": [{"command": "c"}]}, {"matcher": "*", "hooks": [{"command": "d"}, {"command": "d"}]},
	]}}`)
	if err != nil {
		t.Fatal(err)
	}
	for tool, want := range map[string]string{"shell": "ad", "send_draft": "ad", "edit": "bd", "write": "bd", "rewrite": "d", "mail/send": "cd"} {
		var got []string
		for _, h := range hook.Matching(hooks, event.BeforeTool, tool) {
			got = append(got, h.Command)
		}
		if strings.Join(got, "") != want {
			t.Errorf("%s meets %q, want %q", tool, got, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	c, err := host.Open(host.Options{Dir: t.TempDir(), Session: t.Name(), Env: []string{"PATH=" + os.Getenv("PATH")}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	mask := strings.NewReplacer("hunter2", "[masked]").Replace
	specific := func(fields string) string { return `echo '{"hookSpecificOutput":{` + fields + `}}'` }
	for command, want := range map[string]event.HookRun{
		"cat":                      {Shown: "input"},
		"echo hunter2 >&2; exit 2": {Blocks: true, Said: "[masked]"},
		"exit 2":                   {Blocks: true, Said: "no reason was given"},
		"echo no >&2; exit 1":      {Failure: "exit status 1: no"},
		"echo {":                   {Failure: "its JSON cannot be read: unexpected end of JSON input"},
		"sleep 60":                 {Failure: "it was stopped after 1ms; raise its timeout"},
		`printf %s '{"decision":"block","reason":"hunte\u00722"}'`:             {Blocks: true, Said: "[masked]"},
		`echo '{"decision":"approve","systemMessage":"hi"}'`:                   {Shown: "hi"},
		`echo '{"continue":false,"stopReason":"halt"}'`:                        {Blocks: true, Said: "halt"},
		specific(`"permissionDecision":"deny","permissionDecisionReason":"x"`): {Blocks: true, Said: "x"},
		specific(`"permissionDecision":"allow","additionalContext":"note"`):    {Said: "note"},
		specific(`"updatedInput":{"command":"ls"}`):                            {Blocks: true, Said: `it wants the call made with these arguments: {"command":"ls"}`},
	} {
		h := hook.Hook{Hook: event.Hook{Command: command}, On: event.BeforeTool, Timeout: time.Minute}
		if command == "sleep 60" {
			h.Timeout = time.Millisecond
		}
		if want.Hook.Command = mask(command); h.Run(t.Context(), c, []byte("input"), mask) != want {
			t.Errorf("%s: got %+v", command, h.Run(t.Context(), c, []byte("input"), mask))
		}
	}
}
