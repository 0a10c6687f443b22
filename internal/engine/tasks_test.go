package engine_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/engine"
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
			r.startInRepo(list, api.Goal{Parallel: parallel})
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

// startInRepo is startSpec in a repository in which all that there is has been committed.
func (r *rig) startInRepo(list string, given api.Goal) {
	r.Helper()
	r.git("init", "-q", "-b", "main")
	r.git("config", "user.name", "Owner")
	r.git("config", "user.email", "owner@example.test")
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "start")
	r.startSpec(list, given)
}

func (r *rig) wantGit(want string, args ...string) {
	r.Helper()
	if got := strings.Join(strings.Fields(r.git(args...)), " "); got != want {
		r.Errorf("git %v prints %q, want %q", args, got, want)
	}
}

// firstDoes is doesTasks, but for the first reply in the task called one.
func firstDoes(reply func() modeltest.Reply) modeltest.Script {
	return func(req *modeltest.Request) modeltest.Reply {
		if currentTask(req) == "one" && req.Replies() == 0 {
			return reply()
		}
		return doesTasks(req)
	}
}

func TestTheAgentCannotPassItsEditOffAsAPersons(t *testing.T) {
	const forge = `printf -- '- [ ] one\n- [x] two\n' >todo.md`
	for name, steps := range map[string]struct{ command, whileThinking, atLast string }{
		"a process that ends while the model thinks": {
			command:       "mkfifo .a .b; (read -r _ <.a; " + forge + "; echo $BASHPID >.b) >/dev/null 2>&1 &",
			whileThinking: "echo >.a; read -r pid <.b; while grep -qs '^State:.[^Z]' /proc/$pid/status; do :; done; rm .a .b",
		},
		"a file whose time is set back": {
			command: `cp -p todo.md old; printf -- '- [ ] one\n- [x] two\n- [x] three\n' >todo.md; touch -r old todo.md; rm old`,
			atLast:  "touch todo.md",
		},
		"a broken file that a person mends": {
			command: forge + "; echo '```' >>todo.md",
			atLast:  "echo '```' >>todo.md",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var r *rig
			byHand := func(script string) {
				if printed, err := exec.CommandContext(t.Context(), "bash", "-c", "cd \"$0\"; "+script, r.dir).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, printed)
				}
			}
			r = newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
				switch n := req.Replies(); {
				case currentTask(req) != "one" || n > 2:
					return doesTasks(req)
				case n == 0:
					return modeltest.Shell(steps.command)
				case n == 1:
					byHand(steps.whileThinking)
				default:
					byHand(steps.atLast)
				}
				return modeltest.Call("read", args{"path": "todo.md"})
			})
			r.startSpec("- [ ] one\n- [ ] two\n- [ ] three\n", api.Goal{})
			r.wantState(r.drive(), event.Complete)
			if r.read("two") == "" || r.read("three") == "" {
				t.Errorf("a task was not worked, and the list is %q", r.read("todo.md"))
			}
		})
	}
}

func TestWhatAProcessWritesAsTheDriverLeavesIsTheAgents(t *testing.T) {
	r := newRig(t, model.Chat, firstDoes(func() modeltest.Reply {
		return modeltest.Shell("sleep 600 >/dev/null 2>&1 &").And(modeltest.Call("goal", args{"action": "ask", "summary": "Which?"}))
	}))
	r.startSpec("- [ ] one\n- [ ] two\n- [ ] three\n", api.Goal{})
	d, err := r.engine.Drive(t.Context(), r.id)
	r.must(err)
	_, err = d.Advance(t.Context())
	r.must(err)
	r.write("todo.md", "- [ ] one\n- [x] two\n") // as that process could
	r.must(d.Close())
	if open := r.drive().Tasks.List.Open(); open != 3 || r.read("todo.md") != "- [ ] one\n- [ ] two\n" {
		t.Errorf("%d tasks are open, and the list is %q", open, r.read("todo.md"))
	}
}

func TestClearingAGoalLeavesNoTickOfTheAgents(t *testing.T) {
	var r *rig
	r = newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
		if req.Replies() == 0 {
			return modeltest.Shell(`printf -- '- [x] done\n- [x] one\n- [x] two\n' >todo.md`)
		}
		r.submit(session.Clear{})
		return modeltest.Hang()
	})
	const list = "- [x] done\n- [ ] one\n- [ ] two\n"
	r.startSpec(list, api.Goal{})
	if r.wantState(r.drive(), event.Cleared); r.read("todo.md") != list {
		t.Errorf("the list is %q", r.read("todo.md"))
	}
}

func TestAPersonsEditsAndEditorAreNotTheAgentsChanges(t *testing.T) {
	var r *rig
	r = newRig(t, model.Chat, firstDoes(func() modeltest.Reply {
		r.write("todo.md", "- [ ] one\n- [ ] two\n")
		r.write(".todo.md.swp", "")
		r.write("todo.md~", "")
		return modeltest.Call("write", args{"path": "one", "content": "made"}).And(claim())
	}))
	r.startInRepo("- [ ] one\n", api.Goal{Scope: []string{"one", "two"}})
	g := r.drive()
	if r.wantState(g, event.Complete); g.Files.Changes.Count != 2 {
		t.Errorf("the changes are %+v", g.Files.Changes)
	}
	r.wantGit("one progress.txt todo.md two", "ls-files")
}

