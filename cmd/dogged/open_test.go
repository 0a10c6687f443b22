package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dogged/dogged/internal/model/modeltest"
)

// opened waits for the stand-in browser's nth link, from 1, and signs in with it.
func (u *user) opened(n int) string {
	u.t.Helper()
	u.must(eventually("the browser", func() bool { return strings.Count(u.read("links"), "\n") >= n }))
	link := strings.Fields(u.read("links"))[n-1]
	url, code, _ := strings.Cut(link, "/#code=")
	resp, err := http.Post(url+"/v1/signin", "application/json", strings.NewReader(`{"code":"`+code+`"}`))
	u.must(err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		u.t.Errorf("signing in with %s: %s", link, resp.Status)
	}
	return link
}

func TestDoggedAloneOpensThePage(t *testing.T) {
	t.Parallel()
	u := &user{t: t, work: t.TempDir()}
	var err error
	u.dir, u.env, err = scratch(u.work)
	u.must(err)
	u.must(os.WriteFile(u.path("browser"), []byte(`echo "$1" >>"$WORK/links"`), 0o600))
	u.env = append(u.env, "BROWSER=no-such-browser:sh "+u.path("browser"))

	server := u.start("--listen", "127.0.0.1:0")
	first := u.opened(1)
	if printed, second := u.run(), u.opened(2); second == first || !strings.Contains(printed, "Open "+second) {
		t.Errorf("with a server running, it opened %s and printed %s", second, printed)
	}
	u.must(server.cmd.Process.Signal(syscall.SIGINT))
	u.must(server.exits(0))
	if printed := server.stdout.String(); !strings.Contains(printed, "Open "+first) {
		t.Errorf("the server printed %s", printed)
	}
	u.must(u.start("no-such-command").exits(2))
}

func TestRunUsesASavedKey(t *testing.T) {
	t.Parallel()
	u := newOwner(t, inTurn("shell touch fixed", "complete Fixed."), modeltest.Key("made-up-key"))
	u.env = slices.DeleteFunc(u.env, func(entry string) bool { return strings.Contains(entry, "_API_KEY=") })
	u.must(os.MkdirAll(u.path("home"), 0o700))
	u.must(os.WriteFile(filepath.Join(u.path("home"), "keys.json"), []byte(`{"COMPATIBLE_API_KEY": "made-up-key"}`), 0o600))
	u.run("run", "Fix it.", "--check", "test -f fixed")
	u.wantState("complete")
}
