package guard_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/guard"
)

func TestReadingIsAllowed(t *testing.T) {
	for _, command := range reading {
		if err := guard.ReadOnly(command); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestWritingIsRefused(t *testing.T) {
	for _, command := range append(writing, "echo \\\r\nrm file", "ls\r#; rm file") {
		if guard.ReadOnly(command) == nil {
			t.Errorf("%q was allowed", command)
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	for command, want := range map[string]string{
		"ls | tee out":   "tee is not known to be read-only",
		"ls > out":       "> could write to a file",
		"sort -ro out":   "sort -o",
		"rg TODO *.go":   "begin it with ./",
		"PATH=. ls":      "setting PATH",
		"echo $((1+1))":  `"$((1+1))" is too intricate`,
		"git branch new": "git branch new could change",
	} {
		err := guard.ReadOnly(command)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "in the plan") {
			t.Errorf("%s: got %v, want %q and advice", command, err, want)
		}
	}
}

// The files named like options are there for a careless glob to find.
const scratchRepository = `
	git init -q . && mkdir sub
	printf 'module scratch\n\ngo 1.21\n' >go.mod
	printf 'package main\n\nfunc main() {\n}\n' >main.go
	printf 'b,1\na,2\na,2\n' | tee notes.txt sub/more.txt >./-oout.txt
	: >./-delete; : >./-i
	git add . && git commit -qm first && git tag v1
	echo staged >>sub/more.txt && git commit -qam second
	echo changed >>notes.txt`

func TestAllowedCommandsChangeNothing(t *testing.T) {
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	dir := t.TempDir()
	env := append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GOPROXY=off", "GOFLAGS=", "GOWORK=off",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	run := func(t *testing.T, script string) string {
		t.Helper()
		shell := exec.CommandContext(t.Context(), "bash", "-c", script)
		shell.Dir, shell.Env = dir, env
		out, err := shell.CombinedOutput()
		if shell.ProcessState.ExitCode() == 127 {
			t.Skipf("a program is not installed: %s", out)
		}
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	state := func(t *testing.T) map[string]string {
		files := readTree(t, dir)
		files[".git/index"] = run(t, "git ls-files --stage") // git may refresh the times in it
		return files
	}

	run(t, scratchRepository)
	before := state(t)
	for _, command := range reading {
		t.Run(command, func(t *testing.T) {
			run(t, command)
			if diff := cmp.Diff(before, state(t)); diff != "" {
				t.Errorf("files changed (-before +after):\n%s", diff)
			}
		})
	}
}

// readTree returns the mode of everything in dir, and the time and content of files.
func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		files[name] = info.Mode().String()
		if entry.IsDir() {
			return nil
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] += info.ModTime().String() + string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func FuzzReadOnly(f *testing.F) {
	for _, command := range reading {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		// The blank line ends a command that a backslash continues.
		if script := command + "\n\nrm file"; guard.ReadOnly(script) == nil {
			t.Errorf("%q was allowed", script)
		}
	})
}