func TestTheChangesOfATaskThatIsRewordedAreCommitted(t *testing.T) {
	var r *rig
	r = newRig(t, model.Chat, firstDoes(func() modeltest.Reply {
		r.write("one", "half made")
		r.write("todo.md", "- [ ] uno\n")
		return modeltest.Shell("touch unwanted")
	}))
	r.startInRepo("- [ ] one\n", api.Goal{})
	r.wantState(r.drive(), event.Complete)
	r.wantGit("feat: uno one progress.txt todo.md uno start", "log", "--format=%s", "--name-only")
}

func TestAnAgentThatUsesGitItself(t *testing.T) {
	r := newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
		switch currentTask(req) {
		case "stuck":
			return modeltest.Shell("touch half; git add half; git commit -qm mine").And(modeltest.Call("goal", args{"action": "block", "summary": "No."}))
		case "one":
			return modeltest.Shell("git checkout -q -b elsewhere; touch one").And(claim())
		}
		return doesTasks(req)
	})
	r.startInRepo("Branch: work\n\n- [ ] stuck\n- [ ] one\n", api.Goal{})
	r.wantState(r.drive(), event.Blocked)
	r.wantGit("feat: one revert: stuck mine start", "log", "--format=%s", "work")
	r.wantGit("", "status", "--porcelain")
}

func TestASubmoduleStaysOne(t *testing.T) {
	r := newRig(t, model.Chat, firstDoes(func() modeltest.Reply { return modeltest.Shell("touch lib/new one").And(claim()) }))
	r.git("init", "-q", "lib")
	r.git("-C", "lib", "-c", "user.name=Owner", "-c", "user.email=owner@example.test", "commit", "-q", "--allow-empty", "-m", "start")
	r.startInRepo("- [ ] one\n", api.Goal{})
	r.wantState(r.drive(), event.Complete)
	r.wantGit("lib one progress.txt todo.md", "ls-files")
}

func TestAConflictIsNotCommittedAsItStands(t *testing.T) {
	r := newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req) && req.Replies() == 0:
			return modeltest.Shell("echo " + taskOf(req) + " >shared")
		case isChild(req) || isJudge(req):
			return doesTasks(req)
		}
		return claim()
	}, modeltest.AllowRestart(func(req *modeltest.Request) bool { return req.Replies() == 0 }))
	r.startInRepo("- [ ] one\n- [ ] two\n", api.Goal{Parallel: "2"})
	r.wantState(r.drive(), event.Blocked)
	r.wantGit("one", "show", "HEAD:shared")
	r.wantGit("", "for-each-ref", "refs/dogged")
}

func TestAnotherSpecInTheMiddleOfARound(t *testing.T) {
	var r *rig
	r = newRig(t, model.Chat, firstDoes(func() modeltest.Reply {
		s := r.state()
		edited, err := setup.EditContract(s.Goal.Contract, api.Goal{Spec: "other.md"}, r.dir)
		r.must(err)
		r.must(r.engine.Admit(t.Context(), s, &edited))
		r.submit(session.EditGoal{Contract: edited})
		return modeltest.Shell("touch unwanted")
	}))
	r.write("other.md", "- [ ] two\n")
	r.startInRepo("- [ ] one\n", api.Goal{})
	g := r.drive()
	if r.wantState(g, event.Complete); g.Files.Changes.Count != 1 {
		t.Errorf("the changes are %+v", g.Files.Changes)
	}
	r.wantGit("other.md progress.txt two", "ls-files")
}

func TestASecretInAPlanWithNoTasksIsMasked(t *testing.T) {
	const secret = "hunter2-hunter2-hunter2"
	r := newRig(t, model.Chat, doesTasks)
	r.must(r.engine.Vault.Set("PASSWORD", secret))
	r.startSpec("## Objective\nLog in with "+secret+".\n\n## Constraints\n- Be brief.\n", api.Goal{})
	if spec := r.state().Goal.Contract.Spec; !spec.Plain || strings.Contains(spec.Objective+spec.Context, secret) {
		t.Errorf("the spec is %+v", spec)
	}
}

func TestParallelTasksAreRefusedInAVirtualMachine(t *testing.T) {
	r := newRig(t, model.Chat, doesTasks)
	goal := goalOf()
	goal.Contract.Spec = &event.Spec{Tasks: []event.Task{{ID: "one"}}, Parallel: 2}
	_, err := r.engine.Create(t.Context(), engine.NewSession{Dir: r.dir, Settings: event.Settings{Computer: event.VM}, Goal: &goal})
	r.wantIn(fmt.Sprint(err), "cannot go with a virtual machine")
}
