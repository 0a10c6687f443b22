package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/session/sessiontest"
)

type args = map[string]any

func further(name string, arguments args) modeltest.Reply {
	return modeltest.Call("tools", args{"name": name, "arguments": arguments})
}

func delegate(tasks ...string) modeltest.Reply { return further("delegate", args{"tasks": tasks}) }

func isChild(req *modeltest.Request) bool {
	return strings.HasPrefix(req.System, "You are a sub-agent")
}

// taskOf is the first word of a sub-agent's task.
func taskOf(req *modeltest.Request) string { return strings.Fields(req.Messages[0].Text())[0] }

// family returns a rig for each session below r's, having held its log to the promises.
func (r *rig) family() (below []*rig) {
	r.Helper()
	for _, started := range logged[event.ChildStarted](r) {
		child := &rig{T: r.T, engine: r.engine, id: started.Session}
		r.must(sessiontest.Audit(child.log()))
		below = append(append(below, child), child.family()...)
	}
	return below
}

func TestChildrenWorkAtOnceAndOnlyTheirReportsReturn(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req) && req.Replies() == 0:
			both.Done()
			both.Wait() // which only calls that overlap get past
			return modeltest.Shell("echo noise; touch " + taskOf(req))
		case isChild(req):
			return modeltest.Say("I made " + taskOf(req) + ".")
		case req.Replies() == 0:
			return further("delegate", args{"tasks": []string{"left", "right"}, "cheap": true})
		default:
			return claim()
		}
	})
	cheap := r.server.Endpoint(r.wire)
	cheap.Name = "cheap"
	goal := goalOf("test -f left && test -f right")
	r.startWith(event.Settings{Model: r.server.Endpoint(r.wire), Cheap: &cheap}, goal)
	g := r.drive()
	r.wantState(g, event.Complete)

	requests := r.server.Requests()
	last := requests[len(requests)-1]
	r.wantIn(last.Last(), "I made left.", "I made right.")
	if strings.Contains(last.Text(), "noise") {
		t.Error("the parent saw a sub-agent's steps")
	}
	for _, req := range requests {
		if isChild(req) && (req.Model != "cheap" || strings.Contains(req.Text(), "word for word") || req.HasTool("send_to_user")) {
			t.Errorf("a sub-agent had the model %s, the tools %v and the text %q", req.Model, req.Tools, req.Text())
		}
	}
	if g.Spend.USD != r.server.Cost() || g.Files.Changes.Count != 2 || len(r.family()) != 2 {
		t.Errorf("the goal spent %v of %v, and changed %+v", g.Spend.USD, r.server.Cost(), g.Files.Changes)
	}
}

// Every session hands out all the work that it may, and every reply is as dear as it can be.
func TestChildrenCannotOverdrawTheBudget(t *testing.T) {
	for _, limits := range []event.Limits{{USD: 3 * model.Dollar}, {Tokens: 700_000}} {
		var tasks atomic.Int32
		r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
			switch {
			case isSide(req) || strings.Contains(req.Last(), "replaced by a summary"):
				return modeltest.Say("Notes.")
			case req.Replies() < 2 && !isCompacted(req):
				return delegate(fmt.Sprint("task ", tasks.Add(1)), fmt.Sprint("task ", tasks.Add(1)))
			default:
				return modeltest.Call("read", args{"path": fmt.Sprint(req.Tokens)}).Padded(req.MaxOutput)
			}
		}, modeltest.BytesPerToken(1))
		goal := goalOf("false")
		goal.Limits = limits
		r.start(goal)
		g := r.drive()
		r.wantState(g, event.Spent)
		if cost, used := r.server.Cost(), r.server.Billed().Total(); limits.USD > 0 && cost > limits.USD || limits.Tokens > 0 && used > limits.Tokens || cost != g.Spend.USD {
			t.Errorf("with %+v the bill is %v for %d tokens, and the goal knows of %v", limits, cost, used, g.Spend.USD)
		}
		deepest := 0
		for _, child := range r.family() {
			deepest = max(deepest, child.state().Rights.Depth)
		}
		if deepest != session.MaxDepth {
			t.Errorf("sub-agents went %d deep", deepest)
		}
	}
}

func TestStoppingAParentStopsAllBelowIt(t *testing.T) {
	hanging := make(chan struct{})
	r := newRig(t, model.Chat, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case !isChild(req):
			return delegate("middle")
		case taskOf(req) == "middle":
			return delegate("bottom")
		default:
			close(hanging)
			return modeltest.Hang()
		}
	})
	r.start(goalOf("false"))
	go func() {
		<-hanging
		if err := r.engine.Submit(t.Context(), r.id, session.Pause{}); err != nil {
			t.Error(err)
		}
	}()
	r.wantState(r.drive(), event.Paused)
	for _, child := range r.family() {
		if s := child.state(); s.Turn != nil || s.Halted == 0 {
			t.Errorf("the sub-agent %q was not stopped", s.Title())
		}
	}
	if ended := logged[event.ChildEnded](r); len(ended) != 1 || ended[0].Failure != "it was stopped" || len(r.server.Requests()) != 3 {
		t.Errorf("after %d requests the parent was told %+v", len(r.server.Requests()), ended)
	}
}

