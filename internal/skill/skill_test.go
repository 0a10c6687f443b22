package skill_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/dogged/dogged/internal/skill"
)

// rig is a folder with a home, a project and whatever else a test puts beside them.
type rig struct {
	testing.TB
	*skill.Library
	top string
}

const own = "home/agents/default/skills/"

func newRig(t testing.TB) rig {
	top, err := filepath.EvalSymlinks(t.TempDir())
	r := rig{t, skill.Open(top+"/home", "default", top+"/project"), top}
	r.must(err)
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// path makes the folders that lead to name.
func (r rig) path(name string) string {
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.top, name)), 0o755))
	return filepath.Join(r.top, name)
}

func (r rig) put(name, text string)    { r.must(os.WriteFile(r.path(name), []byte(text), 0o644)) }
func (r rig) link(name, target string) { r.must(os.Symlink(target, r.path(name))) }

func (r rig) skill(dir, description string) {
	r.put(dir+"/SKILL.md", textOf(filepath.Base(dir), description))
}

func textOf(name, description string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\nDo it.\n", name, description)
}

func (r rig) wantFile(name, want string) {
	r.Helper()
	if got, err := os.ReadFile(filepath.Join(r.top, name)); string(got) != want {
		r.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// wantList takes the skills as lines, and a part of each problem.
func (r rig) wantList(want string, problems ...string) {
	r.Helper()
	skills, got := r.List()
	var lines []string
	for _, s := range skills {
		lines = append(lines, s.Line(100))
	}
	if listed := strings.Join(lines, "; "); listed != want {
		r.Errorf("listed %q, want %q", listed, want)
	}
	if !slices.EqualFunc(got, problems, strings.Contains) {
		r.Errorf("the problems are %q, want %q", got, problems)
	}
}

func TestReadsLeniently(t *testing.T) {
	const clean = "---\nname: a\ndescription: Does é.\n---\nBody\n"
	utf16 := []byte{0xff, 0xfe}
	for _, c := range clean {
		utf16 = append(utf16, byte(c), 0)
	}
	front := func(lines string) string { return "---\n" + lines + "\n---\nBody" }
	for _, c := range []struct{ text, name, description, warning string }{
		{clean, "a", "Does é.", ""},
		{"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "a", "Does é.", ""},
		{string(utf16), "a", "Does é.", ""},
		{"\n\n--- \nname: a\ndescription: x --- y\n---\t\nBody", "a", "x --- y", ""},
		{front("name: a\ndescription: >-\n  One\n  two: three"), "a", "One two: three", ""},
		{front("name: a\ndescription: |\n  One\n  ---\n  two"), "a", "One\n---\ntwo", ""},
		{front("name: &n a\ndescription: *n"), "a", "a", ""},
		{front("name: a\ndescription: Use when: asked,\n  or not: ever\nlicense: MIT"), "a", "Use when: asked, or not: ever", "not valid YAML"},
		{front("name: a\ndescription: \"Say \"hi\" now\""), "a", `Say "hi" now`, "not valid YAML"},
		{front("name: 'a'\nhint: [x] [y]\ndescription: >\n  Folded\n  text"), "a", "Folded text", "not valid YAML"},
		{front("name: a\ndescription: >\n\tTabbed\n\ttext"), "a", "Tabbed text", "not valid YAML"},
		{front("name: a\ndescription:\n  - One\n  - Two: three"), "a", "One, Two: three", "should be a string"},
		{front("name: a\ndescription: x\nallowed-tools: [Read]"), "a", "x", "should be a string"},
		{front("name: a\ndescription: x\nmetadata: {a: {b: c}}"), "a", "x", "keys to strings"},
		{front("name: a\ndescription: x\nversion: 1"), "a", "x", "lacks: version"},
		{front("name: a\ndescription: Fix #12"), "a", "Fix", "begins a comment"},
		{front("Name: a\ndescription: x"), "a", "x", "lower case"},
		{front("name: 010\ndescription: no"), "010", "no", "not that of its folder"},
		{front("name: PDF Tools\ndescription: x"), "PDF Tools", "x", "lower-case letters"},
		{front("description: x"), "a", "x", "no name"},
		{front("name: a\ndescription: ~"), "a", "Body", "no description"},
		{front("name: a\ndescription: " + strings.Repeat("é", 1025)), "a", strings.Repeat("é", 1025), "over 1024"},
		{"---\nname: a\ndescription: x\n\nBody", "a", "x", "does not end"},
		{"# Title\n\nFirst\nlines.\n\nBody", "a", "First lines.", "no front matter"},
	} {
		r := newRig(t)
		r.put("project/skills/a/SKILL.md", c.text)
		s, err := r.Find("a")
		r.must(err)
		warned := strings.Join(s.Warnings, "\n")
		if s.Name != c.name || s.Description != c.description || !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%q gave %+v", c.text, s)
		}
		if text, err := r.Read(s); !strings.HasSuffix(skill.Body(text), "Body") || strings.Contains(skill.Body(text), "name") {
			t.Errorf("%q has the body %q (%v)", c.text, skill.Body(text), err)
		}
	}
}

func TestPublicSamples(t *testing.T) {
	const samples = "../../../shared/samples/skills/"
	index, err := os.ReadFile(samples + "index.tsv")
	if err != nil {
		t.Skip("the samples are absent:", err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells, r := strings.Split(row, "\t"), newRig(t)
		data, err := os.ReadFile(samples + cells[0])
		r.must(err)
		r.put("project/"+strings.TrimPrefix(cells[2], "workspace/"), string(data))
		skills, _ := r.List()
		if len(skills) != 1 || skills[0].Name != cells[4] || skills[0].Warnings == nil {
			t.Fatalf("%s gave %+v", cells[0], skills)
		}
		if d := skills[0].Description; !strings.Contains(string(data), ": "+d+"\n") && !strings.Contains(string(data), `: "`+d+"\"\n") {
			t.Errorf("%s is described as %q", cells[0], d)
		}
	}
}

func TestPrecedence(t *testing.T) {
	r := newRig(t)
	r.wantList("")
	r.skill(own+"a", "own")
	r.skill("project/.agents/skills/a", "agents")
	r.skill("project/.agents/skills/b", "agents")
	r.skill("project/.claude/skills/b", "agents") // a mere copy
	r.skill("project/.claude/skills/c", "claude")
	r.skill("project/skills/c", "plain")
	r.skill("project/skills/c/d", "nested")
	r.skill("project/skills/c/node_modules/x", "clutter")
	r.put("project/skills/.curated/e/skill.md", textOf("e", "lower"))
	r.wantList("a: own; b: agents; c: claude; d: nested; e: lower", "also has the name a", "also has the name c")
}

func TestSeesChanges(t *testing.T) {
	r := newRig(t)
	r.skill("project/skills/a", "first")
	r.wantList("a: first")
	r.skill("project/skills/a", "second")
	r.wantList("a: second")
	r.must(os.RemoveAll(r.path("project/skills/a")))
	r.wantList("")
}

func TestLinks(t *testing.T) {
	r := newRig(t)
	r.skill("outside/mine", "linked")
	r.link(own+"mine", r.path("outside/mine"))
	r.skill("project/.agents/skills/a", "once")
	r.link("project/.claude/skills", "../.agents/skills")
	r.skill("project/vendor/b", "absolute")
	r.link("project/skills/b", r.path("project/vendor/b"))
	r.link("project/skills/loop", ".")
	r.skill("outside/far", "private")
	r.link("project/skills/far", "../../outside/far")
	r.link("project/skills/file/SKILL.md", "../../../outside/far/SKILL.md")
	r.link("project/skills/gone", "nowhere")
	r.wantList("a: once; b: absolute; mine: linked", "leads out", "leads out", "no such file")

	r.put("project/vendor/b/scripts/run.sh", "")
	r.link("project/vendor/b/stolen", "../../../outside/far/SKILL.md")
	s, err := r.Find("b")
	r.must(err)
	if names, err := r.Bundled(s); !slices.Equal(names, []string{"scripts/run.sh"}) {
		t.Errorf("its files are %q (%v)", names, err)
	}
}

func TestHomeInTheWorkspaceStaysHidden(t *testing.T) {
	r := newRig(t)
	r.Library = skill.Open(r.top+"/home", "default", r.top)
	r.put("home/keys.json", "private")
	r.link("skills/a/SKILL.md", "../../home/keys.json")
	r.skill(own+"b", "own")
	r.wantList("b: own", "into Dogged's home")
}

func TestUnusableFilesHideNoOthers(t *testing.T) {
	r := newRig(t)
	r.must(syscall.Mkfifo(r.path("project/.agents/skills"), 0o600))
	r.must(syscall.Mkfifo(r.path("project/skills/a/SKILL.md"), 0o600))
	r.put("project/skills/b/SKILL.md", "\x00\x01\x02\x00\x00")
	r.put("project/skills/c/SKILL.md", "")
	r.put("project/skills/d/SKILL.md", strings.Repeat("x", 1<<20+1))
	r.skill("project/skills/e", "fine")
	r.skill("project/skills/1/2/3/4/5/6/f", "deep")
	r.wantList("e: fine", "not a regular file", "binary", "no instructions", "over 1024 kB", "over 6 deep")
}

func TestComposedSkillsAreStrict(t *testing.T) {
	r := newRig(t)
	for _, bad := range [][3]string{{"A", "x", "x"}, {"a--b", "x", "x"}, {"../a", "x", "x"}, {"", "x", "x"}, {"a", " ", "x"}, {"a", strings.Repeat("x", 1025), "x"}, {"a", "x", "\n"}} {
		if _, err := skill.Compose(bad[0], bad[1], bad[2]); !errors.Is(err, skill.ErrInvalid) {
			t.Errorf("%.20q gave %v", bad, err)
		}
	}
	words := rapid.Custom(func(t *rapid.T) string { return "x" + rapid.StringN(0, 40, -1).Draw(t, "text") })
	for seed := range 100 {
		text, err := skill.Compose("123", words.Example(seed), "---\nBody")
		r.must(err)
		var front struct{ Name, Description any }
		r.must(yaml.Unmarshal([]byte(text), &front))
		r.put(own+"123/SKILL.md", text)
		skills, _ := skill.Open(r.top+"/home", "default", "").List()
		if s := skills[0]; s.Warnings != nil || front.Name != "123" || front.Description != s.Description || skill.Body(text) != "---\nBody" {
			t.Fatalf("%q gave %+v", text, s)
		}
	}
}

func TestNoVersionIsLost(t *testing.T) {
	const history = "home/agents/default/skill-history/a/"
	r := newRig(t)
	r.put(own+"group/other-name/skill.md", textOf("a", "one"))
	r.put(own+"group/other-name/run.sh", "script")
	r.must(r.Write("a", textOf("a", "second")))
	r.must(r.Write("a", textOf("a", "second")))
	r.wantList("a: second")
	_, err := r.Remove("a")
	r.must(err)
	r.wantList("")
	r.wantFile(history+"1/SKILL.md", textOf("a", "one"))
	r.wantFile(history+"2/skill.md", textOf("a", "second"))
	r.wantFile(history+"2/run.sh", "script")

	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			if err := skill.Open(r.top+"/home", "default", "").Write("a", textOf("a", fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if kept, _ := os.ReadDir(r.path(history)); len(kept) != 2+3 {
		t.Errorf("the history holds %v", kept)
	}
}

func TestRefusedChanges(t *testing.T) {
	r := newRig(t)
	r.put(own+"folder/SKILL.md", textOf("parent", "x"))
	r.skill(own+"folder/child", "x")
	r.skill("project/skills/theirs", "x")
	r.skill("outside/set/member", "x")
	r.link(own+"set", r.path("outside/set"))
	for name, text := range map[string]string{"folder": textOf("folder", "x"), "../up": textOf("../up", "x"), "a": textOf("b", "x"), "c": ""} {
		if err := r.Write(name, text); !errors.Is(err, skill.ErrInvalid) {
			t.Errorf("writing %s gave %v", name, err)
		}
	}
	for _, name := range []string{"parent", "theirs", "member"} {
		if _, err := r.Remove(name); !errors.Is(err, skill.ErrInvalid) {
			t.Errorf("removing %s gave %v", name, err)
		}
	}
	r.wantList("child: x; member: x; parent: x; theirs: x")

	r.skill("outside/linked", "x")
	r.link(own+"linked", r.path("outside/linked"))
	_, err := r.Remove("linked")
	r.must(err)
	r.wantFile("outside/linked/SKILL.md", textOf("linked", "x"))
	if _, err := r.Find("linked"); !errors.Is(err, skill.ErrNotFound) {
		t.Errorf("after its removal: %v", err)
	}
}

// BenchmarkList is the cost that a turn pays for 100 skills.
func BenchmarkList(b *testing.B) {
	r := newRig(b)
	for i := range 100 {
		r.skill(fmt.Sprint("project/skills/s", i), strings.Repeat("word ", 50))
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			skill.Open(r.top+"/home", "default", r.top+"/project").List()
		}
	})
	b.Run("again", func(b *testing.B) {
		for b.Loop() {
			r.List()
		}
	})
}
