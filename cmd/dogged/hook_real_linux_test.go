package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook/loop"
)

// TestRealStopHook holds the real Claude Code and Codex to a goal. It is set up as TestRealWorkers is.
func TestRealStopHook(t *testing.T) {
	prefixes, offline := goOffline(t)
	if !offline {
		return
	}
	// Codex's last flag stands in for the person who types /hooks, and trusts the hook that this test installs.
	commands := map[string]string{
		"claude": "claude --allowedTools Bash --permission-mode dontAsk -p Begin.",
		"codex":  "codex exec --model gpt-5.5 --skip-git-repo-check --sandbox danger-full-access --dangerously-bypass-hook-trust Begin.",
	}
	for _, cli := range realCLIs {
		if command, hooked := commands[cli.name]; hooked {
			t.Run(cli.name, func(t *testing.T) { newRealRig(t, cli, prefixes, "host").heldByHook(command) })
		}
	}
}

func (r *realRig) heldByHook(command string) {
	const falsePromises = 11 // more than Claude Code blocks in a row by default
	var calls, told atomic.Int32
	r.script = func(_, last string) move {
		if strings.Contains(last, "missing-42") {
			told.Add(1)
		}
		switch calls.Add(1) - falsePromises {
		case 1:
			return r.shell("touch made")
		case 2:
			return move{words: "Next I will write `<promise>DONE</promise>`."}
		default:
			return move{words: "<promise>DONE</promise>"}
		}
	}
	r.dogged("hook", "install", r.cli.name, "Make it.", "--check", "test -f made || { echo missing-$((6*7)); false; }", "--completion-promise", "DONE", "--max-iterations", "20")
	if r.cli.name == "codex" { // which reads a project's hooks only if it trusts the project
		config, err := os.OpenFile(filepath.Join(r.project, "..", ".codex", "config.toml"), os.O_APPEND|os.O_WRONLY, 0)
		r.must(err)
		defer config.Close()
		_, err = config.WriteString("\nprojects.'" + r.project + "'.trust_level = 'trusted'\n")
		r.must(err)
	}

	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	agent := exec.CommandContext(ctx, "sh", "-c", "exec ../bin/"+command)
	agent.Dir, agent.WaitDelay = r.project, time.Second
	agent.Env = append([]string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}, r.env...)
	printed, err := agent.CombinedOutput()
	r.Log(string(printed))
	r.must(err)

	var loops []loop.Loop
	r.must(json.Unmarshal([]byte(r.dogged("hook", "status", "--json")), &loops))
	if l := loops[0]; l.State != event.Complete || l.Ended != falsePromises+2 || told.Load() != falsePromises {
		r.Errorf("the goal is %s after %d rounds, and the model saw the check's output %d times", l.State, l.Ended, told.Load())
	}
}
