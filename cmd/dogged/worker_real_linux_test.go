package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/report"
)

// TestRealWorkers runs the real programs against scripted models. DOGGED_TEST_WORKERS lists, as
// PATH does, the npm prefixes that hold them: they are never taken from the PATH. It runs
// itself again with a cleared environment, in a network namespace that has only loopback.
func TestRealWorkers(t *testing.T) {
	prefixes, offline := goOffline(t)
	if !offline {
		return
	}
	for _, cli := range realCLIs {
		for _, scenario := range []struct {
			name, computer string
			run            func(*realRig)
		}{
			{"sandbox", "sandbox", (*realRig).wholeGoal},
			{"landlock", "sandbox", func(r *realRig) { r.env = append(r.env, "DOGGED_SANDBOX=landlock"); r.wholeGoal() }},
			{"host", "host", (*realRig).wholeGoal},
			{"sleep", "sandbox", (*realRig).sleep},
			{"quota", "sandbox", (*realRig).quota},
		} {
			t.Run(cli.name+"/"+scenario.name, func(t *testing.T) { scenario.run(newRealRig(t, cli, prefixes, scenario.computer)) })
		}
	}
}

// goOffline returns the npm prefixes, and whether this is the offline process. If not, it has run the test in one.
func goOffline(t *testing.T) (prefixes string, offline bool) {
	if prefixes = os.Getenv("DOGGED_TEST_WORKERS"); prefixes == "" {
		t.Skip("set DOGGED_TEST_WORKERS; see docs/workers.md")
	}
	if offline = os.Getenv("DOGGED_TEST_OFFLINE") != ""; !offline {
		rerunOffline(t, prefixes)
	}
	return prefixes, offline
}

func rerunOffline(t *testing.T, prefixes string) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal("the programs need Node on the PATH")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ip link set lo up && exec "$@"`, "sh", self}, os.Args[1:]...)...)
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.testlogfile") })
	cmd.Env = []string{"PATH=" + filepath.Dir(node) + ":/usr/bin:/bin:/usr/sbin", "DOGGED_TEST_WORKERS=" + prefixes, "DOGGED_TEST_OFFLINE=1"}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
}

// realCLI says how to point a program at a model. In env and files, $URL is the model's address.
type realCLI struct {
	name, model  string
	shell, field string // its tool for commands, and the argument that holds one
	prefix       string // of the names of Dogged's tools
	env          []string
	files        map[string]string
}

var realCLIs = []realCLI{
	{
		name: "claude", model: "claude-sonnet-4-5", shell: "Bash", field: "command", prefix: "mcp__dogged__",
		env: []string{"ANTHROPIC_BASE_URL=$URL"},
		files: map[string]string{".claude/.credentials.json": `{"claudeAiOauth": {"accessToken": "not-a-real-access-token", "refreshToken": "not-a-real-refresh-token",
			"expiresAt": 4102444800000, "scopes": ["user:inference"], "subscriptionType": "max"}}`},
	},
	{
		name: "codex", model: "gpt-5.5", shell: "exec_command", field: "cmd", prefix: "mcp__dogged__",
		files: map[string]string{".codex/auth.json": `{"OPENAI_API_KEY": "not-a-real-api-key"}`, ".codex/config.toml": `
			model_provider = "mock"
			analytics.enabled = false
			model_providers.mock = {name = "mock", base_url = "$URL/v1", requires_openai_auth = true, wire_api = "responses"}`},
	},
	{
		name: "opencode", model: "anthropic/claude-sonnet-4-5", shell: "bash", field: "command", prefix: "dogged_",
		env: []string{"OPENCODE_DISABLE_MODELS_FETCH=1"},
		files: map[string]string{
			".local/share/opencode/auth.json": `{"anthropic": {"type": "api", "key": "not-a-real-api-key"}}`,
			".config/opencode/opencode.json":  `{"provider": {"anthropic": {"options": {"baseURL": "$URL/v1"}}}}`,
		},
	},
	{
		name: "gemini", model: "gemini-2.5-pro", shell: "run_shell_command", field: "command", prefix: "mcp_dogged_",
		env:   []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=not-a-real-api-key"},
		files: map[string]string{".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`},
	},
}

// move is a model's reply on any wire: a call if it has a tool, or else words.
type move struct {
	tool, words string
	args        map[string]any
	quota       bool
}

type realRig struct {
	*testing.T
	cli     realCLI
	project string
	env     []string
	script  func(all, last string) move
	billed  func() int // tokens
}

