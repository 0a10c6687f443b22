package spec_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/card"
)

var _ spec.Files = computer.Files(nil)

func TestLoad(t *testing.T) {
	const change = "openspec/changes/add-loans"
	files := fstest.MapFS{
		change + "/proposal.md":         {Data: []byte("## Why\n\n<!-- say why -->\nReaders ask.\n")},
		change + "/design.md":           {},
		change + "/specs/loans/spec.md": {},
		change + "/tasks.md":            {Data: []byte("## Testing\n- [ ] Test it\n")},
		"specs/001-loans/tasks.md":      {Data: []byte("- [ ] T001 Add it\n")},
		"specs/001-loans/plan.md":       {},
		"empty/notes.txt":               {},
	}
	for _, name := range []string{change, change + "/tasks.md"} {
		s, err := spec.Load(files, name)
		if err != nil {
			t.Fatal(err)
		}
		same(t, []string{"|Test it"}, summaries(s.Tasks))
		same(t, change+"/progress.txt", s.ProgressPath())
		s.Tasks = nil
		same(t, spec.Spec{
			Format: spec.OpenSpec, Path: change + "/tasks.md", Title: "add-loans", Objective: "## Why\n\nReaders ask.",
			Context: "The requirements and the design are in:\n- " + change + "/design.md\n- " + change + "/specs/loans/spec.md",
		}, *s)
	}
	if s, err := spec.Load(files, "specs/001-loans"); err != nil || s.Format != spec.SpecKit || !strings.HasSuffix(s.Context, "specs/001-loans/plan.md") {
		t.Errorf("a spec-kit folder: %+v, %v", s, err)
	}
	if _, err := spec.Load(files, "empty"); err == nil || !strings.Contains(err.Error(), "name the file itself") {
		t.Errorf("a folder without a spec: %v", err)
	}
	if _, err := spec.Load(files, "absent.md"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestDoggedsOwnPlanReadsBackWhole(t *testing.T) {
	c, err := host.Open(host.Options{Dir: t.TempDir(), Session: t.Name()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	for _, plan := range []event.Plan{
		{Title: "Tests", Summary: "Why.", Objective: "It works.", Steps: []string{"Do it"}},
		{
			Title: "Cache prices", Summary: "They are slow.\n\n## Risks\n\nScope: small.", Objective: "Prices come from a cache.\n\n- Quickly",
			Scope:       []string{"src/**", "my notes", "Justfile"},
			Constraints: []string{"No new service", "Verify: nothing\n- nested"},
			Steps:       []string{"Test", "Add it\n\n### How\n\n```go\nfunc f() {\n  g()\n}\n```\n\n- first\n  - second", "Test", "4", "5", "6", "7", "8", "9", "Last\nof all"},
			Checks:      []string{"mytool", "test `echo 1` = 1", "! grep -r fail ."},
		},
	} {
		args, _ := json.Marshal(map[string]any{
			"title": plan.Title, "summary": plan.Summary, "objective": plan.Objective,
			"scope": plan.Scope, "constraints": plan.Constraints, "steps": plan.Steps, "checks": plan.Checks,
		})
		result := card.Plan(c).Run(t.Context(), tool.Call{Args: string(args)})
		sent, ok := result.Request.(session.SendCard)
		if !ok {
			t.Fatal(result.Text)
		}
		s := parse(t, "plan.md", sent.Card.Plan.Markdown)
		got := event.Plan{Title: s.Title, Summary: s.Context, Objective: s.Objective, Scope: s.Scope, Constraints: s.Constraints, Checks: s.Checks}
		for _, task := range s.Tasks {
			got.Steps = append(got.Steps, strings.Join(strings.Fields(task.Title+" "+task.Text), " "))
		}
		for i, step := range plan.Steps {
			plan.Steps[i] = strings.Join(strings.Fields(step), " ")
		}
		same(t, plan, got)
		same(t, []string{}, s.Criteria)
	}
}
