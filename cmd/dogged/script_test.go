package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dogged/dogged/internal/model/modeltest"
)

// TestScript runs testdata/script. Each script starts in $WORK/project, and has
// the commands of commands_test.go beside testscript's own.
func TestScript(t *testing.T) {
	t.Parallel()
	cache := goCache(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"model": command(2, (*script).model), "heard": command(0, (*script).heard), "calls": command(1, (*script).calls),
			"exits": command(1, (*script).exits), "spawn": command(1, (*script).spawn), "await": command(1, (*script).await),
			"field": command(2, (*script).field), "site": command(1, (*script).site),
		},
		Setup: func(e *testscript.Env) error {
			project, env, err := scratch(e.WorkDir)
			e.Cd, e.Vars = project, append(e.Vars, env...)
			e.Vars = append(e.Vars, "GOCACHE="+cache)
			t, _ := e.T().(modeltest.TB)
			e.Values[scriptKey{}] = &script{t: t, env: e.Vars}
			return err
		},
	})
}

// goCache spares the demo from compiling the standard library.
func goCache(t *testing.T) string {
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}
