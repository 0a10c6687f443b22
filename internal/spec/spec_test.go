package spec_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dogged/dogged/internal/spec"
)

const samples = "../../../shared/samples/specs"

func parse(t testing.TB, name, text string) *spec.Spec {
	t.Helper()
	s, err := spec.Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// fixtures gives the text of each file in testdata by its name.
func fixtures(t testing.TB) map[string]string {
	names, _ := filepath.Glob("testdata/*.*")
	texts := map[string]string{}
	for _, name := range names {
		texts[filepath.Base(name)] = read(t, name)
	}
	return texts
}

func same(t testing.TB, want, got any, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(opts, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// summary gives a task as "label|title", followed by whatever else is set.
func summary(task spec.Task) string {
	s := task.Label + "|" + task.Title
	add := func(set bool, format string, args ...any) {
		if set {
			s += fmt.Sprintf(format, args...)
		}
	}
	add(task.Done, " done")
	add(task.Blocked != "", " blocked")
	add(task.Parallel, " parallel")
	add(task.Priority != 0, " priority=%v", task.Priority)
	add(task.After != 0, " after=%d", task.After)
	add(len(task.DependsOn) > 0, " needs=%v", task.DependsOn)
	add(len(task.Checks) > 0, " checks=%q", task.Checks)
	add(len(task.Criteria) > 0, " criteria=%d", len(task.Criteria))
	return s
}

func summaries(tasks []spec.Task) (list []string) {
	for _, task := range tasks {
		list = append(list, summary(task))
	}
	return list
}

func TestFormats(t *testing.T) {
	for name, c := range map[string]struct {
		want  spec.Spec
		tasks []string
	}{
		"stories.json": {
			spec.Spec{
				Format: spec.Ralph, Title: "Shelf", Objective: "Lend books.", Context: "stack: Go", Branch: "ralph/loans",
				Checks: []string{"go vet ./...", "go test ./..."}, Criteria: []string{"Typecheck passes"},
			},
			[]string{
				`US-001|Store loans done priority=2 checks=["go test ./loans"] criteria=2`,
				"US-002|List loans parallel priority=3 needs=[US-001]",
				"US-003|Send reminders blocked priority=1",
				"US-004|Renew a loan priority=4",
			},
		},
		"array.json": {
			spec.Spec{
				Format: spec.Ralph, Objective: "Do what array.json asks.",
				Warnings: []string{"array.json, line 5: the fields of 9 disagree on whether it is done, so it counts as not done"},
			},
			[]string{"|A reader can sign in priority=2", "7|Sign out done priority=1", "8|Reset a password parallel priority=2 needs=[7]", "9|Delete an account priority=2"},
		},
		"prd.md": {
			spec.Spec{
				Format: spec.PRD, Title: "PRD: Loans", Objective: "PRD: Loans", Context: "## Introduction\n\nReaders borrow books.",
				Constraints: []string{"Out of scope: Payments"}, Checks: []string{"pnpm typecheck", "pnpm test"},
				Criteria: []string{"`pnpm typecheck` - Type checking", "`grep -c loan index.md` must show 2", "For UI stories, also include: `pnpm e2e`"},
			},
			[]string{
				`US-001|Store loans done priority=2 checks=["pnpm build"] criteria=2`,
				"US-002|List loans parallel priority=1 needs=[US-001] criteria=2",
				"US-003|Renew a loan priority=2 criteria=1",
				"US-004|Fines blocked priority=2",
				"US-005|Returns done priority=2",
			},
		},
		"speckit.md": {
			spec.Spec{
				Format: spec.SpecKit, Title: "Tasks: Loans", Objective: "Tasks: Loans",
				Context: "## Phase 2: User Story 1 - Borrow (Priority: P1)\n\n**Goal**: A reader borrows a book.\n\n## Parallel Example\n\n```bash\n- [ ] T099 Not a task\n```",
			},
			[]string{
				"T001|Create the module done", "T002|Add the linter parallel after=1", "T003|Add CI parallel after=1",
				"T004|[US1] Test the route parallel after=3", "T005|[US1] Add the model parallel after=4 criteria=1",
				"T006|[US1] Add the service (depends on T003-T005) after=5 needs=[T003 T004 T005]",
			},
		},
		"openspec.md": {
			spec.Spec{Format: spec.OpenSpec, Objective: "Do what openspec.md asks."},
			[]string{"1.1|Add the table done", "1.2|Add the route after=1", "2.1|Run `openspec validate --strict` after=2"},
		},
		"superpowers.md": {
			spec.Spec{Format: spec.Superpowers, Title: "Loans Implementation Plan", Objective: "Lend books.", Context: "**Architecture:** One table."},
			[]string{
				`Task 1|The table checks=["go test ./loans"]`, `Task 2|The page after=1 checks=["cd web && npm test"]`,
				"Task 3|The guide parallel needs=[the-table-bc2a41fc]",
			},
		},
		"plan.md": {
			spec.Spec{
				Format: spec.Plan, Title: "Plan: cache prices", Objective: "Serve prices from a cache.", Context: "## Context\n\nPrices are slow.",
				Scope:       []string{"internal/price/**", "go.mod", "go.sum"},
				Constraints: []string{"Scope: The checkout flow", "Out of scope: Taxes", "No new service"},
				Criteria:    []string{"Go to the page and look", "`go test ./old` should fail"}, Checks: []string{"go test ./...", "go vet ./..."},
			},
			[]string{"1|Add the cache", "2|Use it done after=1", "3|Measure it after=2"},
		},
		"chinese.md": {
			spec.Spec{
				Format: spec.Plan, Title: "价格缓存", Objective: "从缓存读取价格。", Scope: []string{"src/price/**"},
				Constraints: []string{"Scope: 结算流程", "不新增服务"}, Criteria: []string{"页面显示价格"}, Checks: []string{"npm test"},
			},
			[]string{"1|增加缓存", "2|使用缓存 after=1"},
		},
		"vietnamese.md": {
			spec.Spec{
				Format: spec.Plan, Objective: "Đọc giá từ bộ nhớ đệm.", Scope: []string{"src/price/**"},
				Constraints: []string{"Không thêm dịch vụ"}, Checks: []string{"npm test"},
			},
			[]string{"Bước 1|Thêm bộ nhớ đệm", "Bước 2|Dùng nó after=1"},
		},
		"checklist.md": {
			spec.Spec{
				Format: spec.Checklist, Title: "Chores", Objective: "Chores", Context: "- [Docs](docs.md) are elsewhere\n\n## Future work\n\n- Rewrite it all",
				Warnings: []string{"checklist.md, line 9: this box is not taken as a task; move it among the tasks if it is one"},
			},
			[]string{"|Rename the package", "|Drop the old flag done"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := parse(t, name, read(t, "testdata/"+name))
			same(t, c.tasks, summaries(got.Tasks))
			c.want.Path, got.Tasks = name, nil
			same(t, c.want, *got)
		})
	}
}

func TestSamples(t *testing.T) {
	index, err := os.ReadFile(samples + "/index.tsv")
	if err != nil {
		t.Skipf("the samples are not in %s", samples)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0], func(t *testing.T) {
			text := read(t, samples+"/"+cells[0])
			s := parse(t, cells[2], text)
			same(t, cells[4:6], []string{strconv.Itoa(len(s.Tasks)), strconv.Itoa(len(ticked(s)))})
			same(t, []string{}, s.Warnings)
			for _, task := range []spec.Task{s.Tasks[0], s.Tasks[len(s.Tasks)-1]} {
				checkMark(t, cells[2], []byte(text), task.ID, !task.Done)
			}
		})
	}
}

func TestTasksInMarkdown(t *testing.T) {
	for text, want := range map[string][]string{
		"## Plan\n### 1. Add it\nHow.\n### 2. Use it\n### Risks\nFew.":         {"1|Add it", "2|Use it after=1"},
		"## Phase 1: Add it\n- a\n## Phase 2: Use it\n- b":                     {"Phase 1|Add it", "Phase 2|Use it after=1"},
		"### Task 1: A\n#### Task 1.1: Part\n### Task 2: B":                    {"Task 1|A", "Task 2|B after=1"},
		"### 任务一：建表\n### 任务二：查询":                                               {"任务一|建表", "任务二|查询 after=1"},
		"## TASK-M0-45: A\n## TASK-M0-46: B":                                   {"TASK-M0-45|A", "TASK-M0-46|B after=1"},
		"# US-004: Search\n## Steps\n- Index\n- Query":                         {"|Index", "|Query after=1"},
		"Steps\n-----\n1) A\n2) B":                                             {"1|A", "2|B after=1"},
		"## Phase 1\n- [ ] A\n### Verification\n- [ ] Tests pass: `make test`": {"|A", "|Tests pass: `make test` after=1 checks=[\"make test\"]"},
		"-[x] A\n+ [] B\n• 【√】 C":                                              {"|A done", "|B", "|C done"},
		"- [ ] A <!-- a note\n- [ ] B -->\n- [ ] `<!--` C\n- [ ] D":            {"|A", "|`<!--` C", "|D"},
		"~~~\n- [ ] A\n~~~\n````\n```\n- [ ] B\n````\n- [ ] C":                 {"|C"},
		"- [ ] A\n  ```\n  never closed\n- [ ] B":                              {"|A", "|B"},
		"- [ ] 3 retries\n- [ ] S3 uploads\n- [ ] Fix 2 bugs":                  {"|3 retries", "|S3 uploads", "|Fix 2 bugs"},
		"## US-1 A\nDependencies: lodash, 2 days\n## US-2 B\n依赖：US-1":          {"US-1|A", "US-2|B parallel needs=[US-1]"},
		"## US-1 A\n## US-2 B\n## US-3 C\n**Dependencies:**\n- US-1\n- US-2 b": {"US-1|A", "US-2|B", "US-3|C parallel needs=[US-1 US-2]"},
		"- [ ] T001 A\n- [ ] T002 B (depends on T003)\n- [ ] T003 C\n- [ ] T004 D": {
			"T001|A", "T002|B (depends on T003) after=1 needs=[T003]", "T003|C after=1", "T004|D after=3",
		},
	} {
		t.Run(text, func(t *testing.T) { same(t, want, summaries(parse(t, "x.md", text).Tasks)) })
	}
}

func TestFreeProseIsTheObjective(t *testing.T) {
	const text = "# Faster search\n\nSearch is slow.\n\n- It scans every row\n- Nobody likes it\n\n## Goal\n\nMake it quick."
	s := parse(t, "idea.txt", text+"\n")
	same(t, spec.Spec{Format: spec.Prose, Path: "idea.txt", Title: "Faster search", Objective: text}, *s)
}

func TestOnlyWhatMustPassIsACheck(t *testing.T) {
	for text, want := range map[string][]string{
		"- `npm test` and `npm run lint` pass":                     {"npm test", "npm run lint"},
		"- Unit: `cargo test`":                                     {"cargo test"},
		"- `mytool check --all`":                                   {"mytool check --all"},
		"- All tests pass with `pytest -q`":                        {"pytest -q"},
		"- `make test` 通过":                                         {"make test"},
		"- make sure it works\n- npm test passes\n- test the page": nil,
		"- `parse()` returns nil\n- `config.toml`":                 nil,
		"- `npm run dev`\n- `pytest <file>`":                       nil,
		"- Optional: `npm run e2e`":                                nil,
		"### Manual\n- `curl localhost`":                           nil,
		"Run: `go test ./old`\nExpected: FAIL":                     nil,
		"```console\n$ go test\nok\n```":                           {"go test"},
		"```\nIt prints a table\n```\n```json\n{}\n```":            nil,
		"```sh\ngo test \\\n./a\n# this fails\ngo test ./b\n```":   {"go test ./a"},
		"```sh\nfor f in *; do\n  lint $f\ndone\n```":              {"set -e\nfor f in *; do\n  lint $f\ndone"},
		"1. Build it:\n   ```sh\n   make\n   ```":                  {"make"},
	} {
		t.Run(text, func(t *testing.T) { same(t, want, parse(t, "x.md", "## Verification\n"+text).Checks) })
	}
}

func TestVerificationBoxesAreTasksOnlyInAListOfTasks(t *testing.T) {
	const text = "## Tasks\n- [ ] A\n## Verification\n- [ ] `make test`"
	list, plan := parse(t, "tasks.md", text), parse(t, "tasks.md", "## Goal\nB\n"+text)
	same(t, []string{"|A", "|`make test`"}, summaries(list.Tasks))
	same(t, []string{"|A"}, summaries(plan.Tasks))
	same(t, []string{"make test"}, plan.Checks)
}

func TestScope(t *testing.T) {
	s := parse(t, "x.md", "## Scope\n- `src/a/` - the parser\n- `src/b/` must not change\n- CI/CD\n- `AuthService`\n- **Backend**\n- *.md\n\nDo not touch:\n- `vendor/`")
	same(t, []string{"src/a/", "*.md"}, s.Scope)
	same(t, []string{
		"Scope: `src/a/` - the parser", "Scope: `src/b/` must not change", "Scope: CI/CD", "Scope: `AuthService`", "Scope: **Backend**", "Out of scope: `vendor/`",
	}, s.Constraints)
}

func TestErrorsNameTheLine(t *testing.T) {
	var deepList strings.Builder
	for i := range spec.MaxDepth + 1 {
		deepList.WriteString(strings.Repeat("  ", i) + "- a\n")
	}
	for _, c := range []struct{ name, text, want string }{
		{"x.json", "[{\"id\":\"a\"},\n{\"id\":\"a\"}]", "line 2: the id a is already used on line 1"},
		{"x.json", "[{\"id\":\"a\",\n\"dependsOn\":[\"b\"]}]", "line 2: the dependency b is not a task"},
		{"x.json", `[{"id":"z","deps":"a"},` + "\n" + `{"id":"a","deps":"b"},{"id":"b","deps":"c"},{"id":"c","deps":"a"}]`, "line 2: there is a dependency cycle: a -> b -> c -> a;"},
		{"x.json", `[{"id":"a","deps":"a"}]`, "cycle: a -> a;"},
		{"x.json", "[{\"id\":\"a\",\n\"passes\":\"maybe\"}]", `line 2: "passes" is "maybe"`},
		{"x.json", "[{\"id\":\"a\",\"passes\":true,\n\"passes\":false}]", `line 2: "passes" is already given on line 1`},
		{"x.json", `[{"id":"a","priority":"soon"}]`, `line 1: the priority is "soon"`},
		{"x.json", "{\"stories\":[{}],\n\"userStories\":[{}]}", "line 2: both"},
		{"x.json", `{"branchName":"--force","stories":[{"id":1}]}`, "line 1: git does not allow"},
		{"x.json", "[\n{}]", "line 2: this story says nothing"},
		{"x.json", `["a"]`, "must be an object"},
		{"x.json", `{"name":"x"}`, "there are no stories"},
		{"x.json", "[\n{\"id\": 1\n\"title\": 2}]", "line 3: this is not valid JSON"},
		{"x.json", strings.Repeat("[", 100_000), "nested more than 64 deep"},
		{"x.md", "## US-001 A\n## US-001 B", "line 2: the id US-001 is already used on line 1"},
		{"x.md", "## US-001 A\nDepends on: US-009", "line 2: the dependency US-009 is not a task"},
		{"x.md", "## Task 1 A\nDepends on: Task 2\n## Task 2 B\nDepends on: 1", "line 1: there is a dependency cycle: Task 1 -> Task 2 -> Task 1;"},
		{"x.md", "## Task 1 A\n## Task 1 B\n## Task 2 C\nDepends on: Task 1", "line 4: the dependency Task 1 could be the task on line 1 or on line 2"},
		{"x.md", "- [ ] A\n\n```\n- [ ] B", "line 3: this block of code never ends"},
		{"x.md", "- [ ] A\n<!--\n- [ ] B", "line 2: this comment never ends"},
		{"x.md", deepList.String(), "line 65: lists are nested"},
		{"x.md", " \n", "empty"},
		{"x.md", "\x00\x01\x02", "binary"},
		{"x.md", strings.Repeat("a", spec.MaxBytes+1), "larger than 32 MiB"},
		{"x.md", strings.Repeat("\n", spec.MaxLines+1), "more than 1000000 lines"},
		{"x.json", "[" + strings.Repeat("0,", spec.MaxValues+1), "more than 2000000 values"},
		{"x.json", "[" + strings.Repeat("{},", spec.MaxTasks+1) + "]", "more than 100000 tasks"},
	} {
		_, err := spec.Parse(c.name, []byte(c.text))
		if _, ok := errors.AsType[*spec.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestIDsSurviveEditsToOtherTasks(t *testing.T) {
	for _, c := range [][3]string{
		{"x.md", "## 1. Build\n- [ ] 1.1 Add it\n- [ ] 1.2 Use it", "## 1. Prepare\n- [ ] 1.1 Use it\n## 2. Build (begun)\n- [ ] 2.1 New\n- [x] 2.2 Use it"},
		{"x.md", "## Task 1: Add it\n## Task 2: Use it", "## Task 1: Use it"},
		{"x.md", "## Steps\n1. Add it\n2. Use it", "## Steps\n1. Use it"},
		{"x.json", `[{"title":"Add it"},{"title":"Use it"}]`, `[{"title":"Use it","passes":true}]`},
	} {
		before, after := parse(t, c[0], c[1]).Tasks, parse(t, c[0], c[2]).Tasks
		same(t, before[len(before)-1].ID, after[len(after)-1].ID)
	}
	twins := parse(t, "x.md", "- [ ] Test\n- [ ] Test")
	if twins.Tasks[1].ID != twins.Tasks[0].ID+"-2" || len(twins.Warnings) != 1 {
		t.Errorf("twins: %+v", twins)
	}
}

func TestReady(t *testing.T) {
	set := func(ids string) map[string]bool {
		m := map[string]bool{}
		for id := range strings.FieldsSeq(ids) {
			m[id] = true
		}
		return m
	}
	for _, c := range []struct{ file, done, aside, want string }{
		{"stories.json", "US-001", "", "US-002 US-004"},
		{"stories.json", "", "", "US-001 US-004"}, // a tick in the file is not enough
		{"stories.json", "", "US-001", "US-004"},
		{"prd.md", "US-001", "", "US-002 US-003 US-005"},
		{"speckit.md", "", "", "T001"},
		{"speckit.md", "T001", "", "T002 T003"},
		{"speckit.md", "T001", "T002", "T003"},
		{"speckit.md", "T001 T003", "T002", ""},
		{"speckit.md", "T001 T002 T003 T004 T005 T006", "", ""},
	} {
		var got []string
		for _, task := range readyIn(parse(t, c.file, read(t, "testdata/"+c.file)), set(c.done), set(c.aside)) {
			got = append(got, task.ID)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// BenchmarkParse reads 10,000 tasks, each of which depends on the next.
func BenchmarkParse(b *testing.B) {
	const n = 10_000
	for _, c := range []struct{ name, head, task, tail string }{
		{"prd.json", `{"userStories": [`, `{"id": "US-%d", "title": "Add a part", "description": "As a reader, I want it.", "priority": 1, "passes": false,
			"acceptanceCriteria": ["It is there", "Typecheck passes"], "dependsOn": ["US-%d"]},` + "\n", `{"id": "US-10001"}]}`},
		{"prd.md", "", "### US-%d: Add a part\n**Depends on:** US-%d\n\n**Acceptance Criteria:**\n- [ ] It is there\n- [ ] `npm test` passes\n\n", "### US-10001: End"},
		{"plan.md", "", "### Task %[1]d: Add part %[1]d\nDepends on: Task %[2]d\n- [ ] **Step 1: Test**\n\nRun: `go test`\nExpected: PASS\n\n", "### Task 10001: End"},
		{"tasks.md", "## Phase 1\n", "- [ ] T%05d [P] Add a part (depends on T%05d)\n", "- [ ] T10001 End"},
	} {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, c.task, i+1, i+2)
		}
		whole := c.head + text.String() + c.tail
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if s := parse(b, c.name, whole); len(s.Tasks) != n+1 || len(readyIn(s, nil, nil)) != 1 {
					b.Fatalf("%d tasks", len(s.Tasks))
				}
			}
		})
	}
}
