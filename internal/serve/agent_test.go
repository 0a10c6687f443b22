package serve_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/api"
)

const secretValue = "a-made-up-value"

func (s *site) put(path, text string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

func TestAStaleEditOfMemoryIsMergedOrRefused(t *testing.T) {
	s := newSite(t)
	const page = "/v1/memory/pages/facts"
	s.want(200, `"version":0`, "GET "+page, nil)
	s.want(200, "", "PUT "+page, api.MemoryEdit{Text: "tea\nand\nrice\n"})
	s.want(200, "", "PUT "+page, api.MemoryEdit{Text: "coffee\nand\nrice\n", Base: 1})
	s.want(200, `coffee\nand\nphở`, "PUT "+page, api.MemoryEdit{Text: "tea\nand\nphở\n", Base: 1})
	s.want(409, "changed meanwhile", "PUT "+page, api.MemoryEdit{Text: "milk\nand\nrice\n", Base: 1})
	s.want(200, `-tea\n+coffee`, "GET "+page+"/diff?from=1&to=2", nil)
	s.want(200, `"page":"facts.md"`, "GET /v1/memory/search?q=pho", nil)

	s.want(204, "", "DELETE "+page, nil)
	s.want(200, `"pages":[]`, "GET /v1/memory", nil)
	s.want(200, `"version":4`, "GET /v1/memory/history?page=facts", nil)
	s.want(404, "its latest is 4", "POST "+page+"/restore", api.MemoryRestore{Version: 9})
	s.want(200, `tea\nand\nrice`, "POST "+page+"/restore", api.MemoryRestore{Version: 1})
	s.want(400, "not a page's name", "GET /v1/memory/pages/.hidden", nil)
	s.want(400, "split", "PUT /v1/memory/pages/long", api.MemoryEdit{Text: strings.Repeat("a\n", 1<<20)})
}

func TestASecretTypedIntoAFileIsMasked(t *testing.T) {
	s := newSite(t)
	s.want(204, "", "PUT /v1/secrets/KEY", api.SecretChange{Value: secretValue})
	s.put(filepath.Join(s.home, "agents/default/memory/note.md"), "door "+secretValue)
	s.put(filepath.Join(s.dir, "skills/door/SKILL.md"), "door "+secretValue)
	for _, path := range []string{"memory/pages/note?", "memory/pages/note/diff?to=1&", "memory/search?q=door&", "skills?", "skills/door?"} {
		if body := s.want(200, "door", "GET /v1/"+path+"dir="+s.dir, nil).body; strings.Contains(body, secretValue) {
			t.Errorf("%s gave %s", path, body)
		}
	}
}

func TestOnlyTheAgentsOwnSkillsChange(t *testing.T) {
	s := newSite(t)
	s.put(filepath.Join(s.dir, "skills/theirs/SKILL.md"), "No front matter.")
	s.want(200, `"warnings"`, "GET /v1/skills?dir="+s.dir, nil)
	s.want(404, "no such skill", "DELETE /v1/skills/theirs", nil)

	skill := api.NewSkill{Name: "mine", Description: "For tests.", Instructions: "Begin."}
	s.want(204, "", "POST /v1/skills", skill)
	s.want(409, "already", "POST /v1/skills", skill)
	s.want(400, "nothing was changed", "POST /v1/skills", api.NewSkill{Name: "Not A Name"})
	read := ask[api.SkillText](s.caller, "GET /v1/skills/mine?dir="+s.dir, nil)
	s.want(204, "", "PUT /v1/skills/mine", api.SkillEdit{Text: read.Text + "End.", Revision: read.Revision})
	s.want(409, "changed meanwhile", "PUT /v1/skills/mine", api.SkillEdit{Text: read.Text, Revision: read.Revision})
	s.want(200, "End.", "GET /v1/skills/mine?dir="+s.dir, nil)
	s.want(204, "", "DELETE /v1/skills/mine", nil)
	s.want(404, "no such skill", "GET /v1/skills/mine?dir="+s.dir, nil)
}

func TestOnlyWhatWasShownIsTrusted(t *testing.T) {
	s := newSite(t)
	file, in := filepath.Join(s.dir, ".mcp.json"), "?dir="+s.dir
	s.put(file, `{"it": {"command": "notes", "args": ["--token", "plain-key", "--api-key=plain-key", "--password", "$(date)"],
		"env": {"API_KEY": "plain-key", "NODE_OPTIONS": "--require ./x.js", "OTHER_TOKEN": "${MINE}", "SITE": "https://one.test/@two.test?k=plain-key", "DB": "db://me:plain-key@localhost/a"}}}`)
	s.want(200, `"state":"untrusted"`, "GET /v1/connectors"+in, nil)
	s.want(400, "not trusted", "POST /v1/connectors/it/test"+in, nil)

	shown := ask[api.Trust](s.caller, "GET /v1/trust"+in, nil)
	text := shown.Connectors[0].Text
	for _, part := range []string{"notes --token", "$(date)", "NODE_OPTIONS=--require ./x.js", "${MINE}", "@localhost/a", "https://one.test/"} {
		if !strings.Contains(text, part) || strings.Contains(text, "plain-key") {
			t.Errorf("want %s, and no key, in:\n%s", part, text)
		}
	}
	s.put(file, `{"it": {"command": "another"}}`)
	s.want(409, "read it again", "PUT /v1/trust"+in, api.TrustGiven{Digest: shown.Digest})
	s.want(204, "", "PUT /v1/trust"+in, api.TrustGiven{Digest: ask[api.Trust](s.caller, "GET /v1/trust"+in, nil).Digest})
	s.want(200, `"state":"untried"`, "GET /v1/connectors"+in, nil)
	s.want(404, "remove it from the repository", "DELETE /v1/connectors/it"+in, nil)
	s.want(204, "", "DELETE /v1/trust"+in, nil)
	s.want(200, `"trusted":false`, "GET /v1/trust"+in, nil)
}

func TestAConnectorsValuesAreNeverGivenBack(t *testing.T) {
	s := newSite(t)
	in := "?dir=" + s.dir
	added := api.NewConnector{Name: "it", Command: filepath.Join(s.dir, "missing"), Env: map[string]string{"SETTING": secretValue}}
	s.want(204, "", "POST /v1/connectors", added)
	s.want(409, "already", "POST /v1/connectors", added)
	s.want(400, "either", "POST /v1/connectors", api.NewConnector{Name: "bare"})
	s.want(400, "missing", "POST /v1/connectors/it/test"+in, nil)
	s.want(400, "has no login", "POST /v1/connectors/it/login"+in, nil)
	s.want(404, "begin one", "GET /v1/connectors/it/login"+in, nil)
	if body := s.want(200, `"state":"failed"`, "GET /v1/connectors"+in, nil).body; strings.Contains(body, secretValue) {
		t.Error(body)
	}
	s.want(204, "", "DELETE /v1/connectors/it"+in, nil)
	s.want(200, `"connectors":[]`, "GET /v1/connectors"+in, nil)
}
