package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dogged/dogged/internal/model/modeltest"
)

// script is what the commands of one script share.
type script struct {
	*testscript.TestScript
	t       modeltest.TB
	env     []string // as it was set up, plus the model's
	server  *modeltest.Server
	spawned *process
}

type scriptKey struct{}

// command adapts a method that needs at least that many arguments.
func command(least int, run func(*script, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command cannot be negated, and takes at least %d arguments", least)
		}
		s, _ := ts.Value(scriptKey{}).(*script)
		s.TestScript = ts
		run(s, args)
	}
}

// model PROVIDER FILE starts a model with the replies in $WORK/FILE, for new sessions to use.
func (s *script) model(args []string) {
	replies := parseReplies(s.ReadFile(filepath.Join(s.Getenv("WORK"), args[1])))
	s.server = modeltest.Start(s.t, replies, newConversations)
	for _, entry := range modelEnv(s.server, args[0]) {
		name, value, _ := strings.Cut(entry, "=")
		s.Setenv(name, value)
		s.env = append(s.env, entry)
	}
}

// site FILE serves $WORK/site at $SITE, and fills in the variables of $WORK/FILE.
func (s *script) site(args []string) {
	work := s.Getenv("WORK")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(work, "site"))))
	s.Defer(server.Close)
	s.Setenv("SITE", server.URL)
	file := filepath.Join(work, args[0])
	s.Check(os.WriteFile(file, []byte(os.Expand(s.ReadFile(file), s.Getenv)), 0o600))
}

// heard prints what the model has been told, and how many images it has seen.
func (s *script) heard([]string) {
	for i, r := range s.server.Requests() {
		images := 0
		for _, m := range r.Messages {
			for _, part := range m.Parts {
				if part.Image != nil {
					images++
				}
			}
		}
		fmt.Fprintf(s.Stdout(), "== request %d, images: %d\n", i+1, images)
		if r.Replies() == 0 {
			fmt.Fprintln(s.Stdout(), r.System)
		}
		fmt.Fprintln(s.Stdout(), r.Last())
	}
}

// calls N requires that the model has had that many requests.
func (s *script) calls(args []string) {
	if got := len(s.server.Requests()); got != s.number(args[0]) {
		s.Fatalf("the model has had %d requests", got)
	}
}

// exits STATUS dogged ARG... is exec with an exact exit status.
// With no program, it waits for the one that was spawned.
func (s *script) exits(args []string) {
	want := s.number(args[0])
	if len(args) == 1 {
		s.Check(s.spawned.exits(want))
		fmt.Fprint(s.Stdout(), &s.spawned.stdout)
		return
	}
	got, err := 0, s.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	s.Check(err)
	if got != want {
		s.Fatalf("exit status %d", got)
	}
}

// spawn ARG... starts dogged in the background. It does not see what env has set.
func (s *script) spawn(args []string) {
	p, err := startDogged(s.MkAbs("."), s.env, args...)
	s.Check(err)
	s.spawned = p
	s.Defer(p.kill)
}

// await FILE waits until the file exists.
func (s *script) await(args []string) { s.Check(awaitFile(s.MkAbs(args[0]))) }

// field PATH VALUE requires that each line of the last output is JSON, and that
// the last of them has the value at a path such as checks.0.passed.
func (s *script) field(args []string) {
	var value any
	for line := range strings.Lines(s.ReadFile("stdout")) {
		value = nil
		s.Check(json.Unmarshal([]byte(line), &value))
	}
	for key := range strings.SplitSeq(args[0], ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			value = parent[s.number(key)]
		default:
			s.Fatalf("%v has no %s", parent, key)
		}
	}
	if got := fmt.Sprint(value); got != args[1] {
		s.Fatalf("it is %s", got)
	}
}

func (s *script) number(text string) int {
	n, err := strconv.Atoi(text)
	s.Check(err)
	return n
}
