package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model/modeltest"
)

// interviewed answers an interview's question in the chat, and then its plan with the given option.
func interviewed(t *testing.T, option string) (u *user, printed string) {
	agent := inTurn(
		"shell ls",
		`call send_to_user {"kind":"question","text":"For how long?"}`,
		`call tools {"name":"plan","arguments":{"title":"A cache","summary":"S.","objective":"It is cached.","steps":["Write it."],"checks":["test -f cache"]}}`,
		"say I stand by it.", "shell touch cache", "complete Done.",
	)
	u = newOwner(t, func(r *modeltest.Request) modeltest.Reply {
		if len(r.Tools) == 0 {
			return modeltest.Say(`{"objections":["It has no scope."]}`)
		}
		return agent(r)
	})
	u.serve()
	plan := exec.CommandContext(t.Context(), "dogged", "plan", "--interview")
	plan.Dir, plan.Env, plan.Stdin = u.dir, u.env, strings.NewReader("add a cache\nAn hour.\n"+option+"\n")
	out, err := plan.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return u, string(out)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestAnInterviewsSpecCanWait(t *testing.T) {
	t.Parallel()
	u, printed := interviewed(t, "1")
	wantAll(t, printed, "For how long?", "It has no scope.", "dogged run --spec specs/a-cache.md")
	u.wantState("cleared")
	wantAll(t, u.run("run", "--spec", "specs/a-cache.md", "--dry-run", "--json"),
		`"objective":"It is cached."`, `"checks":["test -f cache"]`, `"title":"Write it."`, "its tasks say when it is done")
}

func TestAnInterviewsSpecStartsAsAGoal(t *testing.T) {
	t.Parallel()
	u, printed := interviewed(t, "2")
	wantAll(t, printed, "specs/a-cache.md", "Complete, checked")
	wantAll(t, u.run("send", "/goal"), "automatic verification: yes")
	if diff := u.run("diff"); strings.Contains(diff, "specs/") {
		t.Errorf("the spec is put down to the agent:\n%s", diff)
	}
}
