package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
)

func TestEveryRequestReadsTheCacheAcrossRestarts(t *testing.T) {
	for _, wire := range wires {
		t.Run(string(wire), func(t *testing.T) {
			r := newRig(t, wire, func(req *modeltest.Request) modeltest.Reply {
				switch n := req.Replies(); n {
				case 2, 5:
					return modeltest.Call("goal", `{"action":"ask","summary":"Which <one> & why?"}`)
				case 7:
					return modeltest.Shell("touch done").And(claim())
				default:
					return modeltest.Say("é<>&").And(modeltest.Shell(fmt.Sprintf(`printf '\377%d'; seq 2000`, n))).Thinking("hm")
				}
			})
			r.start(goalOf("test -f done"))
			for range 2 {
				r.wantState(r.drive(), event.Active)
				r.submit(session.Say{Text: "Either."})
			}
			r.wantState(r.drive(), event.Complete)
			requests := r.server.Requests()
			for i := 2; i < len(requests); i++ {
				if cached, before := requests[i].Usage.Cached, requests[i-1].Usage.Input; cached < before-128 {
					t.Errorf("request %d read %d tokens from the cache, after one of %d", i, cached, before)
				}
			}
		})
	}
}

func TestCompactionKeepsTheGoalAndItsAttachments(t *testing.T) {
	var mockUp bytes.Buffer
	if err := png.Encode(&mockUp, image.NewGray(image.Rect(0, 0, 40, 40))); err != nil {
		t.Fatal(err)
	}
	for _, window := range []int{4096, 8000, 32000} {
		t.Run(fmt.Sprint(window), func(t *testing.T) {
			steps := 0
			r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
				if isSide(req) || strings.Contains(req.Last(), "replaced by a summary") {
					return modeltest.Say("My own notes.")
				}
				if steps++; steps == 20 {
					return modeltest.Shell("touch done").And(claim())
				}
				return modeltest.Shell(fmt.Sprintf("seq %d 9000", steps))
			}, modeltest.Window(window))
			goal := goalOf("test -f done")
			picture, errPicture := contract.Attach("mock-up.png", mockUp.Bytes())
			notes, errNotes := contract.Attach("notes.txt", []byte("\xef\xbb\xbfBlue\r\nbuttons"))
			r.must(errors.Join(errPicture, errNotes))
			goal.Contract.Attachments = []event.Attachment{picture, notes}
			r.start(goal)
			r.wantState(r.drive(), event.Complete)

			requests := r.server.Requests()
			last := requests[len(requests)-1]
			r.wantIn(last.Text(), "Make it so, word for word.", "test -f done", "Blue\nbuttons", "My own notes.")
			if parts := last.Messages[0].Parts; parts[len(parts)-1].Image == nil {
				t.Error("the mock-up was lost")
			}
		})
	}
}

func TestPauseStopsTheStepUnderWay(t *testing.T) {
	for name, steps := range map[string]struct {
		reply   modeltest.Reply
		started func(event.Body) bool
	}{
		"call":  {modeltest.Hang(), is[event.CallStarted]},
		"shell": {modeltest.Shell("sleep 600"), is[event.ToolStarted]},
		"judge": {claim(), is[event.JudgeStarted]},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
				if isJudge(req) {
					return modeltest.Hang()
				}
				return steps.reply
			})
			r.start(goalOf())
			done := make(chan error)
			go func() { done <- r.tryDrive(t.Context()) }()
			r.await(steps.started)
			if _, err := r.engine.Drive(t.Context(), r.id); !errors.Is(err, store.ErrDriven) {
				t.Errorf("a second driver got %v", err)
			}
			r.submit(session.Pause{})
			r.must(<-done)
			r.wantState(r.drive(), event.Paused)
			if s := r.state(); s.Call != nil || s.Judge != nil || s.Goal.Files.AgentAtWork {
				t.Errorf("something is still open: %+v", s)
			}
		})
	}
}

func is[B event.Body](body event.Body) bool {
	_, ok := body.(B)
	return ok
}

// await returns once the log has an event that matches.
func (r *rig) await(match func(event.Body) bool) {
	r.Helper()
	for {
		log := r.log()
		for _, e := range log {
			if match(e.Body) {
				return
			}
		}
		r.must(r.engine.Store.Await(r.Context(), r.id, int64(len(log))))
	}
}

