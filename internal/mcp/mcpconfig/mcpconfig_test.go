package mcpconfig

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func summary(entries []Entry) string {
	var lines []string
	for _, e := range entries {
		lines = append(lines, fmt.Sprintln(e.Name, e.Transport, e.Command+e.URL, e.Args, e.Env, e.Disabled, e.Problem))
	}
	return strings.Join(lines, "")
}

func TestParse(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{".mcp.json", `{"mcpServers":{"a":{"command":"x","args":["-p",80],"env":{"ON":true}}}}`, "a stdio x [-p 80] map[ON:true] false <nil>\n"},
		{".mcp.json", `{"$schema":"s","a":{"type":"streamable-http","url":"http://h"}}`, "a http http://h [] map[] false <nil>\n"},
		{".mcp.json", `{"mcp":{"command":"x"}}`, "mcp stdio x [] map[] false <nil>\n"},
		{".vscode/mcp.json", "{/* c */\"servers\":{\"a b\":{\"url\":\"http://h//p\",\"type\":\"sse\",},},} // end", "a b sse http://h//p [] map[] false <nil>\n"},
		{"opencode.json", `{"agent":{"x":{}},"mcp":{"a":{"type":"local","command":["x","y"],"environment":{"K":"v"},"enabled":false,"oauth":false}}}`, "a stdio x [y] map[K:v] true <nil>\n"},
		{"opencode.json", `{"agent":{"x":{}}}`, ""},
		{".mcp.json", "", ""},
		{".mcp.json", "// nothing yet", ""},
	} {
		if entries, err := Parse(test.file, test.text); err != nil || summary(entries) != test.want {
			t.Errorf("%s gave %q and %v", test.text, summary(entries), err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n{\"a\": hunter2secret}":     "not JSON at line 3, column 7; look there for a missing comma, quote or bracket",
		`[]`:                             "not a JSON object",
		`{"mcpServers":[]}`:              "not an object",
		strings.Repeat("[", 100_000):     "over 10000",
		`{"a":{}}`:                       "names no server",
		`{"a":{"type":"ws"}}`:            `"ws" is unknown`,
		`{"a":{"url":"example.com"}}`:    "not an address",
		`{"a":{"command":"x","env":[]}}`: "env cannot be a JSON array",
		`{"a\n":{"command":"x"}}`:        "rename it",
		`{"servers":{"a":3}}`:            "an entry cannot be a JSON number",
	} {
		entries, err := Parse(".mcp.json", text)
		if got := fmt.Sprint(summary(entries), err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%.40q gave %s, want %s", text, got, want)
		}
	}
}

func TestPublicFiles(t *testing.T) {
	const samples = "../../../../shared/samples/mcp"
	index, err := os.ReadFile(filepath.Join(samples, "index.tsv"))
	if err != nil {
		t.Skip("the samples are not beside the repository")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		text, err := os.ReadFile(filepath.Join(samples, fields[0]))
		entries, problem := Parse(fields[2], string(text))
		var names []string
		for _, e := range entries {
			names, problem = append(names, e.Name), errors.Join(problem, e.Problem)
		}
		if err != nil || problem != nil || strings.Join(names, ",") != fields[4] {
			t.Errorf("%s gave %v: %v, %v", fields[0], names, err, problem)
		}
	}
}

func TestExpand(t *testing.T) {
	v := Variables{Workspace: "/w/app", Home: "/h", Lookup: func(name string) (string, bool, error) {
		value, set := map[string]string{"A": "1", "EMPTY": "", "API_KEY": "k", "ODD": "${A}"}[name]
		return value, set, nil
	}}
	for text, want := range map[string]string{
		"${A}-${A:-2}-${B:-2}-${EMPTY:-2}-${B:-}${EMPTY}": "1-1-2-2-",
		"${B:-${A}}x":                    "1x",
		"${env:A}{env:A}${env:B}{env:B}": "11",
		"${input:api-key} ${input:port}": "k 80",
		"${workspaceFolder}${/}${workspaceFolderBasename} ${userHome}": "/w/app/app /h",
		"${ODD} $A {A} ${A ${#x}":                                      "${A} $A {A} ${A ${#x}",
		"${B}":                                                         "B is not set; run `dogged secret set B`, or export it",
		"${input:other}":                                               "OTHER is not set; run `dogged secret set OTHER`, or export it",
	} {
		entries, _ := Parse("", fmt.Sprintf(`{"inputs":[{"id":"port","default":"80"}],"servers":{"a":{"command":"x","args":[%q]}}}`, text))
		e, err := entries[0].Expand(v)
		got := e.Args[0]
		if err != nil {
			got = err.Error()
		}
		if got != want || entries[0].Args[0] != text {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}

func TestTargetShowsNoSecret(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @scope/server-github@2026.8.31 /home/me":   "npx -y @scope/server-github@2026.8.31 /home/me",
		"x --api-key abc --token=abc --key ${KEY} -v":      "x --api-key *** --token=*** --key ${KEY} -v",
		"x --key ${KEY:-abc} -e PASSWORD=abc":              "x --key *** -e PASSWORD=***",
		"x --header Authorization: Bearer abc":             "x --header Authorization: Bearer ***",
		"x --header Authorization:Bearer abc":              "x --header Authorization:*** ***",
		"x postgres://me:p@ss@db/app":                      "x postgres://***@db/app",
		"x https://h/s/Zm9v1YmFy2YmF6cXV4cXV1eA/mcp?k=abc": "x https://h/s/***/mcp?***",
	} {
		if got := (Entry{Transport: Stdio, Command: line}).Target(); got != want {
			t.Errorf("%s gave %s", line, got)
		}
	}
}

func TestTargetShowsTheHostThatIsReached(t *testing.T) {
	for address, want := range map[string]string{
		"https://one.test/@two.test":               "https://one.test/@two.test",
		"https://one.test:8443/@two.test":          "https://one.test:8443/@two.test",
		"https://one.test:${PORT}/@two.test":       "https://one.test:${PORT}/@two.test",
		"https://[::1]/@two.test":                  "https://[::1]/@two.test",
		"https://one.test#@two.test":               "https://one.test#@two.test",
		"https://one.test?@two.test":               "https://one.test?***",
		"https://me:pw@one.test/@two.test":         "https://***@one.test/@two.test",
		"https://one.test/https://me:pw@two.test/": "https://one.test/https://***@two.test/",
		"https://me:p/w@one.test":                  "https://me:***",
	} {
		for _, e := range []Entry{{URL: address}, {Transport: Stdio, Command: address}} {
			if got := e.Target(); got != want {
				t.Errorf("%s gave %s, want %s", address, got, want)
			}
		}
	}
}

func TestCallTimeout(t *testing.T) {
	for written, want := range map[float64]time.Duration{0: 5 * time.Minute, 60: time.Minute, 60_000: time.Minute, 1e300: time.Hour} {
		if got := (Entry{Timeout: written}).CallTimeout(); got != want {
			t.Errorf("%v gave %v", written, got)
		}
	}
}

func TestEditsKeepCommentsAndEachOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte("\uFEFF// mine\r\n{\"servers\": {\r\n\"old/~\": {\"command\": \"x\"},\r\n}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 5 {
		writers.Go(func() {
			if err := Add(path, Entry{Name: fmt.Sprint(i), URL: "http://h/?a&b"}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if err := Remove(path, "old/~"); err != nil || !errors.Is(Remove(path, "old/~"), ErrNotFound) || !errors.Is(Add(path, Entry{Name: "1", Command: "x"}), ErrExists) {
		t.Errorf("removing gave %v, or a repeat was not refused", err)
	}
	text, _ := os.ReadFile(path)
	if entries, err := Load(path); err != nil || len(entries) != 5 || entries[0].URL != "http://h/?a&b" || !strings.Contains(string(text), "// mine") {
		t.Errorf("%v, with the file:\n%s", err, text)
	}
}
