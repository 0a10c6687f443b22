package mcp_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/vault"
)

// reference is a program of the protocol's authors, which .ci/run installs from npm.
func reference(t *testing.T, program string, args ...string) *exec.Cmd {
	path, _ := filepath.Abs("testdata/node_modules/.bin/" + program)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is missing; run npm --prefix internal/mcp/testdata ci", program)
	}
	node := cmp.Or(os.Getenv("DOGGED_TEST_NODE"), "node")
	if exec.Command(node, "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() != nil {
		t.Skip("this needs Node 22 or later, on PATH or in DOGGED_TEST_NODE")
	}
	loopback, _ := filepath.Abs("testdata/loopback.cjs")
	cmd := exec.CommandContext(t.Context(), node, append([]string{path}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), `NODE_OPTIONS=--require "` + loopback + `"`, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

func (r *rig) serve(cmd *exec.Cmd) (address string) {
	cmd.Env = append(cmd.Env, "PORT=0")
	printed, err := cmd.StdoutPipe()
	r.must(errors.Join(err, cmd.Start()))
	r.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://") {
			address = lines.Text()
			break
		}
	}
	go io.Copy(io.Discard, printed) //nolint:errcheck // It is only a log.
	return address
}

func TestServerEverything(t *testing.T) {
	t.Parallel()
	for transport, path := range map[string]string{"stdio": "", "streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			r, cmd := newRig(t), reference(t, "mcp-server-everything", transport)
			if path == "" {
				r.add(mcpconfig.Entry{Command: cmd.Path, Args: cmd.Args[1:]})
			} else {
				r.add(mcpconfig.Entry{URL: r.serve(cmd) + path}) // with no type, so that SSE must be found out
			}
			listing, err := r.Tools(t.Context(), "it")
			r.must(err)
			sum, _ := listing.Find("get-sum")
			r.wantIn(string(sum.Schema), `"required":["a","b"]`)
			r.wantIn(r.call("get-sum", `{"a":2,"b":3}`).Text, "is 5")
			r.wantIn(r.call("get-structured-content", `{"location":"Chicago"}`).Text, `"temperature"`)
			if got := r.call("get-tiny-image", "{}"); len(got.Images) != 1 {
				t.Errorf("no image in %q", got.Text)
			}
			if got := r.call("get-sum", `{"a":"two"}`); !got.Failed {
				t.Errorf("bad arguments gave %q", got.Text)
			}
			_, link, _ := strings.Cut(r.call("get-resource-links", `{"count":1}`).Text, "[resource ")
			link, _, _ = strings.Cut(link, "]")
			r.wantIn(r.call("read_resource", `{"uri":"`+link+`"}`).Text, "Resource 1")
			r.wantIn(r.call("list_resources", "{}").Text, "[resource demo://")
		})
	}
}

func TestConformance(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := reference(t, "conformance", "client", "--suite", "all", "--command", self, "--timeout", "120000", "--expected-failures", "testdata/unsupported.yml")
	cmd.Env = append(cmd.Env, role+"=client", "TMPDIR="+t.TempDir())
	printed, err := cmd.CombinedOutput()
	_, summary, _ := strings.Cut(string(printed), "SUITE SUMMARY")
	if t.Log(summary); err != nil || !strings.Contains(summary, "auth/scope-step-up") {
		t.Errorf("%v\n%s", err, printed)
	}
}

// playClient does in a scenario what a session and its owner would: it calls every
// tool, and logs in when it is told to.
func playClient(address string) error {
	home, err := os.MkdirTemp("", "")
	if err != nil {
		return err
	}
	hub := &mcp.Hub{Home: home, Vault: vault.Open(home), HTTP: new(http.Transport), Environ: func() []string { return nil }}
	defer hub.Close()
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		Calls  []call `json:"toolCalls"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios have none
	client := mcpconfig.OAuth{ClientID: given.ID, ClientSecret: given.Secret, ClientMetadataURL: "https://conformance-test.local/client-metadata.json"}
	c, e := hub.For("", ""), mcpconfig.Entry{Name: "it", URL: address, OAuth: client}
	if strings.Contains(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "elicitation") {
		e.Timeout = 1 // its question is never heard
	}
	if err := c.Add(e); err != nil {
		return err
	}
	for logins := 0; ; logins++ {
		if err := callAll(c, given.Calls); !errors.Is(err, mcp.ErrNeedsLogin) || logins == 2 {
			return err
		}
		login, err := c.Login(context.Background(), "it")
		if err == nil {
			err = browse(login)
		}
		if err != nil {
			return err
		}
	}
}

type call struct {
	Name      string
	Arguments json.RawMessage
}

// callAll makes the calls that a scenario asks for or, with none, calls every tool.
func callAll(c *mcp.Connectors, calls []call) error {
	listing, err := c.Tools(context.Background(), "it")
	if calls == nil {
		args := `{"a":2,"b":3}`
		if rich, ok := listing.Find("json_schema_2020_12_tool"); ok { // which is to be sent back as it was kept
			args = `{"schema":` + string(rich.Schema) + `}`
		}
		for _, t := range listing.Tools {
			if t.Method == "" {
				calls = append(calls, call{t.Name, []byte(args)})
			}
		}
	}
	for _, call := range calls {
		if err == nil {
			_, err = c.Call(context.Background(), "it", mcp.Tool{Name: call.Name}, call.Arguments)
		}
	}
	return err
}