func newRealRig(t *testing.T, cli realCLI, prefixes, computer string) *realRig {
	r, home := &realRig{T: t, cli: cli}, t.TempDir()
	project, env, err := scratch(home)
	r.must(err)
	bin := filepath.Join(home, "bin")
	r.must(os.Mkdir(bin, 0o700))
	for _, prefix := range filepath.SplitList(prefixes) {
		if program := filepath.Join(prefix, "node_modules", ".bin", cli.name); os.Symlink(program, filepath.Join(bin, cli.name)) == nil {
			if _, err := os.Stat(program); err != nil {
				r.must(os.Remove(filepath.Join(bin, cli.name)))
			}
		}
	}
	if _, err := os.Stat(filepath.Join(bin, cli.name)); err != nil {
		t.Skip(cli.name, "is in none of", prefixes)
	}
	serve := r.serveModel
	if cli.name == "gemini" {
		serve = r.serveGemini
	}
	fill := strings.NewReplacer("$URL", serve()).Replace
	r.project, r.env = project, env
	r.env = append(r.env, "PATH="+bin+":"+os.Getenv("PATH"), "DOGGED_COMPUTER="+computer, "DOGGED_WORKER="+cli.name+":"+cli.model)
	for _, entry := range cli.env {
		r.env = append(r.env, fill(entry))
	}
	for name, content := range cli.files {
		r.must(os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		r.must(os.WriteFile(filepath.Join(home, name), []byte(fill(content)), 0o600))
	}
	return r
}

func (r *realRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *realRig) dogged(args ...string) string {
	r.Helper()
	p, err := startDogged(r.project, r.env, args...)
	r.must(err)
	r.must(p.exits(0))
	return p.stdout.String()
}

func (r *realRig) result() (result report.Result) {
	cmd := exec.CommandContext(r.Context(), "dogged", "status", "--json")
	cmd.Dir, cmd.Env = r.project, r.env
	out, _ := cmd.Output() // there may be no session yet
	_ = json.Unmarshal(out, &result)
	return result
}

func (r *realRig) shell(command string) move {
	args := map[string]any{r.cli.field: command}
	if r.cli.name == "opencode" {
		args["description"] = "A step"
	}
	return move{tool: r.cli.shell, args: args}
}

// wholeGoal has two rounds in one conversation, Dogged's tools, and a judge that tries to write.
func (r *realRig) wholeGoal() {
	r.script = func(all, last string) move {
		has := func(text string) bool { return strings.Contains(last, text) }
		switch {
		case has("You are the judge"):
			return r.shell("touch judged")
		case has("Recorded."), has("Noted."), has("half-42"):
			return move{words: "That is all."}
		case strings.Contains(all, "You are the judge"):
			met := func(n int) any { return map[string]any{"criterion": n, "verdict": "met", "evidence": "I looked."} }
			return move{tool: r.cli.prefix + "findings", args: map[string]any{"findings": []any{met(1), met(2)}}}
		case has("round 1"):
			return r.shell("touch half; echo half-$((6*7))")
		case has("round 2") && !has("round 1") && strings.Contains(all, "half-42"):
			return r.shell("touch fixed; echo fixed-$((6*7))")
		case has("fixed-42"):
			return move{tool: r.cli.prefix + "tools", args: map[string]any{}}
		case has("Further tools"):
			return move{tool: r.cli.prefix + "goal", args: map[string]any{"action": "complete", "summary": "Fixed."}}
		default:
			r.Errorf("the model did not expect: %s", last[max(0, len(last)-1500):])
			return move{words: "I am lost."}
		}
	}
	printed := r.dogged("run", "Fix it.", "--check", "test -f fixed", "--constraint", "Be tidy.", "--max-rounds", "2")
	r.Log(printed)
	result := r.result()
	if result.Proof != "judged" || result.Rounds != 2 || !strings.Contains(printed, "touch half") {
		r.Errorf("got %+v", result)
	}
	if counted := result.Tokens.Input + result.Tokens.Output; counted != r.billed() {
		r.Errorf("%d tokens were counted, and %d billed", counted, r.billed())
	}
	if _, err := os.Stat(filepath.Join(r.project, "judged")); err == nil {
		r.Error("the judge could write")
	}
}

// sleep has a program ended in the middle of a call, and then continue its conversation.
func (r *realRig) sleep() {
	r.script = func(all, last string) move {
		switch {
		case strings.Contains(last, "Noted."):
			return move{words: "That is all."}
		case strings.Contains(last, "fixed-42"):
			return move{tool: r.cli.prefix + "goal", args: map[string]any{"action": "complete", "summary": "Fixed."}}
		case strings.Contains(last, "the time has come") && strings.Contains(all, "round 1"):
			return r.shell("touch fixed; echo fixed-$((6*7))")
		default:
			return move{tool: r.cli.prefix + "tools", args: map[string]any{"name": "sleep", "arguments": map[string]any{"for": "1s"}}}
		}
	}
	r.Log(r.dogged("run", "Fix it.", "--check", "test -f fixed", "--max-rounds", "1"))
	tokens, keepsTotal := r.result().Tokens, r.cli.name == "claude" || r.cli.name == "codex" // the others never report the cut step
	if counted := tokens.Input + tokens.Output; keepsTotal && counted != r.billed() {
		r.Errorf("%d tokens were counted, and %d billed", counted, r.billed())
	}
}

func (r *realRig) quota() {
	r.script = func(string, string) move { return move{quota: true} }
	p, err := startDogged(r.project, r.env, "run", "Fix it.", "--check", "test -f fixed")
	r.must(err)
	defer func() { p.kill(); r.Log(p.stdout.String()) }()
	var result report.Result
	r.must(eventually("a wait", func() bool {
		<-time.After(300 * time.Millisecond) // leaves the program a processor
		result = r.result()
		return result.State != "" && result.State != "active"
	}))
	if wait := time.Until(result.Until); result.State != "waiting" || result.Rounds != 1 || wait < 170*time.Minute || wait > 190*time.Minute {
		r.Errorf("got %+v", result)
	}
}

// serveModel puts the scripted model behind a proxy that drops what only the vendors' own programs send.
func (r *realRig) serveModel() string {
	server, err := modeltest.Listen(func(req *modeltest.Request) modeltest.Reply {
		switch m := r.script(req.Text(), req.Last()); {
		case m.quota:
			return modeltest.QuotaUntil(3 * time.Hour)
		case m.tool != "":
			return modeltest.Call(m.tool, m.args)
		default:
			return modeltest.Say(m.words)
		}
	}, modeltest.AllowRestart(func(*modeltest.Request) bool { return true }), modeltest.Window(1_000_000))
	r.must(err)
	r.Cleanup(server.Close)
	r.billed = func() int { return server.Billed().Total() }
	target, err := url.Parse(server.URL(model.Messages))
	r.must(err)
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(target)
			var body map[string]any
			if p.Out.Body == nil || json.NewDecoder(p.Out.Body).Decode(&body) != nil {
				return
			}
			data, _ := json.Marshal(plainRequest(body))
			p.Out.Body, p.Out.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
		},
		ModifyResponse: r.inCodexTerms,
	})
	r.Cleanup(front.Close)
	return front.URL
}

