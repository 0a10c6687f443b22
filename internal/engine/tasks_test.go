package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
)

func (r *rig) git(args ...string) string {
	r.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		r.Skip("git is not installed")
	}
	printed, err := exec.CommandContext(r.Context(), "git", append([]string{"-C", r.dir}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v: %s", args, err, printed)
	}
	return string(printed)
}

// startSpec starts a goal with the tasks of a checklist.
func (r *rig) startSpec(list string, given api.Goal) {
	r.Helper()
	r.write("todo.md", list)
	goal := goalOf()
	given.Spec = "todo.md"
	var err error
	goal.Contract, err = setup.EditContract(goal.Contract, given, r.dir)
	r.must(err)
	r.start(goal)
}

// currentTask is the title of the task that the agent has been given.
func currentTask(req *modeltest.Request) string {
	_, rest, _ := strings.Cut(req.Text(), "<task>\n")
	title, _, _ := strings.Cut(rest, "\n")
	return title
}

// doesTasks makes a file for each task, and gives up on the one called stuck.
func doesTasks(req *modeltest.Request) modeltest.Reply {
	switch {
	case isJudge(req):
		return findings("met")
	case isChild(req) && req.Replies() == 0:
		return modeltest.Call("write", args{"path": taskOf(req), "content": "made"})
	case isChild(req):
		return modeltest.Say("Made.")
	case currentTask(req) == "stuck":
		return modeltest.Call("write", args{"path": "stuck", "content": ""}).And(modeltest.Call("goal", args{"action": "block", "summary": "No."}))
	default:
		return modeltest.Call("write", args{"path": currentTask(req), "content": "made"}).And(claim())
	}
}

func tasksScenario(name, list, parallel string, want event.GoalState, log string) crashScenario {
	return crashScenario{
		name: name, wire: model.Messages, want: want, script: fixed(doesTasks),
		setUp: func(r *rig) {
			r.git("init", "-q")
			r.git("config", "user.name", "Owner")
			r.git("config", "user.email", "owner@example.test")
			r.git("commit", "-q", "--allow-empty", "-m", "start")
			r.startSpec(list, api.Goal{Parallel: parallel})
		},
		verify: func(r *rig) {
			commits := strings.Split(strings.TrimSpace(r.git("log", "--format=%s")), "\n")
			if slices.Sort(commits); strings.Join(commits, "; ") != log {
				r.Errorf("the commits are %q", commits)
			}
			if r.read("todo.md") != strings.ReplaceAll(strings.ReplaceAll(list, "[ ] one", "[x] one"), "[ ] two", "[x] two") ||
				strings.Count(r.read("progress.txt"), "\n## ") != 2 {
				r.Errorf("the list is %q, and the notes %q", r.read("todo.md"), r.read("progress.txt"))
			}
			if left := r.git("status", "--porcelain", "--ignored") + r.git("for-each-ref", "refs/dogged"); left != "" {
				r.Errorf("this is left over: %s", left)
			}
		},
	}
}

func TestAPersonEditsTheListDuringARun(t *testing.T) {
	var r *rig
	r = newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
		switch currentTask(req) {
		case "one": // in the middle of a round, while the model thinks
			r.write("todo.md", "- [ ] one\n- [x] two\n- [ ] new\n- [ ] four\n")
		case "new": // and the agent, with a command
			return modeltest.Shell("sed -i /four/d todo.md; printf made >new").And(claim())
		}
		return doesTasks(req)
	})
	r.startSpec("- [ ] one\n- [ ] two\n- [ ] three\n- [ ] four\n", api.Goal{Scope: []string{"one", "new", "four"}})
	r.wantState(r.drive(), event.Complete)
	if made := r.read("one") + r.read("two") + r.read("three") + r.read("new") + r.read("four"); made != "mademademade" || r.read("four") == "" {
		t.Errorf("the files hold %q", made)
	}
	if got := r.read("todo.md"); got != "- [x] one\n- [x] two\n- [x] new\n" {
		t.Errorf("the list is %q", got)
	}
}

func TestAListThatCannotBeTickedBlocksUntilItIsMended(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.md")
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		if isJudge(req) {
			return findings("met")
		}
		return modeltest.Shell("ln -sf " + outside + " todo.md").And(claim())
	})
	r.must(os.WriteFile(outside, []byte("- [ ] one\n"), 0o600))
	r.startSpec("- [ ] one\n", api.Goal{})
	g := r.drive()
	r.wantState(g, event.Blocked)
	r.wantIn(g.Stopped.Reason, "cannot tick")
	if data, _ := os.ReadFile(outside); string(data) != "- [ ] one\n" {
		t.Error("a link out of the workspace was followed")
	}

	r.must(os.Remove(filepath.Join(r.dir, "todo.md")))
	r.write("todo.md", "- [ ] one\n")
	calls := len(r.server.Requests())
	r.submit(session.Resume{})
	r.wantState(r.drive(), event.Complete)
	if r.read("todo.md") != "- [x] one\n" || len(r.server.Requests()) != calls {
		t.Errorf("after %d more calls the list is %q", len(r.server.Requests())-calls, r.read("todo.md"))
	}
}
