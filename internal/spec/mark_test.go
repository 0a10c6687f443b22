package spec_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/dogged/dogged/internal/spec"
)

func replacing(pattern, with string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(s string) string { return re.ReplaceAllString(s, with) }
}

func utf16(order unicode.Endianness) func(string) string {
	return func(s string) string {
		s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
		return s
	}
}

// The ways in which people type a file, end its lines, and encode it.
var (
	typings = map[string][]func(string) string{
		"json": {
			replacing(`: (true|false|\d+)`, `: "$1"`),
			replacing(`(?m)([}"])(\n\s*[\]}])`, "$1,$2"),
			replacing(`(?m)([\[{])$`, `$1 /* "passes": true [ */ // it's {`),
			replacing(`": `, `"：`),
			replacing(`", `, `"，`),
			replacing(`"(title|name)": "([\w ]+)"`, `“$1”: “$2”`),
			replacing(`(?s)^(.*)\n$`, "$1 // the end"),
		},
		"md": {
			replacing(`(?m)^( *)- \[([ x])\] ([^NT]|T00)`, "$1* [$2] $3"),
			replacing(`\[x\]`, "[X]"),
			replacing(`\[x\]`, "［ｘ］"),
			replacing(`(?m)^(### (US-00[1-5]|Task [1-3]|Bước \d)): `, "$1："),
			replacing(`(?m)^(\d)\. `, "$1．"),
			replacing(`(?m)^(#+) ([^T])`, "$1\u00a0$2"),
			replacing(`(?m)([^\n])$`, "$1  "),
		},
	}
	endings = []func(string) string{
		replacing(`\n`, "\r\n"), replacing(`\n`, "\r"), replacing(`([a-m,])\n`, "$1\r\n"), replacing(`\n$`, ""),
	}
	encodings = []func(string) string{
		func(s string) string { return s }, replacing(`^`, "\ufeff"), utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
	}
)

func TestASavedFileReadsAndMarksLikeACleanOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(ways []func(string) string) func(string) string { return ways[random.IntN(len(ways))] }
	texts := fixtures(t)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		t.Run(name, func(t *testing.T) {
			clean := parse(t, name, texts[name])
			_, ext, _ := strings.Cut(name, ".")
			for i := range 4 * len(typings[ext]) {
				typed := pick(typings[ext])(typings[ext][i/4](texts[name]))
				end, encode := pick(endings), encodings[i%4]
				saved := encode(end(typed))
				same(t, clean, parse(t, name, saved))

				task, done := clean.Tasks[random.IntN(len(clean.Tasks))], random.IntN(2) == 0
				marked := checkMark(t, name, []byte(end(typed)), task.ID, done)
				if got, err := spec.Mark(name, []byte(saved), task.ID, done); err != nil || string(got) != encode(string(marked)) {
					t.Errorf("marking %s changed the encoding: %v", task.ID, err)
				}
			}
		})
	}
}

func TestDecomposedVietnamese(t *testing.T) {
	text := read(t, "testdata/vietnamese.md")
	want, got := parse(t, "x.md", text), parse(t, "x.md", norm.NFD.String(text))
	same(t, []any{want.Scope, want.Checks, want.Tasks[1].ID}, []any{got.Scope, got.Checks, got.Tasks[1].ID})
}

// marks matches all that Mark may write or rub out.
var marks = regexp.MustCompile(`, "(passes|tested)": "?(true|false)"?|\[[ xX]\] ?|［[ xｘ]］ ?|✅|true|false|done|todo|blocked|completed|pending|in_progress|open`)

// checkMark holds Mark to its promises, and returns its result.
func checkMark(t *testing.T, name string, data []byte, id string, done bool) []byte {
	t.Helper()
	marked, err := spec.Mark(name, data, id, done)
	if err != nil {
		t.Fatal(err)
	}
	want, got := parse(t, name, string(data)), parse(t, name, string(marked))
	i := slices.IndexFunc(want.Tasks, func(task spec.Task) bool { return task.ID == id })
	if want.Tasks[i].Done = done; done {
		want.Tasks[i].Blocked = ""
	}
	same(t, want, got, cmpopts.IgnoreFields(spec.Spec{}, "Warnings"))
	same(t, marks.ReplaceAllString(string(data), ""), marks.ReplaceAllString(string(marked), ""))

	lines := regexp.MustCompile(`\r\n|\r|\n`)
	before, after := lines.Split(string(data), -1), lines.Split(string(marked), -1)
	for n := range before {
		within := n+1 >= want.Tasks[i].Line && (i+1 == len(want.Tasks) || n+1 < want.Tasks[i+1].Line)
		if !within && before[n] != after[n] {
			t.Errorf("marking %s changed line %d", id, n+1)
		}
	}
	return marked
}

