package main

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dogged/dogged/internal/worker"
)

// TestMain puts this binary on PATH as dogged, so that tests run real processes.
// It also stands in for the programs that would keep the real machine awake,
// and for the developer's own coding agents.
func TestMain(m *testing.M) {
	inhibit := func() { _, _ = io.Copy(io.Discard, os.Stdin) }
	programs := map[string]func(){"dogged": main, "systemd-inhibit": inhibit, "caffeinate": inhibit}
	for _, name := range worker.Names() {
		programs[name] = func() { log.Fatal("a test must bring its own worker") }
	}
	testscript.Main(m, programs)
}

// scratch lays out an empty project and home under work. It returns the project's
// folder and a whole environment, which holds nothing of the developer's but PATH.
func scratch(work string) (project string, env []string, err error) {
	project = filepath.Join(work, "project")
	return project, []string{
		"PATH=" + os.Getenv("PATH"),
		"WORK=" + work,
		"HOME=" + work,
		"DOGGED_HOME=" + filepath.Join(work, "home"),
		"DOGGED_COMPUTER=host", // the tests of the safe defaults unset these two
		"DOGGED_REVIEW=off",
		"GORACE=atexit_sleep_ms=0",
	}, os.MkdirAll(project, 0o700)
}
