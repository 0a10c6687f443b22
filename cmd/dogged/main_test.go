package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this binary on PATH as dogged, so that tests run real processes.
// It also stands in for the programs that would keep the real machine awake.
func TestMain(m *testing.M) {
	inhibit := func() { _, _ = io.Copy(io.Discard, os.Stdin) }
	testscript.Main(m, map[string]func(){"dogged": main, "systemd-inhibit": inhibit, "caffeinate": inhibit})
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