func TestMarkWritesTheFilesOwnDialect(t *testing.T) {
	for _, c := range []struct{ name, open, done, undone string }{
		{"x.json", `[{"id":1,"passes":false,"status":"open"}]`, `[{"id":1,"passes":true,"status":"done"}]`, ""},
		{"x.json", `[{"id":1,"tested":"False"}]`, `[{"id":1,"tested":"True"}]`, ""},
		{"x.json", `[{"id":1,"passes":0}]`, `[{"id":1,"passes":1}]`, ""},
		{"x.json", "```json\n[{“id”：1，“passes”：“no”}]\n```", "```json\n[{“id”：1，“passes”：“yes”}]\n```", ""},
		{"x.json", `[{"id":1,"passes":null}]`, `[{"id":1,"passes":true}]`, `[{"id":1,"passes":false}]`},
		{"x.json", `[{"id":“a” /**/,}]`, `[{"id":“a”, "passes": true /**/,}]`, `[{"id":“a”, "passes": false /**/,}]`},
		{
			"x.json", `[{"id":1,"status":"todo"},{"id":2,"status":"complete"},{"id":3,"status":"todo"}]`,
			`[{"id":1,"status":"complete"},{"id":2,"status":"complete"},{"id":3,"status":"todo"}]`, "",
		},
		{"x.md", "- [ ] A\n  - [ ] a\n- [ ] B", "- [x] A\n  - [x] a\n- [ ] B", ""},
		{"x.md", "- [ ] caf\xe9\r\n- [ ] B\n", "- [x] caf\xe9\r\n- [ ] B\n", ""},
		{"x.md", "## US-1 A\n**Status:** todo\n- [ ] a\n```\n- [ ] b\n```", "## US-1 A\n**Status:** done\n- [x] a\n```\n- [ ] b\n```", ""},
		{"x.md", "## US-1 A", "## [x] US-1 A", "## [ ] US-1 A"},
		{"x.md", "## Steps\n1. A", "## Steps\n1. [x] A", "## Steps\n1. [ ] A"},
	} {
		id := parse(t, c.name, c.open).Tasks[0].ID
		if c.undone == "" {
			c.undone = c.open
		}
		for _, step := range []struct {
			from, want string
			done       bool
		}{{c.open, c.done, true}, {c.done, c.done, true}, {c.done, c.undone, false}, {c.open, c.open, false}} {
			if got, err := spec.Mark(c.name, []byte(step.from), id, step.done); err != nil || string(got) != step.want {
				t.Errorf("Mark(%q, %v) = %q, %v; want %q", step.from, step.done, got, err, step.want)
			}
		}
	}
	if _, err := spec.Mark("x.md", []byte("- [ ] A"), "gone", true); err == nil || !strings.Contains(err.Error(), "no task gone") {
		t.Errorf("marking a task that is gone: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range fixtures(f) {
		f.Add([]byte(text), uint8(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		original := bytes.Clone(data)
		s, err := spec.Parse("spec", data)
		if err != nil || len(s.Tasks) == 0 {
			return
		}
		// Unless a task is blocked, all can be finished.
		done := map[string]bool{}
		for ready := readyIn(s, done, nil); len(ready) > 0; ready = readyIn(s, done, nil) {
			done[ready[0].ID] = true
		}
		if len(done) < len(s.Tasks) && !slices.ContainsFunc(s.Tasks, func(task spec.Task) bool { return task.Blocked != "" }) {
			t.Errorf("only %d of %d tasks become ready", len(done), len(s.Tasks))
		}

		task := s.Tasks[int(pick)%len(s.Tasks)]
		marked, err := spec.Mark("spec", data, task.ID, !task.Done)
		same(t, original, data)
		if err != nil {
			return
		}
		want := ticked(s)
		if want[task.ID] = true; task.Done {
			delete(want, task.ID)
		}
		same(t, want, ticked(parse(t, "spec", string(marked))))
	})
}
