package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/hook/loop"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// TestRealStopHook holds the real Claude Code and Codex to a goal, in a network that has only loopback.
func TestRealStopHook(t *testing.T) {
	peers := os.Getenv("DOGGED_TEST_PEERS")
	if peers == "" {
		t.Skip("set DOGGED_TEST_PEERS to an npm prefix with @anthropic-ai/claude-code and @openai/codex")
	}
	if os.Getenv("DOGGED_TEST_ISOLATED") == "" {
		rerunIsolated(t, "DOGGED_TEST_PEERS="+peers)
		return
	}
	raiseLoopback(t)
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) { holdRealAgent(t, agent, filepath.Join(peers, "node_modules", ".bin", agent)) })
	}
}

// falsePromises is more than Claude Code blocks in a row by default.
const falsePromises = 11

func holdRealAgent(t *testing.T, agent, program string) {
	tool, field := "Bash", "command"
	args := []string{"--allowedTools", tool, "--permission-mode", "dontAsk", "-p", "Begin."}
	if agent == "codex" {
		// The flag stands in for the person who types /hooks, and trusts the hook that this test installs.
		tool, field, args = "exec_command", "cmd", []string{"exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "Begin."}
	}
	var calls, told atomic.Int32
	server, err := modeltest.Listen(func(r *modeltest.Request) modeltest.Reply {
		if !r.HasTool(tool) {
			return modeltest.Say("A title.")
		}
		if strings.Contains(r.Last(), "made is missing") {
			told.Add(1)
		}
		switch calls.Add(1) - falsePromises {
		case 1:
			return modeltest.Call(tool, map[string]string{field: "touch made"})
		case 2:
			return modeltest.Say("Next I will write `<promise>DONE</promise>`.")
		default:
			return modeltest.Say("<promise>DONE</promise>")
		}
	}, modeltest.AllowRestart(func(*modeltest.Request) bool { return true }))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	work := t.TempDir()
	project, env, err := scratch(work)
	config := fmt.Sprintf(`model = "gpt-5.5"
		model_provider = "mock"
		approval_policy = "never"
		sandbox_mode = "danger-full-access"
		analytics.enabled = false
		model_providers.mock = {name = "mock", base_url = %q, env_key = "OPENAI_API_KEY", wire_api = "responses"}
		projects.%q.trust_level = "trusted"`, server.URL(model.Responses), project)
	if err := cmp.Or(err, os.Mkdir(work+"/.codex", 0o700), os.WriteFile(work+"/.codex/config.toml", []byte(config), 0o600)); err != nil {
		t.Fatal(err)
	}
	env = append(env, "ANTHROPIC_BASE_URL="+server.URL(model.Messages), "ANTHROPIC_API_KEY=not-a-key", "OPENAI_API_KEY=not-a-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	run := func(program string, args ...string) []byte {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Env, cmd.WaitDelay = project, env, time.Second
		out, err := cmd.CombinedOutput()
		if t.Logf("%s: %s", filepath.Base(program), out); err != nil {
			t.Fatal(err, server.Problems())
		}
		return out
	}
	run("dogged", "hook", "install", agent, "Make it.", "--check", "test -f made || { echo made is missing; false; }", "--completion-promise", "DONE", "--max-iterations", "20")
	run(program, args...)
	var loops []loop.Loop
	if err := json.Unmarshal(run("dogged", "hook", "status", "--json"), &loops); err != nil {
		t.Fatal(err)
	}
	if l := loops[0]; l.State != "complete" || l.Ended != falsePromises+2 || told.Load() < falsePromises {
		t.Errorf("the goal is %s after %d rounds, and the model saw the check's output %d times", l.State, l.Ended, told.Load())
	}
}

// rerunIsolated runs the test again with a cleared environment, in a network namespace of its own.
func rerunIsolated(t *testing.T, env ...string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := "/usr/bin:/bin"
	if node, err := exec.LookPath("node"); err == nil {
		path = filepath.Dir(node) + ":" + path
	}
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(env, "PATH="+path, "DOGGED_TEST_ISOLATED=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	if t.Log(string(out)); err != nil {
		t.Fatal(err)
	}
}

func raiseLoopback(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	if err != nil {
		t.Fatal(err)
	}
}
