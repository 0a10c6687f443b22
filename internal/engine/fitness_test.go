package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/report"
	"github.com/dogged/dogged/internal/workspace"
)

func (r *rig) calls(purpose event.Purpose) int {
	return len(slices.DeleteFunc(logged[event.CallStarted](r), func(b event.CallStarted) bool { return b.Purpose != purpose }))
}

func giveUp() modeltest.Reply {
	return modeltest.Call("goal", map[string]string{"action": "block", "summary": "Enough."})
}

func TestAnOrdinaryGoalIsWeighedByFactsAlone(t *testing.T) {
	r := newRig(t, model.Chat, func(*modeltest.Request) modeltest.Reply { return giveUp() })
	r.write(".gitignore", ".env\nnode_modules\n")
	r.write(".env", "")
	r.write("rows.db", "")
	r.must(os.Truncate(filepath.Join(r.dir, "rows.db"), workspace.MaxStoredSize+1))
	r.must(os.Mkdir(filepath.Join(r.dir, "node_modules"), 0o755))
	goal := goalOf("date >>runs; false")
	goal.Contract.Scope = []string{"src"}
	r.start(goal)
	r.drive()

	r.wantIn(report.FitnessMarkdown(*r.state().Assessment.Verdict), "5 of 5", "except rows.db, .env, but")
	if n := r.calls(event.Opinion) + len(logged[event.ChecksDoubted](r)); n > 0 {
		t.Errorf("the verdict took %d steps", n)
	}
}

func TestANamedFileIsLookedAtInALargeFolder(t *testing.T) {
	for objective, want := range map[string]string{"Dedupe z/rows.db.": "do not hold z/rows.db", "Fix it.": "all but ignored and huge"} {
		r := newRig(t, model.Chat, func(*modeltest.Request) modeltest.Reply { return giveUp() })
		for i := range 600 {
			r.write(fmt.Sprint("file", i), "")
		}
		r.must(os.Mkdir(filepath.Join(r.dir, "z"), 0o755))
		r.write("z/rows.db", "")
		r.must(os.Truncate(filepath.Join(r.dir, "z/rows.db"), workspace.MaxStoredSize+1))
		goal := goalOf("false")
		goal.Contract.Objective = objective
		r.start(goal)
		r.drive()
		r.wantIn(report.FitnessMarkdown(*r.state().Assessment.Verdict), want)
	}
}

func TestAnOpinionIsAskedForOnceWhereItMatters(t *testing.T) {
	for want, opinion := range map[string]modeltest.Reply{
		"4 of 5": modeltest.Say(`{"objective":{"answer":"yes","reason":"plain"},"steps":{"answer":"yes","reason":"by file"}}`),
		"2 of 5 points for a loop, and 2 unknown": modeltest.Overloaded(),
	} {
		r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
			if isOpinion(req) {
				return opinion
			}
			return giveUp()
		}, modeltest.AllowRestart(func(req *modeltest.Request) bool { return req.Replies() == 0 }))
		r.write("go.mod", "module m\n")
		goal := goalOf()
		goal.Contract.Scope = []string{"src"}
		r.start(goal)
		g := r.drive()

		r.wantIn(report.FitnessMarkdown(*r.state().Assessment.Verdict), want, "`go test ./...`")
		if r.calls(event.Opinion) != 1 || g.Rounds != 1 || g.Spend.USD != r.state().Spend.USD {
			t.Errorf("%d opinions and %d rounds, and the goal paid %v of %v", r.calls(event.Opinion), g.Rounds, g.Spend, r.state().Spend)
		}
	}
}
