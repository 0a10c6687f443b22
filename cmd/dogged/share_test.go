package main

import (
	"encoding/json"
	"os"
	"syscall"
	"testing"
)

// Both runs create the store together, and neither can finish until the other is at work.
func TestTwoRunsShareOneStore(t *testing.T) {
	t.Parallel()
	u := newUser(t, `shell touch "$WORK/$(basename "$PWD").started"; cat "$WORK/$(basename "$PWD").gate" >fixed`, "complete Fixed.")
	runs := map[string]*process{}
	for _, name := range []string{"a", "b"} {
		u.must(os.Mkdir(u.path(name), 0o700))
		u.must(syscall.Mkfifo(u.path(name+".gate"), 0o600))
		runs[name] = u.start("run", "--dir", u.path(name), "--check", "test -s fixed")
	}
	for name := range runs {
		u.must(awaitFile(u.path(name + ".started")))
	}
	for name := range runs {
		u.must(os.WriteFile(u.path(name+".gate"), []byte("go\n"), 0o600))
	}
	for _, p := range runs {
		u.must(p.exits(0))
	}

	var all []result
	u.must(json.Unmarshal([]byte(u.run("sessions", "--all", "--json")), &all))
	if len(all) != 2 || all[0].State != "complete" || all[1].State != "complete" {
		t.Fatalf("want two complete sessions, got %+v", all)
	}
	if spent, billed := all[0].USD+all[1].USD, u.server.Cost().USD(); spent < billed {
		t.Errorf("$%v was counted, but $%v billed", spent, billed)
	}
}
