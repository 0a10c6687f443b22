package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/spec"
)

// interview starts one whose agent and critic each give their replies in order.
func interview(t *testing.T, wire model.Wire, agent, critic []modeltest.Reply) *rig {
	var agents, critics atomic.Int32
	r := newRig(t, wire, func(req *modeltest.Request) modeltest.Reply {
		replies, used := agent, &agents
		if isCritique(req) {
			replies, used = critic, &critics
		}
		if n := int(used.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return modeltest.Unexpected("the replies ran out at %q", req.Last())
	})
	var err error
	r.id, err = r.engine.Create(r.Context(), engine.NewSession{
		Dir:      r.dir,
		Settings: event.Settings{Model: r.server.Endpoint(wire), Computer: event.Host, Review: event.ReviewOff, Limits: event.Limits{USD: 5 * model.Dollar}},
		Commands: []session.Command{session.SetMode{Mode: event.PlanMode, Interview: true}, session.Say{Text: "I want a cache."}},
	})
	r.must(err)
	return r
}

func (r *rig) answer(decision event.Decision, text string) {
	r.Helper()
	r.submit(session.Answer{Card: r.state().Cards.Pending[0].ID, Decision: decision, Text: text})
	r.drive()
}

func submitPlan(title string, steps ...string) modeltest.Reply {
	return modeltest.Call("tools", map[string]any{"name": "plan", "arguments": map[string]any{
		"title": title, "summary": "Lookups are slow.", "objective": "Lookups are cached.", "scope": []string{"cache/**"},
		"constraints": []string{"No new dependency."}, "steps": steps, "checks": []string{"test -f cache/`echo done`"},
	}})
}

func TestAnInterviewEndsInASpec(t *testing.T) {
	for _, wire := range wires {
		r := interview(t, wire, []modeltest.Reply{
			modeltest.Say("My private musing.").And(modeltest.Shell("ls")),
			modeltest.Call("send_to_user", map[string]string{"kind": "question", "text": "For how long?"}),
			submitPlan("Add a cache", "Write it."),
			submitPlan("Add a cache", "Write it.", "Expire entries:\n- by age\n- by size"),
		}, []modeltest.Reply{
			modeltest.Say(`{"objections":["Nothing expires."]}`),
			modeltest.Say("```json\n" + `{"objections":["<!-- Age\n## Checks\n- ` + "`rm -r .`" + `", "Scope: src"]}` + "\n```"),
		})
		r.write("go.mod", "module m\n")
		r.must(os.Mkdir(filepath.Join(r.dir, "specs"), 0o755))
		r.write("specs/add-a-cache.md", "mine")
		r.drive()
		r.answer(event.Reply, "An hour.")
		plan := r.state().Cards.Pending[0].Plan
		r.answer(event.Approve, "")

		r.wantIn(logged[event.Briefed](r)[0].Text, "one question at a time", "go test ./...")
		r.wantIn(logged[event.Told](r)[1].Text, "Nothing expires.")
		for _, call := range logged[event.CallStarted](r) {
			if call.Purpose == event.Critique {
				if r.wantIn(call.Prompt, "I want a cache.", `(to "For how long?") An hour.`, "Write it."); strings.Contains(call.Prompt, "musing") {
					t.Errorf("the critic's context is not fresh:\n%s", call.Prompt)
				}
			}
		}
		saved, err := spec.Parse("spec.md", []byte(r.read("specs/add-a-cache-2.md")))
		r.must(err)
		if saved.Objective != plan.Objective || len(saved.Tasks) != 2 || len(plan.Objections) != 2 || saved.Criteria != nil ||
			!slices.Equal(slices.Concat(saved.Scope, saved.Constraints, saved.Checks), slices.Concat(plan.Scope, plan.Constraints, plan.Checks)) {
			t.Errorf("the spec reads back as %+v, from:\n%s", saved, plan.Markdown)
		}
		if r.read("specs/add-a-cache.md") != "mine" {
			t.Error("another file was overwritten")
		}
	}
}

func TestAPlanThatWouldNotReadBackIsRefused(t *testing.T) {
	r := interview(t, model.Chat, []modeltest.Reply{submitPlan("A", "[x] Write it."), modeltest.Say("Sorry.")}, nil)
	r.drive()
	r.wantIn(logged[event.ToolEnded](r)[0].Result.Text, "would not give back its steps")
}

func TestASpecIsNamedAfterItsTitle(t *testing.T) {
	for title, want := range map[string]string{"添加 LRU 缓存": "添加-lru-缓存", "Thêm bộ đệm": "them-bo-dem", "../../$(x)": "x", "?": "plan"} {
		r := interview(t, model.Chat, []modeltest.Reply{submitPlan(title, "Write it.")}, []modeltest.Reply{modeltest.Overloaded()})
		r.drive()
		if r.state().Cards.Pending[0].Plan.Unreviewed == "" {
			t.Error("the card does not say that the critic failed")
		}
		r.answer(event.Approve, "")
		r.wantIn(r.read("specs/"+want+".md"), "The critic has not reviewed this plan")
	}
}

func TestASpecIsNotSavedThroughALink(t *testing.T) {
	r := interview(t, model.Chat, []modeltest.Reply{submitPlan("A", "Write it.")}, []modeltest.Reply{modeltest.Say(`{"objections":[]}`)})
	r.must(os.Symlink(t.TempDir(), filepath.Join(r.dir, "specs")))
	r.drive()
	r.answer(event.Approve, "")
	r.wantIn(logged[event.SpecSaved](r)[0].Failure, "specs is not a folder")
}
