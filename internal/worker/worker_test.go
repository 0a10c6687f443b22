package worker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o700))
}

func machineWith(env map[string]string) Machine {
	return Machine{Getenv: func(name string) string { return env[name] }}
}

// replay calls a worker whose program is a script. It returns the outcome, and the steps one to a line.
func replay(t *testing.T, name, script string) (Outcome, string) {
	t.Helper()
	bin, now := t.TempDir(), time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	write(t, filepath.Join(bin, "script"), script)
	if slices.Contains(Names(), name) {
		program, err := filepath.Abs("testdata/program")
		must(t, err)
		must(t, os.Symlink(program, filepath.Join(bin, name)))
	}
	c, err := host.Open(host.Options{Dir: bin, Session: filepath.Base(filepath.Dir(bin)), Env: []string{"PATH=/usr/bin:/bin", "HOME=" + bin, "TMPDIR=" + bin}})
	must(t, err)
	defer c.Close()
	e, err := Endpoint(name)
	must(t, err)
	var steps []string
	w := Worker{Machine: machineWith(map[string]string{"PATH": bin, "CODEX_API_KEY": "a-key-of-some-length"})}
	o := w.Call(t.Context(), Job{
		Endpoint: e, Session: "s", Computer: c, Messages: []*model.Message{model.Say("Go.")}, Claims: true,
		Now: func() time.Time { return now }, Mask: strings.NewReplacer("hunter2", "[secret]").Replace, Show: func(string) {},
		Record: func(worked []event.Worked) {
			for _, b := range worked {
				switch {
				case b.Call != nil:
					steps = append(steps, b.Call.Args)
				case b.Result != nil && b.Result.Failed:
					steps = append(steps, "failed: "+b.Result.Text)
				case b.Thread == nil && b.Result == nil:
					steps = append(steps, b.Text)
				}
			}
		},
	})
	if left, _ := filepath.Glob(bin + "/dogged-worker.*"); c.Busy() || left != nil {
		t.Errorf("a process is left, or the folders %v", left)
	}
	return o, strings.Join(steps, "\n")
}

