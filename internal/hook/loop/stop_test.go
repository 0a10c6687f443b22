package loop_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook"
	"github.com/dogged/dogged/internal/hook/loop"
	"github.com/dogged/dogged/internal/session"
)

type rig struct {
	*testing.T
	loops loop.Loops
	dir   string
	// checking is called as a stop begins its checks.
	checking func()
}

func start(t *testing.T, g loop.Goal, check string) *rig {
	r := &rig{T: t, loops: loop.Open(t.TempDir()), dir: t.TempDir(), checking: func() {}}
	if g.Contract.CheckTimeout = time.Minute; check != "" {
		g.Contract.Checks = []event.Check{{Command: check}}
	}
	if _, err := r.loops.Start(r.dir, g); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) answer(ctx context.Context, in hook.Input) (hook.Output, error) {
	in.Dir = r.dir
	return r.loops.Answer(ctx, loop.Stop{Input: in, Project: r.dir, Computer: func(dir, id string) (computer.Computer, error) {
		r.checking()
		return host.Open(host.Options{Dir: dir, Session: id, Env: []string{"PATH=" + os.Getenv("PATH")}})
	}})
}

func (r *rig) blocks(in hook.Input) bool {
	out, err := r.answer(r.Context(), in)
	if err != nil {
		r.Error(err)
	}
	return out.Decision == hook.Block
}

func (r *rig) want(state event.GoalState, rounds int) {
	r.Helper()
	if all, err := r.loops.List(r.dir); err != nil || all[0].State != state || all[0].Ended != rounds {
		r.Errorf("got %+v, %v; want %s after %d rounds", all[0], err, state, rounds)
	}
}

func TestAStallEndsALoopUnlessTheLimitWasChosen(t *testing.T) {
	for _, c := range []struct {
		insists bool
		check   string
		state   event.GoalState
		rounds  int
	}{
		{false, "false", event.Blocked, session.MaxSameRounds},
		{true, "false", event.Spent, 10},
		{false, "printf x >>progress; cat progress; false", event.Spent, 10},
	} {
		r := start(t, loop.Goal{Rounds: 10, Insists: c.insists}, c.check)
		for range 12 {
			r.blocks(hook.Input{Session: "a"})
		}
		r.want(c.state, c.rounds)
	}
}

func TestOfConversationsThatStopAtOnceOneIsHeld(t *testing.T) {
	r := start(t, loop.Goal{}, "false")
	var held atomic.Int32
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			if r.blocks(hook.Input{Session: fmt.Sprint(i)}) {
				held.Add(1)
			}
		})
	}
	if all.Wait(); held.Load() != 1 {
		t.Errorf("%d were held", held.Load())
	}
	r.want(event.Active, 1)
}

func TestCancellingDuringTheChecksLetsTheAgentStop(t *testing.T) {
	r := start(t, loop.Goal{}, "false")
	r.checking = func() {
		if n, err := r.loops.Cancel(r.dir); n != 1 || err != nil {
			t.Error(n, err)
		}
	}
	if r.blocks(hook.Input{Session: "a"}) {
		t.Error("it was held")
	}
	r.want(event.Cleared, 0)
}

func TestAnInterruptedStopCountsForNothing(t *testing.T) {
	r := start(t, loop.Goal{}, "sleep 60")
	ctx, cancel := context.WithCancel(t.Context())
	r.checking = cancel
	if out, err := r.answer(ctx, hook.Input{Session: "a"}); err == nil || out.Decision != "" {
		t.Error(out, err)
	}
	r.want(event.Active, 0)
}

func TestSubAgentsAndPlannersAreNotHeld(t *testing.T) {
	r := start(t, loop.Goal{}, "false")
	for _, in := range []hook.Input{{Session: "a", On: "SubagentStop"}, {Session: "a", Agent: "b"}, {Session: "a", Mode: "plan"}} {
		if r.blocks(in) {
			t.Errorf("%+v was held", in)
		}
	}
	r.want(event.Active, 0)
}

func TestTheTranscriptStandsInForTheLastMessage(t *testing.T) {
	r := start(t, loop.Goal{Promise: "DONE"}, "")
	const (
		promise = `{"message":{"role":"assistant","content":[{"type":"text","text":"<promise>DONE</promise>"}]}}`
		user    = `{"message":{"role":"user","content":"Go on."}}`
	)
	in := hook.Input{Session: "a", Transcript: filepath.Join(r.dir, "transcript")}
	for _, lines := range [][]string{{promise, user}, {user, promise, `{"type":"system"}`, ""}} {
		if err := os.WriteFile(in.Transcript, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		r.blocks(in)
	}
	r.want(event.Complete, 2)
}