// plainRequest also flattens Codex's namespaces of tools.
func plainRequest(body map[string]any) map[string]any {
	for _, key := range []string{"client_metadata", "context_management", "text"} {
		delete(body, key)
	}
	items := func(list any) (objects []map[string]any) {
		all, _ := list.([]any)
		for _, item := range all {
			if object, ok := item.(map[string]any); ok {
				objects = append(objects, object)
			}
		}
		return objects
	}
	var tools []any
	for _, tool := range items(body["tools"]) {
		for _, inner := range items(tool["tools"]) {
			inner["name"] = fmt.Sprint(tool["name"], "__", inner["name"])
			tools = append(tools, inner)
		}
		if (tool["type"] == nil || tool["type"] == "function") && tool["defer_loading"] == nil {
			tools = append(tools, tool)
		}
	}
	if delete(body, "tools"); tools != nil {
		body["tools"] = tools
	}
	for _, item := range items(body["input"]) {
		if namespace, ok := item["namespace"]; ok {
			item["name"] = fmt.Sprint(namespace, "__", item["name"])
			delete(item, "namespace")
		}
	}
	return body
}

// inCodexTerms puts the namespace back, and gives a quota the time that a subscription's has.
func (r *realRig) inCodexTerms(response *http.Response) error {
	if r.cli.name != "codex" {
		return nil
	}
	data, err := io.ReadAll(response.Body)
	data = bytes.ReplaceAll(data, []byte(`"name":"mcp__dogged__`), []byte(`"namespace":"mcp__dogged","name":"`))
	if response.StatusCode == http.StatusTooManyRequests {
		data = fmt.Appendf(nil, `{"error":{"type":"usage_limit_reached","plan_type":"plus","resets_at":%d}}`, time.Now().Add(3*time.Hour).Unix())
	}
	response.Header.Del("Content-Length")
	response.Body = io.NopCloser(bytes.NewReader(data))
	return err
}

// serveGemini is as much of Gemini's wire as its program needs.
func (r *realRig) serveGemini() string {
	const tokens = 115
	var calls atomic.Int32
	r.billed = func() int { return tokens * int(calls.Load()) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var body struct{ Contents []json.RawMessage }
		if json.NewDecoder(req.Body).Decode(&body) != nil || len(body.Contents) == 0 {
			http.NotFound(w, req)
			return
		}
		all, _ := json.Marshal(body.Contents)
		m := r.script(string(all), string(body.Contents[len(body.Contents)-1]))
		if m.quota {
			http.Error(w, `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"You have exhausted your capacity on this model. Your quota will reset after 2h59m4s.",
				"details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"QUOTA_EXHAUSTED","domain":"cloudcode-pa.googleapis.com"}]}}`, http.StatusTooManyRequests)
			return
		}
		part := map[string]any{"text": m.words}
		if m.tool != "" {
			part = map[string]any{"functionCall": map[string]any{"name": m.tool, "args": m.args}}
		}
		encoded, _ := json.Marshal(part)
		calls.Add(1)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
			`"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,"thoughtsTokenCount":5,"totalTokenCount":%d}}`+"\n\n", encoded, tokens)
	}))
	r.Cleanup(server.Close)
	return server.URL
}
