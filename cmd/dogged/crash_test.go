package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// Whichever moments the kills hit, no effect is repeated, no printed event is
// lost, and no call goes unpaid.
func TestKillAtRandomMoments(t *testing.T) {
	t.Parallel()
	const steps, kills = 24, 5
	var replies []string
	for i := range steps {
		reply := fmt.Sprintf(`shell echo %d >>"$WORK/effects"; touch step%[1]d`, i)
		if i >= steps-kills { // so that the goal cannot end before the kills are over
			reply += `; test -f "$WORK/calm" || sleep 600`
		}
		if replies = append(replies, reply); i%5 == 4 {
			replies = append(replies, "say That is all for this round.")
		}
	}
	replies = append(replies, "shell touch fixed", "complete Fixed.")

	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u, random := newUser(t, replies...), rand.New(rand.NewPCG(seed, 0))
			args, printed := []string{"run", "--json", "--check", "test -f fixed"}, ""
			progress := func() int { return len(u.server.Requests()) + len(u.read("effects")) }
			for range kills {
				before := progress()
				p := u.start(args...)
				u.must(eventually("a step", func() bool { return progress() > before }))
				<-time.After(time.Duration(random.Int64N(int64(70 * time.Millisecond)))) // picks the moment
				p.kill()
				u.wantState("inactive")
				out := p.stdout.String()
				args, printed = []string{"resume", "--json"}, printed+out[:strings.LastIndex(out, "\n")+1]
			}
			u.must(os.WriteFile(u.path("calm"), nil, 0o600))
			u.run("resume")

			if spent, billed := u.wantState("complete").USD, u.server.Cost().USD(); spent < billed {
				t.Errorf("$%v was counted, but $%v billed", spent, billed)
			}
			u.wantLogged(printed)
			effects := strings.Fields(u.read("effects"))
			if len(slices.Compact(slices.Sorted(slices.Values(effects)))) != len(effects) || len(effects) < steps-kills {
				t.Errorf("each effect must happen once, unless a kill cut it off: %v", effects)
			}
		})
	}
}

func (u *user) wantLogged(printed string) {
	u.t.Helper()
	log := u.run("log", "--json")
	for line := range strings.Lines(printed) {
		if !strings.Contains(log, line) {
			u.t.Errorf("printed, but not in the log: %s", line)
		}
	}
}

func TestAWorkerIsToldOfACrashAndItsChangesAreTheAgents(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const command = `if grep -q 'was ended before it finished'; then ps -o stat= -p $(cat "$WORK/pid") | grep -v Z || touch fixed
		else touch half; echo $$ >"$WORK/pid"; touch "$WORK/started"; sleep 600; fi`
	p := u.start("run", "--check", "test -f fixed", "--worker", command, "--max-rounds", "1")
	u.must(awaitFile(u.path("started")))
	p.kill()
	u.run("resume")
	if diff := u.run("diff"); !strings.Contains(diff, "half") {
		t.Errorf("what it changed before the crash is missing from:\n%s", diff)
	}
}