// The streams are cut down from those of the real programs.
func TestStreams(t *testing.T) {
	for name, want := range map[string]event.Spend{
		"claude":   {USD: model.Dollars(0.25), Usage: model.Usage{Input: 1060, Cached: 600, Written: 400, Output: 25}},
		"codex":    {Usage: model.Usage{Input: 14869, Cached: 7415, Written: 7454, Output: 15}},
		"opencode": {USD: model.Dollars(0.03), Usage: model.Usage{Input: 14612, Cached: 7312, Written: 7300, Output: 21}},
		"gemini":   {Usage: model.Usage{Input: 300, Cached: 90, Output: 45}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stream, err := filepath.Abs("testdata/" + name + ".jsonl")
			must(t, err)
			// It has a line that is no JSON, one that is too long, CRLF, and no end to its last line.
			o, steps := replay(t, name, `echo Warning; head -c 17000000 /dev/zero; echo; printf %s "$(awk '{print $0 "\r"}' `+quote(stream)+`)"`)
			if o.Failure != nil || o.Message.Text() != "All done." || o.Thread.ID != "thread" || o.Thread.Phase != event.Finished {
				t.Fatalf("got %+v, %v", o, o.Failure)
			}
			if diff := cmp.Diff(want, o.Spend) + cmp.Diff("Looking.\n{\"command\":\"make\"}\nfailed: [secret]", steps); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		name, script string
		fault        model.Fault
		says         string
		wait         time.Duration
	}{
		{"claude", `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1893506400}}
			{"type":"result","is_error":true,"result":"No more."}'; exit 1`, model.Quota, "No more.", 2 * time.Hour},
		{"claude", `echo '{"type":"result","is_error":true,"result":"Server is temporarily limiting requests (not your usage limit)"}'`, model.Transient, "limiting", 0},
		{"claude", `echo '{"type":"result","is_error":true,"result":"Prompt is too long"}'`, model.Overflow, "too long", 0},
		{"claude", `echo '{"type":"result","is_error":true,"result":"Credit balance is too low"}'`, model.NoCredit, "Credit", 0},
		{"claude", `kill -9 $$`, model.Transient, "status 137", 0},
		{"claude", `true`, model.Rejected, "gave no reply", 0},
		{"codex", `echo 'Error: Not logged in.' >&2; exit 1`, model.BadKey, "run `codex login`", 0},
		{"codex", `echo "{\"type\":\"turn.failed\",\"error\":{\"message\":\"401: $CODEX_API_KEY\"}}"`, model.BadKey, "401: [the worker's login]", 0},
		{"gemini", `echo 'Please set an Auth method' >&2; exit 41`, model.BadKey, "run `gemini`", 0},
		{"opencode", `echo 'small=false error.error="The usage limit has been reached"' >&2; sleep 600`, model.Quota, "usage limit", unknownReset},
		{"sh script", `echo 'Claude AI usage limit reached|1893502800'`, model.Quota, "usage limit", time.Hour},
		{"sh script", `seq 500; echo 'You have hit your usage limit. Try again in 4 days 2 hours.' >&2; exit 1`, model.Quota, "usage limit", 98 * time.Hour},
	} {
		if o, _ := replay(t, c.name, c.script); o.Failure == nil || o.Failure.Fault != c.fault || !strings.Contains(o.Failure.Message, c.says) || o.Failure.RetryAfter != c.wait {
			t.Errorf("%s: got %#v", c.script, o.Failure)
		}
	}
}

// Otherwise one that always sleeps or is interrupted would never reach a limit of money.
func TestARunWithNoResultCostsMoneyWhateverItsModel(t *testing.T) {
	o, _ := replay(t, "claude", `echo '{"type":"assistant","message":{"id":"m","model":"unlisted","usage":{"input_tokens":1000}}}'`)
	if o.Spend.USD <= 0 {
		t.Errorf("got %+v", o.Spend)
	}
}

func TestTheLineToDoggedOutlastsAProgramThatIsBeingEnded(t *testing.T) {
	o, _ := replay(t, "sh script", `mkfifo in out; sh "$DOGGED_MCP" <in >out & exec 3>in 4<out
		ping() { echo '{"jsonrpc":"2.0","id":'$1',"method":"ping"}' >&3; read -r answer <&4; echo "$answer"; }
		ping 1; kill $!; ping 2; exec 3>&-; wait $!; [ $? != 143 ] && echo outlasted`)
	if o.Failure != nil || !strings.Contains(o.Message.Text(), `"id":2`) || !strings.Contains(o.Message.Text(), "outlasted") {
		t.Errorf("got %+v, %v", o.Message, o.Failure)
	}
}

func TestOnlyACommandThatSucceedsClaims(t *testing.T) {
	for script, claims := range map[string]bool{
		`sleep 600 & echo Done.`:                                    true,
		`seq 500; echo 'I added the notice "usage limit reached".'`: true,
		`echo Done.; exit 1`:                                        false,
		`echo Half.; echo DOGGED continue`:                          false,
	} {
		if o, _ := replay(t, "sh script", script); o.Failure != nil || len(o.Message.Calls()) > 0 != claims {
			t.Errorf("%s: got %+v, %v", script, o.Message, o.Failure)
		}
	}
}

func TestResetTimes(t *testing.T) {
	now := time.Date(2030, 12, 30, 12, 0, 0, 0, time.UTC)
	for notice, want := range map[string]time.Duration{
		"resets 3pm":                                         3 * time.Hour,
		"resets 12:30am":                                     12*time.Hour + 30*time.Minute,
		"resets 10pm (Asia/Tokyo)":                           time.Hour,
		"resets Jan 2, 12pm (UTC)":                           72 * time.Hour,
		"or try again at 11:59 AM.":                          shortestWait,
		"or try again at Dec 31st, 2030 3:05 PM.":            27*time.Hour + 5*time.Minute,
		"Your quota will reset after 2h3m4s.":                2*time.Hour + 3*time.Minute + 4*time.Second,
		"try again in 999999 days":                           longestWait,
		"You will regain access on 2030-12-30 at 17:29 UTC.": 5*time.Hour + 29*time.Minute,
		"Try again later.":                                   unknownReset,
	} {
		if got := untilReset(notice, time.Time{}, now); got != want {
			t.Errorf("%s: got %v, want %v", notice, got, want)
		}
	}
}

func TestATotalIsOfTheConversationOrOfOneRun(t *testing.T) {
	tokens := func(n int) event.Spend { return event.Spend{Usage: model.Usage{Input: n}} }
	for total, want := range map[int]int{1300: 300, 1500: 500, 300: 300, 0: 300} {
		m := meter{before: tokens(1000)}
		m.add(tokens(300))
		early, _ := m.take()
		m.total(tokens(total))
		if late, _ := m.take(); early.Plus(late) != tokens(want) {
			t.Errorf("a total of %d was charged as %+v and %+v", total, early, late)
		}
	}
}

func TestOnlyNewTokensOfTheSameAccountComeBack(t *testing.T) {
	const old = `{"mode":"plan","tokens":{"account_id":"me","access_token":"a","expires":1798208943762}}`
	for copied, want := range map[string]string{
		`{"mode":"other","url":"x","tokens":{"account_id":"me","access_token":"b","expires":1798208943763}}`: `{"mode":"plan","tokens":{"access_token":"b","account_id":"me","expires":1798208943763}}`,
		`{"tokens":{"account_id":"you","access_token":"b"}}`:                                                 "",
		`{"tokens":{"account_id":"me","access_token":""}}`:                                                   "",
		`{"tokens":{"account_id":"me","access_token":{"a":"b"}}}`:                                            "",
		`{"tokens":"b"}`: "", `{"tokens":{"acc`: "", `null`: "", old: "",
	} {
		if got := strings.Join(strings.Fields(string(refreshed([]byte(old), []byte(copied)))), ""); got != want {
			t.Errorf("%s gave %s", copied, got)
		}
	}
}

func TestALoginFollowsWhicheverSideChanged(t *testing.T) {
	dir := t.TempDir()
	c, err := host.Open(host.Options{Dir: dir, Session: "login"})
	must(t, err)
	defer c.Close()
	l := login{files: c, outside: filepath.Join(dir, "outside"), inside: filepath.Join(dir, "inside")}
	for _, step := range []struct{ inside, outside, want string }{{"", "1st", "1st"}, {"2nd", "", "2nd"}, {"", "3rd", "3rd"}, {"4th", "5th", "5th"}} {
		for name, token := range map[string]string{l.inside: step.inside, l.outside: step.outside} {
			if token != "" {
				write(t, name, `{"token":"`+token+`"}`)
			}
		}
		must(t, l.sync())
		if both := string(l.read(l.inside)) + string(l.read(l.outside)); strings.Count(both, step.want) != 2 {
			t.Errorf("%+v left %s", step, both)
		}
	}
	must(t, os.Remove(l.outside))
	if must(t, l.sync()); l.read(l.inside) != nil || l.read(l.outside) != nil {
		t.Error("a login outlived a logout")
	}
}

func TestAKeyIsNotBilledInPlaceOfALogin(t *testing.T) {
	env := map[string]string{"HOME": t.TempDir(), "ANTHROPIC_API_KEY": "key"}
	given := func() bool { return slices.Contains(machineWith(env).environment(claude()), "ANTHROPIC_API_KEY=key") }
	alone := given()
	write(t, filepath.Join(env["HOME"], ".claude/.credentials.json"), "{}")
	besideLogin := given()
	env["ANTHROPIC_BASE_URL"] = "https://gateway.invalid"
	if !alone || besideLogin || !given() {
		t.Errorf("alone: %v, beside a login: %v, for a gateway: %v", alone, besideLogin, given())
	}
}

func TestGrants(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	write(t, home+"/lib/node_modules/@openai/codex/bin/codex.js", "")
	write(t, home+"/.codex/config.toml", "# base_url = \"https://old.invalid\"\r\n[model_providers.own]\r\nbase_url = 'https://own.invalid/v1'\r\n")
	must(t, os.Symlink(home+"/lib/node_modules/@openai/codex/bin/codex.js", home+"/codex"))
	m := machineWith(map[string]string{"HOME": home, "PATH": home})
	e, err := Endpoint("codex")
	must(t, err)
	hosts := slices.Concat(codex().hosts, []string{"https://own.invalid/v1"})
	if diff := cmp.Diff(append(slices.Clip(hosts), home+"/lib/node_modules"), m.Grants(e, event.Sandbox, "/work")) +
		cmp.Diff(hosts, m.Grants(e, event.Sandbox, home)) + cmp.Diff(hosts, m.Grants(e, event.VM, "/work")); diff != "" {
		t.Error(diff)
	}
}
