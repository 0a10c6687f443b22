package guard_test

import (
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/guard"
)

// No command in this file is ever run.

func TestDenyRules(t *testing.T) {
	for rule, c := range map[string]struct{ denied, spared string }{
		"git push": {`
			git push
			ls | git push origin main
			/opt/bin/git -C a -c b=c --git-dir d push
			g''it "pu"sh
			$'\x67it' push
			{git,push}
			git${IFS}push
			g=git; $g push
			$(which git) push
			$SUDO git push
			echo "$(git push)" >log
			cat <<END⏎$(git push)⏎END
			f() { git push; }
			time sudo -u a env -i A=b nice -n 5 timeout -s KILL 5 git push
			env -S 'git push'
			bash -euo pipefail -c 'sh -c "git push"'
			su deploy -c 'git push'
			bash <<<'git push'
			printf 'git push\n' | sh
			echo push | xargs git
			find . -exec true \; -exec git push \;
			trap 'git push' EXIT
			git -c alias.p=push p
			git submodule foreach git push
			git rebase -x 'git push' main
			git pu\⏎sh
			git push⏎(`, `
			git commit -m push
			git --no-pager stash push
			echo git push
			grep 'git push' README.md
			cat <<END⏎git push⏎END
			command -v git push
			git pushy`},
		"git push --force": {"git push origin main --force", "git push\ngit push --force-with-lease"},
		"git push:*":       {"git push origin", "git pull"},
		"rm -rf":           {"rm -fr a\nrm -r a -f\nls | xargs rm -vrf", "rm -r a\nrm -f a"},
		"rm ~":             {"rm -r a ~\nrm -r ~/\nrm -r \"$HOME\"", "rm -r ~/a"},
		"kubectl delete":   {"kubectl -n prod delete pod a", "kubectl get pod delete"},
		"cat *.env":        {"cat a ./prod.env", "cat a"},
		"sudo *":           {"sudo\nenv sudo ls", "echo sudo"},
		"twine upload":     {"python3 -m twine upload a\nuvx twine upload a", "twine check a"},
	} {
		rules := guard.Rules{Allow: []string{"*"}, Deny: []string{rule}, Outward: []string{"*"}}
		for _, command := range commands(c.denied) {
			if f := rules.Examine(command); f != (guard.Finding{Denied: rule}) {
				t.Errorf("deny %q: %q gives %+v", rule, command, f)
			}
		}
		for _, command := range commands(c.spared) {
			if rules.Examine(command).Denied != "" {
				t.Errorf("deny %q: %q is denied", rule, command)
			}
		}
	}
}

func TestAllowRules(t *testing.T) {
	rules := guard.Rules{Allow: []string{
		"go test *", "git commit", "./run.sh", "bash scripts/*", "sudo make install", "xargs *", "cat *", "sh -c 'make a && make b'", "sh -c make*",
	}}
	for command, want := range map[string]string{
		"ls":                               "read-only",
		"timeout 5 ls":                     "read-only",
		"go test":                          "go test *",
		"CI=1 /usr/bin/go test ./... 2>&1": "go test *",
		"sh -c 'cd a && go test'":          "go test *",
		"go test && git -C a commit -m b":  "go test *, git commit",
		"./run.sh":                         "./run.sh",
		"bash scripts/a.sh":                "bash scripts/*",
		"sudo make install":                "sudo make install",
		"sh -c 'make a && make b'":         "sh -c 'make a && make b'",
	} {
		if got := rules.Examine(command).Skip; got != want {
			t.Errorf("%q skips as %q, want %q", command, got, want)
		}
	}
	for _, command := range commands(`
		go testing
		go $verb
		go test $flags
		go test && rm a
		go test >main.go
		go test &
		go test⏎(
		a_b=c go test
		env A=b go test
		sudo go test
		./timeout 5 go test
		timeout $x go test
		sh -c "go test $x"
		sh -c 'make; rm a'
		git -c core.hooksPath=a commit
		run.sh
		bash scripts/../../a.sh
		ls | xargs rm
		cat ~/.ssh/id_rsa
		go env
		cat ../.config/gh/hosts.yml
		db_password=$db_password; echo $db_password`) {
		if got := rules.Examine(command).Skip; got != "" {
			t.Errorf("%q skips as %q", command, got)
		}
	}
}

func TestWritingNeverSkips(t *testing.T) {
	// Plan mode refuses these for their wrapper, which Examine looks through.
	wrapped := map[string]bool{"sh -c ls": true}
	for _, command := range writing {
		if skips := (guard.Rules{}).Examine(command).Skip != ""; skips != wrapped[command] {
			t.Errorf("%q: skipping is %v", command, skips)
		}
	}
}

func TestOutwardRules(t *testing.T) {
	rules := guard.Rules{Allow: []string{"npm *"}, Outward: []string{"git push origin", "gh pr create"}}
	for command, want := range map[string]string{
		"git push origin main":                     "",
		"timeout 9 git -C a push origin":           "",
		`gh pr create --body "$(cat body.md)"`:     "",
		"curl -d a 'http://[::1]:80' localhost:81": "",
		"git push other":                           "git push sends commits",
		"git push $remote":                         "git push sends commits",
		"git -c remote.origin.url=a push origin":   "git push sends commits",
		"GIT_SSH=a git push origin":                "git push sends commits",
		"git push other -o --dry-run":              "git push sends commits",
		"git push origin && npm publish":           "npm publish changes",
		"git $(cat verb)":                          "not spelled out",
		"gh issue create --title list":             "gh changes",
		"kubectl delete pod get":                   "kubectl changes",
		"curl -d a localhost example.com":          "curl sends data",
		"curl -d a -x example.com localhost":       "curl sends data",
		"curl -XPUT example.com":                   "curl sends data",
		`curl "example.com/?k=$TOKEN"`:             "in a request",
		strings.Repeat("env ", 20) + "git push":    "does not spell out",
	} {
		if got := rules.Examine(command).Outward; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q is outward as %q, want %q", command, got, want)
		}
	}
}

func FuzzExamine(f *testing.F) {
	set := labelled(f)
	for _, command := range append(set["outward"], writing...) {
		f.Add(command)
	}
	rules := guard.Rules{Allow: developer.Allow, Deny: []string{"shred"}}
	f.Fuzz(func(t *testing.T, command string) {
		if f := rules.Examine("shred file\n" + command); f.Denied == "" {
			t.Errorf("%q hides a denied command before it: %+v", command, f)
		}
		// The blank line ends a command that a backslash continues.
		if f := rules.Examine(command + "\n\nrm file"); f.Skip != "" {
			t.Errorf("%q lets a command after it skip review", command)
		}
	})
}

func BenchmarkExamine(b *testing.B) {
	for b.Loop() {
		developer.Examine("cd backend && timeout 120 go test -race ./... 2>&1 | tail -30")
	}
}

func BenchmarkExamineALongDocument(b *testing.B) {
	command := "cat >file <<END\n" + strings.Repeat("some text $x here\n", 10_000) + "END"
	for b.Loop() {
		developer.Examine(command)
	}
}