func TestAReportReturnsOnceWhereverTheParentGoesDown(t *testing.T) {
	for at := range int32(4) {
		ctx, shutDown := context.WithCancel(t.Context())
		var calls atomic.Int32
		r := newRig(t, model.Responses, func(req *modeltest.Request) modeltest.Reply {
			switch {
			case calls.Add(1) == at+1:
				shutDown()
				return modeltest.Hang()
			case isChild(req) && req.Replies() == 0:
				return modeltest.Shell("echo once >> done")
			case isChild(req):
				return modeltest.Say("The report.")
			case req.Replies() == 0:
				return delegate("work")
			default:
				return claim()
			}
		})
		r.start(goalOf("test -f done"))
		if err := r.tryDrive(ctx); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		g := r.drive()
		r.wantState(g, event.Complete)
		requests := r.server.Requests()
		if n := strings.Count(requests[len(requests)-1].Text(), "The report."); n != 1 || r.read("done") != "once\n" || g.Files.Changes.Count != 1 {
			t.Errorf("down at call %d: %d reports, the file has %q, and the changes are %+v", at, n, r.read("done"), g.Files.Changes)
		}
	}
}

func TestAChildThatEndedWhileItsParentWasDownIsHeard(t *testing.T) {
	ctx, shutDown := context.WithCancel(t.Context())
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req) && ctx.Err() == nil:
			shutDown()
			return modeltest.Hang()
		case isChild(req):
			return modeltest.Say("The report.")
		case req.Replies() == 0:
			return delegate("work")
		default:
			return modeltest.Call("goal", args{"action": "block", "summary": req.Last()})
		}
	})
	r.start(goalOf("false"))
	_ = r.tryDrive(ctx)
	r.must(r.family()[0].tryDrive(t.Context()))
	r.wantIn(r.drive().Stopped.Reason, "The report.")
	if n := len(logged[event.ChildEnded](r)); n != 1 {
		t.Errorf("it reported %d times", n)
	}
}

func TestAParentSleepsWhileItsChildWaitsForAQuota(t *testing.T) {
	var limited atomic.Bool
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req) && !limited.Swap(true):
			return modeltest.RateLimited(2 * time.Minute)
		case isChild(req):
			return modeltest.Say("The report.")
		case req.Replies() == 0:
			return delegate("work")
		default:
			return modeltest.Shell("touch done").And(claim())
		}
	})
	r.start(goalOf("test -f done"))
	began := r.clock()
	r.wantState(r.drive(), event.Complete)
	if waited := r.clock().Sub(began); waited != 2*time.Minute {
		t.Errorf("the parent slept for %v", waited)
	}
}

func TestAChildHasNoMoreRightsThanItsParent(t *testing.T) {
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req) && req.Replies() == 0 && taskOf(req) == "write":
			return modeltest.Shell("touch written").And(modeltest.Call("write", args{"path": "written", "content": ""}))
		case isChild(req) && req.Replies() == 0:
			return modeltest.Shell("git push")
		case isChild(req):
			return modeltest.Say(req.Last())
		case req.Replies() == 0:
			return further("delegate", args{"tasks": []string{"write"}, "read_only": true}).And(delegate("push"))
		default:
			return modeltest.Call("goal", args{"action": "block", "summary": "enough"})
		}
	})
	r.start(goalOf("false"))
	r.drive()
	requests := r.server.Requests()
	r.wantIn(requests[len(requests)-1].Last(), "your task is read-only", "nobody attends", "which need a person:\n- git push")
	if r.state().Goal.Files.Changes.Count != 0 {
		t.Error("a read-only sub-agent wrote")
	}
	if err := r.engine.Submit(t.Context(), r.family()[0].id, session.Say{Text: "go on"}); err == nil {
		t.Error("a sub-agent took a message")
	}
}

func TestWhatIsCutFromAReportCanBeFound(t *testing.T) {
	filler := strings.Repeat("Nothing of note.\n", 80)
	r := newRig(t, model.Messages, func(req *modeltest.Request) modeltest.Reply {
		switch {
		case isChild(req):
			return modeltest.Say(filler + "The needle is in " + taskOf(req) + ".\n" + filler)
		case req.Replies() == 0:
			return delegate("hay", "straw")
		case strings.Contains(req.Last(), "For what is left out") && !strings.Contains(req.Last(), "needle"):
			return further("history", args{"query": "needle"})
		}
		return modeltest.Say("Done.")
	}, modeltest.Window(8000))
	r.chat()
	r.advance(hello)
	r.wantIn(r.lastRequest().Last(), "Matches in the history", "The needle is in hay.", "The needle is in straw.")
}
