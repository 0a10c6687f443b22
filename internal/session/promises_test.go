package session_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/session/sessiontest"
)

func holdPromises(t *testing.T, log []event.Event) {
	t.Helper()
	if err := sessiontest.Audit(log); err != nil {
		var trace []string
		for _, e := range log[max(0, len(log)-60):] {
			trace = append(trace, e.Body.Type()+" "+describe(e))
		}
		t.Fatalf("%v; the log ends:\n%s", err, strings.Join(trace, "\n"))
	}
}

// wander drives a session through random outcomes, with random commands and
// crashes between steps and in the middle of them.
func (s *sim) wander(seed uint64, steps int) {
	r := rand.New(rand.NewPCG(seed, 1))
	for range steps {
		s.maybeCommand(r)
		action := s.settle()
		s.begin(action)
		s.maybeCommand(r)
		if r.IntN(15) > 0 { // or else it crashes
			s.finishAtRandom(r, action)
		} else {
			s.append(s.state.Reopen(s.now)...)
		}
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s *sim) maybeCommand(r *rand.Rand) {
	if s.state.Model().Cache.Prewarm && r.IntN(3) == 0 {
		s.now = s.now.Add(pick(r, time.Minute, 20*time.Minute, 2*time.Hour))
		_ = s.play("types")
	}
	if r.IntN(8) > 0 {
		return
	}
	step := pick(r, "pause", "resume", "resume", "resume", "say hello", "edit checks=a", "edit checks=a,b", "edit constraint",
		"limits usd=0.1", "limits usd=3", "limits tokens=90000", "limits rounds=9", "goal checks=a usd=0.3", pick(r, "clear", "resume", "stop"),
		"member say hi", pick(r, "mail say hi", "mail answer approve", "member answer approve", "queue later", "project install"), "withdraw hi0", "propose checks=a", pick(r, "mode plan", "mode work", "mode work"),
		pick(r, "compact", "host"), pick(r, "forge a+,b+", "forge b", "forge a,b<a,c:make,d", "save a,b,c:own", "save a+,b,d:rm"), "answer approve", "answer reply yes", "answer approve_as_goal", "answer decline")
	if strings.Contains(step, "say") || strings.Contains(step, "queue") {
		step += fmt.Sprint(pick(r, 0, s.state.Seq)) // as an id
	}
	if id := step[strings.LastIndex(step, " ")+1:]; slices.ContainsFunc(s.log, func(e event.Event) bool {
		received, ok := e.Body.(event.MessageReceived)
		return ok && received.ID == id && !strings.HasPrefix(step, "withdraw")
	}) {
		return // the store refuses a repeated id
	}
	_ = s.play(step) // a refusal is as good as an order
}

func (s *sim) finishAtRandom(r *rand.Rand, action session.Action) {
	switch a := action.(type) {
	case session.Idle:
		if running := s.state.Children.Running; len(running) > 0 && running[0].Session != "" {
			s.finishChild(running[0].Session, "", pick(r, 1, 5))
		} else if !a.Until.IsZero() {
			s.now = a.Until
		}
	case session.RunCheck:
		s.finishCheck(a.Check, r.IntN(2) == 0, pick(r, "x", "y", "y", "y", "a.test"))
	case session.RunGate:
		s.finishGate(pick(r, "wakes", "wakes", "declines", "breaks"))
	case session.RunSetup:
		s.finishSetup(a.Command, r.IntN(4) > 0, pick(r, "x", "b.test"))
	case session.RunTools:
		s.finishTool(a.Calls[0], time.Duration(r.IntN(5))*time.Second)
	case session.RunJudge:
		s.finishJudge(pick(r, "met", "unmet", "unverifiable", "fails"))
	case session.CallModel:
		if a.Purpose == event.Review && r.IntN(3) > 0 {
			s.playModel(a, "verdict", pick(r, "allow", "allow", "deny", "ask"))
			return
		}
		tool := func() string {
			return pick(r, "edit", "edit", "read", "dump", "claim", "claim", "tamper", "revert", "question", "block", pick(r, "make", "make", "ls", "rm", "push"),
				pick(r, "text", "approval", "plan", "sleep", "set_goal", "add_check", "drop_checks", "allow_host"), pick(r, "delegate", "background", "dismiss", "propose_tasks", "fact", "recall", "edit", "claim"))
		}
		if r.IntN(2) == 0 {
			s.reply(a, model.Finished, r.IntN(3000), "", []string{tool(), tool(), tool()}[:1+r.IntN(3)]...)
			return
		}
		verb, rest, _ := strings.Cut(pick(r, "reply done", "reply done", "reply", "reply which?", "ramble", "refuse",
			"fault transient", "fault overflow", "fault quota 1h", "fault no_credit", "fault bad_key"), " ")
		s.playModel(a, verb, rest)
	}
}

func wanderer(seed uint64) *sim {
	r := rand.New(rand.NewPCG(seed, 2))
	line := "goal " + pick(r, "checks=a", "checks=a,b", "checks=a constraint", "") + pick(r, " usd=0.05", " usd=1", " tokens=60000", " time=40s") +
		pick(r, " window=4096", " window=32000", "") + pick(r, " fallback", "") + pick(r, " rounds=3", "") +
		pick(r, " reviewer", " review=all", " review=person", " review=off") + pick(r, " unattended", "", "") +
		pick(r, "", "", "", " fresh", " rollback", " tasks=a,b<a,c:make final=make", " tasks=a:own,b,c parallel=2 usd=3", " prose")
	s := newSim(settingsIn(options(line)))
	_ = s.play(line)
	_ = s.play("project" + pick(r, " install", "", ""))
	s.wander(seed, 150)
	return s
}

func TestPromisesHoldInAnyOrder(t *testing.T) {
	outcomes := map[event.GoalState]int{}
	for seed := range uint64(1500) {
		s := wanderer(seed)
		holdPromises(t, s.log)
		for _, e := range s.log {
			if stopped, ok := e.Body.(event.GoalStopped); ok {
				outcomes[stopped.State]++
			}
		}
	}
	for _, state := range []event.GoalState{event.Complete, event.Blocked, event.Spent} {
		if outcomes[state] < 100 {
			t.Errorf("only %d goals became %s, so the promises about that were hardly tried", outcomes[state], state)
		}
	}
}

func TestCheckpointsAndStoredEventsFoldToTheSameState(t *testing.T) {
	for seed := range uint64(40) {
		s := wanderer(seed)
		cut := 1 + int(seed*7)%len(s.log)
		var state session.State
		for _, e := range s.log[:cut] {
			state.Apply(e)
		}
		state = roundTrip(t, state)
		for _, e := range roundTrip(t, slices.Clone(s.log[cut:])) {
			state.Apply(e)
		}
		if diff := cmp.Diff(s.state, state, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("seed %d (-live +stored):\n%s", seed, diff)
		}
	}
}

func roundTrip[T any](t *testing.T, value T) (back T) {
	t.Helper()
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}
