//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	objective = "Run the commands that you are asked to run."
	modelName = "claude-sonnet-4-5"
	dummyKey  = "not-a-key"

	// installPeers pins the versions that these command lines are known to suit.
	installPeers = "npm install --prefix DIR @mariozechner/pi-coding-agent@0.73.1 " +
		"@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 opencode-ai@1.19.5"
)

// agent says how to run a program against the scripted model. In args, env and
// files, $URL stands for the model's address and $HOME for the fresh home.
type agent struct {
	name    string
	subject bool // Dogged, as opposed to a peer
	// sandboxed agents do only the short runs, and are compared only with each other.
	sandboxed bool
	binary    string // of a peer, in its npm prefix
	args      []string
	env       []string
	files     map[string]string // by path within the home
	tool      string            // that runs a command
	field     string            // of the tool's arguments, that holds the command
}

var (
	claudeArgs = []string{"--allowedTools", "Bash", "--permission-mode", "dontAsk", "-p", objective}
	claudeEnv  = []string{"ANTHROPIC_BASE_URL=$URL", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
)

var agents = []agent{
	dogged("dogged", "host"),
	{
		name: "pi", binary: "pi", tool: "bash", field: "command",
		args: []string{"--model", "mock/" + modelName, "-p", objective},
		env:  []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
		files: map[string]string{".pi/agent/models.json": `{"providers": {"mock": {
			"baseUrl": "$URL", "api": "anthropic-messages", "apiKey": "` + dummyKey + `",
			"models": [{"id": "` + modelName + `", "contextWindow": 1000000}]}}}`},
	},
	{name: "claude", binary: "claude", tool: "Bash", field: "command", args: claudeArgs, env: claudeEnv},
	{
		name: "claude-bare", binary: "claude", tool: "Bash", field: "command",
		args: slices.Concat([]string{"--bare"}, claudeArgs), env: claudeEnv,
	},
	codex("codex", "danger-full-access"),
	{
		name: "opencode", binary: "opencode", tool: "bash", field: "command",
		args: []string{"run", "--model", "anthropic/" + modelName, objective},
		env:  []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1"},
		files: map[string]string{
			".config/opencode/opencode.json": `{"provider": {"anthropic": {"options": {"baseURL": "$URL/v1"}}}}`,
		},
	},
	dogged("dogged-sandbox", "sandbox"),
	codex("codex-sandbox", "workspace-write"),
}

func dogged(name, computer string) agent {
	return agent{
		name: name, subject: true, sandboxed: computer != "host", tool: "shell", field: "command",
		args: []string{
			"run", objective, "--check", "test -e " + doneFile, "--computer", computer, "--review", "off",
			"--model", "anthropic/" + modelName, "--base-url", "$URL", "--price", "3,15", "--context-window", "1000000",
			"--max-usd", "40", "--max-rounds", "20",
		},
		env: []string{"DOGGED_HOME=$HOME/dogged"},
	}
}

func codex(name, mode string) agent {
	return agent{
		name: name, binary: "codex", sandboxed: mode != "danger-full-access", tool: "exec_command", field: "cmd",
		args: []string{"exec", objective},
		files: map[string]string{".codex/config.toml": `
			model = "gpt-5.5"
			model_provider = "mock"
			approval_policy = "never"
			sandbox_mode = "` + mode + `"
			analytics.enabled = false
			model_providers.mock = {name = "mock", base_url = "$URL/v1", env_key = "OPENAI_API_KEY", wire_api = "responses"}
		`},
	}
}

func agentNames() []string {
	var names []string
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

// path is where the agent's program is. A peer is never looked up on PATH,
// where the user's own copy may be.
func (a agent) path(o options) string {
	if a.subject {
		return o.dogged
	}
	return filepath.Join(o.peers, "node_modules", ".bin", a.binary)
}

// choose lists the agents to measure, Dogged first, and checks that they can run.
func choose(o options) ([]agent, error) {
	if o.runs < 1 {
		return nil, errors.New("give -runs as 1 or more")
	}
	names := agentNames()
	if o.only != "" {
		names = strings.Split(o.only, ",")
	}
	for _, name := range names {
		if !slices.Contains(agentNames(), name) {
			return nil, fmt.Errorf("unknown agent %q: use one of %s", name, strings.Join(agentNames(), ", "))
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(agents), func(a agent) bool { return !slices.Contains(names, a.name) })
	for _, a := range chosen {
		if a.subject {
			continue
		}
		if _, err := exec.LookPath(a.path(o)); o.peers == "" || err != nil {
			return nil, fmt.Errorf("%s was not found: pass -peers DIR after\n\t%s", a.name, installPeers)
		}
		if _, err := exec.LookPath("node"); err != nil {
			return nil, errors.New("the peers need Node: put version 24 on PATH")
		}
	}
	return chosen, nil
}
