package install_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/hook/install"
	"github.com/dogged/dogged/internal/textfile"
)

func settings(t *testing.T, content string) install.Settings {
	s := install.Settings{Agent: install.Claude, Path: filepath.Join(t.TempDir(), "settings.json")}
	if err := os.WriteFile(s.Path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
	return s
}

func read(s install.Settings) string {
	data, _ := os.ReadFile(s.Path)
	return string(data)
}

func TestUninstallingGivesBackEveryByte(t *testing.T) {
	const theirs = "{\n\t\"z\": 1.50,\n\t\"env\": {\"A\": \"\\u00e9\"},\n\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [{\"command\": \"dogged hook stop --check x\"}]}]\n\t}\n}\n"
	for _, before := range []string{
		"{}", "{}\n", `{"model":"opus"}`, theirs, "\uFEFF" + strings.ReplaceAll(theirs, "\n", "\r\n"), "\xff\xfe{\x00}\x00",
		"// mine\n{\n    \"a\": [1, 2,], // why\n}\n", `{"env": {"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "20"}}`, `{"hooks": {"PreToolUse": []}}`,
	} {
		s := settings(t, before)
		for i, program := range []string{"/old/dogged", "/it's new/dogged", "/it's new/dogged"} {
			if changed, _, err := s.Add(install.Command(program, "")); err != nil || changed != (i < 2) {
				t.Fatalf("%q, install %d: %v, %v", before, i, changed, err)
			}
		}
		text, _, _ := textfile.Decode([]byte(read(s)))
		if _, err := hujson.Parse([]byte(text)); err != nil || json.Valid([]byte(before)) && !json.Valid([]byte(text)) ||
			strings.Count(text, "exit 1") != 1 || strings.Contains(text, "/old") || strings.Count(text, install.CapVariable) != 1 {
			t.Errorf("%q became %s (%v)", before, text, err)
		}
		if removed, err := s.Remove(); !removed || err != nil || read(s) != before {
			t.Errorf("%q became %q: %v, %v", before, read(s), removed, err)
		}
		if info, _ := os.Stat(s.Path); info.Mode() != 0o640 {
			t.Errorf("its mode became %v", info.Mode())
		}
	}
}

func TestAFileThatMakesNoSenseIsLeftAlone(t *testing.T) {
	for _, before := range []string{"{", "[]", `{"hooks": []}`, `{"hooks": {"Stop": {}}}`, `{"env": "x"}`, strings.Repeat("[", 500_000)} {
		s := settings(t, before)
		if _, _, err := s.Add(install.Command("/dogged", "")); err == nil || read(s) != before {
			t.Errorf("%.40q: %v", before, err)
		}
	}
}

func TestACrashOfTheProgramDoesNotBlock(t *testing.T) {
	program := filepath.Join(t.TempDir(), "it's $here")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho \"$4\"; exit 2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), "sh", "-c", install.Command(program, "a `home`"))
	if out, _ := run.Output(); string(out) != "a `home`\n" || run.ProcessState.ExitCode() != 1 {
		t.Errorf("it printed %q, and ended with %v", out, run.ProcessState)
	}
}