func TestOnlyTheAgentsChangesCount(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(
		modeltest.Shell("echo 'exit 0' > check.sh; echo x > stray; rm a_test.go; touch ignored.log").And(claim()),
		modeltest.Call("tools", `{"name":"revert","arguments":{"paths":["check.sh","stray"]}}`).And(modeltest.Shell("touch done")).And(claim()),
	))
	const script = "echo run >> written-by-check; test -f done\n"
	r.write("check.sh", script)
	r.write("a_test.go", "package a\n")
	r.write(".gitignore", "*.log\n")
	goal := goalOf("sh check.sh")
	goal.Contract.Scope = []string{"done", "*.go", "*.sh"}
	r.start(goal)
	g := r.drive()
	r.wantState(g, event.Complete)
	r.wantIn(r.server.Requests()[1].Last(), "check.sh (protected)", "stray (out of scope)")
	if got := fmt.Sprint(g.Files.Changes); got != "{2 [{a_test.go deleted} {done added}] [] [{a_test.go deleted}]}" || r.read("check.sh") != script {
		t.Errorf("the changes are %s, and the script is %q", got, r.read("check.sh"))
	}
}

func TestUndo(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(
		modeltest.Shell("echo 1 > a"), modeltest.Say("One."),
		modeltest.Shell("echo 2 > a; echo 2 > b"), claim(),
	))
	r.write("a", "0\n")
	r.start(goalOf("test -f b"))
	r.wantState(r.drive(), event.Complete)
	r.write("mine", "kept")
	for _, step := range []struct {
		round *int
		want  string
	}{{nil, "0\n"}, {nil, "2\n2\n"}, {new(1), "1\n"}, {new(0), "0\n"}, {nil, "1\n"}} {
		_, err := r.engine.Undo(t.Context(), r.id, engine.Undo{ToRound: step.round})
		r.must(err)
		if got := r.read("a") + r.read("b"); got != step.want || r.read("mine") != "kept" {
			t.Fatalf("after %+v the files are %q and %q", step, got, r.read("mine"))
		}
	}
	var all, second strings.Builder
	r.must(errors.Join(r.engine.Diff(t.Context(), r.id, 0, &all), r.engine.Diff(t.Context(), r.id, 2, &second)))
	r.wantIn(all.String(), "-0\n+1\n")
	r.wantIn(second.String(), "-1\n+2\n", "b/b")
	if strings.Contains(all.String(), "mine") {
		t.Errorf("the diff has the person's file:\n%s", &all)
	}
}

func TestBadCallsGetAnswersThatHelp(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(
		modeltest.Call("shell", `{"command": "touch half`).And(modeltest.Call("bash", `{}`)).And(modeltest.Call("tools", `{}`)).
			And(modeltest.Call("tools", `{"name":"revert"}`)).And(modeltest.Call("goal", `{"action":"raise_limit","summary":"x"}`)),
		modeltest.Shell("touch done").And(claim()),
	))
	r.start(goalOf("test -f done && ! test -f half"))
	r.wantState(r.drive(), event.Complete)
	r.wantIn(r.server.Requests()[1].Last(), "not valid JSON", `no tool "bash"`, "revert: Put files back", `"paths"`, "one of complete, ask, block")
}

func TestAChecksTimeOutIsAFailure(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(modeltest.Shell("touch done").And(claim())))
	goal := goalOf("test -f done || sleep 600")
	goal.Contract.CheckTimeout = time.Second
	r.start(goal)
	r.wantState(r.drive(), event.Complete)
	r.wantIn(r.server.Requests()[0].Last(), "stopped after 1s")
}

func TestWhatAPersonWritesAfterACrashIsTheirs(t *testing.T) {
	r := newRig(t, model.Chat, modeltest.Sequence(modeltest.Shell("true"), modeltest.Shell("touch done").And(claim())))
	r.setClock(time.Now().Add(-time.Hour))
	goal := goalOf("test -f done")
	goal.Contract.Scope = []string{"done"}
	r.start(goal)
	r.sql(`CREATE TRIGGER cut BEFORE INSERT ON events WHEN new.data LIKE '%tool_ended%' BEGIN SELECT RAISE(ABORT, 'power cut'); END`)
	if err := r.tryDrive(t.Context()); err == nil {
		t.Fatal("it did not crash")
	}
	r.sql(`DROP TRIGGER cut`)
	r.must(os.Chtimes(filepath.Join(r.engine.Store.Home(), "locks", r.id), time.Time{}, r.clock()))

	r.write("thesis.md", "an hour later")
	g := r.drive()
	r.wantState(g, event.Complete)
	if got := fmt.Sprint(g.Files.Changes.Files); got != "[{done added}]" {
		t.Errorf("the agent's changes are %s", got)
	}
}
