package engine_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// crashScenario has a model that answers from the request alone, as a real one
// does, so that it can be cut anywhere. Every command appends a line to "effects".
type crashScenario struct {
	name   string
	wire   model.Wire
	window int
	setUp  func(*rig)
	script func() modeltest.Script
	want   event.GoalState
	verify func(*rig)
}

func effect(req *modeltest.Request, more string) modeltest.Reply {
	return modeltest.Shell(fmt.Sprintf("echo %d-%d >> effects; %s", req.Replies(), len(req.Text()), more))
}

func fixed(script modeltest.Script) func() modeltest.Script {
	return func() modeltest.Script { return script }
}

var crashScenarios = []crashScenario{
	tasksScenario("tasks", "- [ ] stuck\n- [ ] one\n", "", event.Blocked, "feat: one; start"),
	tasksScenario("parallel tasks", "- [ ] one\n- [ ] two\n", "2", event.Complete, "feat: one; feat: two; start"),
	{
		name: "false claim, then a fix", wire: model.Messages, want: event.Complete,
		setUp: func(r *rig) { r.start(goalOf("test -f done")) },
		script: fixed(func(req *modeltest.Request) modeltest.Reply {
			switch req.Replies() {
			case 0:
				return effect(req, "true").And(modeltest.Call("read", `{"path":"effects"}`)).And(modeltest.Call("search", `{"pattern":"x"}`)).Thinking("hm")
			case 2:
				return effect(req, "true").And(modeltest.Call("write", `{"path":"done","content":""}`))
			default:
				return claim()
			}
		}),
	},
	{
		name: "hooks", wire: model.Messages, want: event.Complete,
		setUp: func(r *rig) {
			r.hooks(`echo >>hooked; ! grep -q '"stop_hook_active":false' || exit 2`, event.BeforeTool, event.AfterTool, event.OnStop, event.OnGoalEnd)
			r.start(goalOf("test -f effects"))
		},
		script: fixed(func(req *modeltest.Request) modeltest.Reply {
			if req.Replies() == 0 || strings.Contains(req.Last(), "cut off") || strings.Contains(req.Last(), "is unknown") {
				return effect(req, "true")
			}
			return claim()
		}),
		verify: func(r *rig) {
			if ran, started := len(r.read("hooked")), logged[event.HooksStarted](r); ran != len(started) || started[ran-1].On != event.OnGoalEnd {
				r.Errorf("hooks ran %d times, but the log has %v", ran, started)
			}
		},
	},
	{
		name: "judged", wire: model.Responses, want: event.Complete,
		setUp: func(r *rig) { r.start(goalOf("true")) },
		script: fixed(func(req *modeltest.Request) modeltest.Reply {
			switch {
			case isJudge(req) && req.Replies() == 0:
				return modeltest.Call("read", `{"path":"effects"}`)
			case isJudge(req):
				return findings("met")
			case req.Replies() == 0:
				return effect(req, "true").Thinking("hm")
			default:
				return claim()
			}
		}),
	},
	{
		name: "spent", wire: model.Messages, want: event.Spent,
		setUp: func(r *rig) {
			goal := goalOf("false")
			goal.Limits.Tokens = 100_000
			r.start(goal)
		},
		script: fixed(func(req *modeltest.Request) modeltest.Reply {
			if isSide(req) || strings.Contains(req.Last(), "replaced by a summary") {
				return modeltest.Say("Done: little.")
			}
			return effect(req, "true").Thinking("hm").Padded(7000)
		}),
	},
	{
		name: "faults and compaction", wire: model.Chat, window: 8000, want: event.Complete,
		setUp: func(r *rig) { r.start(goalOf("test -f done")) },
		script: func() modeltest.Script {
			var requests atomic.Int32
			return func(req *modeltest.Request) modeltest.Reply {
				switch n := requests.Add(1); {
				case n == 1:
					return modeltest.Overloaded()
				case n == 2:
					return effect(req, "true").Cut()
				case isSide(req) || strings.Contains(req.Last(), "replaced by a summary"):
					return modeltest.Say("Notes.")
				case isCompacted(req):
					return modeltest.Call("write", `{"path":"done","content":""}`).And(claim())
				default:
					return effect(req, fmt.Sprintf("seq %d000 %[1]d999", req.Replies()+1))
				}
			}
		},
	},
}

// TestCrashAtEveryCommit makes the store fail at its nth append, for every n. The
// events of one append are stored together or not at all.
// The driver then writes nothing more, as if the power had gone.
func TestCrashAtEveryCommit(t *testing.T) {
	for _, scenario := range crashScenarios {
		t.Run(scenario.name, func(t *testing.T) {
			t.Parallel()
			n := 1
			for crashed := true; crashed; n++ {
				t.Run(fmt.Sprint(n), func(t *testing.T) { crashed = false; crashed = scenario.crashAt(t, n) })
			}
			if n < 10 {
				t.Errorf("the scenario has only %d appends", n)
			}
		})
	}
}

func (c crashScenario) crashAt(t *testing.T, n int) (crashed bool) {
	var opts []modeltest.Option
	if c.window > 0 {
		opts = append(opts, modeltest.Window(c.window))
	}
	r := newRig(t, c.wire, c.script(), opts...)
	c.setUp(r)

	r.sql(fmt.Sprintf(`CREATE TABLE appends (one);
		CREATE TRIGGER cut BEFORE UPDATE OF head ON sessions BEGIN
			INSERT INTO appends VALUES (1);
			SELECT RAISE(ABORT, 'power cut') WHERE (SELECT count(*) FROM appends) >= %d;
		END`, n))
	err := r.tryDrive(t.Context())
	if crashed = err != nil; crashed && !strings.Contains(err.Error(), "power cut") {
		t.Fatal(err)
	}
	before := r.log()
	r.sql(`DROP TRIGGER cut`)
	g := r.drive()

	r.wantState(g, c.want)
	if diff := cmp.Diff(before, r.log()[:len(before)]); diff != "" {
		t.Errorf("recovery changed what was committed:\n%s", diff)
	}
	r.wantEffectsOnce()
	if c.verify != nil {
		c.verify(r)
	}
	billed := r.server.Billed()
	if g.Spend.USD < r.server.Cost() || g.Spend.Usage.Total() < billed.Total() {
		t.Errorf("recorded %v and %d tokens, but %v and %d were billed", g.Spend.USD, g.Spend.Usage.Total(), r.server.Cost(), billed.Total())
	}
	if g.Limits.Tokens > 0 && g.Spend.Usage.Total() > g.Limits.Tokens {
		t.Errorf("used %d tokens of %d", g.Spend.Usage.Total(), g.Limits.Tokens)
	}
	if day, err := r.engine.Store.SpentOn(t.Context(), r.clock()); err != nil || day != g.Spend.USD {
		t.Errorf("the day's ledger says %v (%v), and the goal %v", day, err, g.Spend.USD)
	}
	return crashed
}

// wantEffectsOnce holds that each shell call that started left exactly one line.
func (r *rig) wantEffectsOnce() {
	r.Helper()
	var want []string
	for _, started := range logged[event.ToolStarted](r) {
		if started.Call.Name == "shell" {
			want = append(want, strings.Fields(started.Call.Args)[1])
		}
	}
	if got := strings.Fields(r.read("effects")); !slices.Equal(got, want) {
		r.Errorf("the commands left %v, but the log has %v", got, want)
	}
}

func (r *rig) sql(statement string) {
	r.Helper()
	db, err := sql.Open("sqlite", r.engine.Store.File())
	r.must(err)
	defer db.Close()
	_, err = db.Exec(statement)
	r.must(err)
}
