package vault

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

const token = "tok/3f+9?a b&c=\"é>~~~"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(t testing.TB, name, value string) *Vault {
	t.Helper()
	v := Open(t.TempDir())
	must(t, v.Set(name, value))
	return v
}

func wantNames(t *testing.T, v *Vault, want ...string) {
	t.Helper()
	if got, err := v.Names(); err != nil || !slices.Equal(got, want) {
		t.Errorf("Names = %v, %v, want %v", got, err, want)
	}
}

func TestChangesReachOtherHolders(t *testing.T) {
	home := t.TempDir()
	writer, reader := Open(home), Open(home)
	wantNames(t, reader)
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("reading an empty vault created %v", entries)
	}
	for _, value := range []string{"first value", "other value"} {
		must(t, writer.Set("TOKEN", value))
		if got := reader.Mask(value); got != "[secret TOKEN]" {
			t.Errorf("Mask(%q) = %q", value, got)
		}
	}
	must(t, writer.Remove("TOKEN"))
	wantNames(t, reader)
	if err := writer.Remove("TOKEN"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a second Remove = %v, want ErrNotFound", err)
	}
}

func TestWritersLoseNothing(t *testing.T) {
	home := t.TempDir()
	var names []string
	var writers sync.WaitGroup
	for i := range 10 {
		name := fmt.Sprint("TOKEN_", i)
		names = append(names, name)
		writers.Go(func() {
			if err := Open(home).Set(name, token); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantNames(t, Open(home), names...)
}

func TestFilesArePrivateAndEncrypted(t *testing.T) {
	v := holding(t, "TOKEN", token)
	for _, name := range []string{keyFile, secretsFile} {
		info, err := os.Stat(v.path(name))
		must(t, err)
		content, err := os.ReadFile(v.path(name))
		must(t, err)
		if text := string(content); info.Mode() != 0o600 || v.Mask(text) != text || strings.Contains(text, "TOKEN") {
			t.Errorf("%s has mode %v and holds %q", name, info.Mode(), text)
		}
	}
}

func TestAnUnreadableVaultFailsClosed(t *testing.T) {
	v := holding(t, "TOKEN", token)
	must(t, os.Remove(v.path(keyFile)))
	v = &Vault{dir: v.dir}
	if got := v.Mask(token); strings.Contains(got, token) || !strings.Contains(got, "backup") {
		t.Errorf("Mask = %q, want advice in place of the text", got)
	}
	if v.Set("OTHER", token) == nil {
		t.Error("Set replaced secrets that it could not read")
	}
}

func TestRefusals(t *testing.T) {
	v := Open(t.TempDir())
	for _, name := range []string{"", "1A", "A-B", "A=B", "A\n", "PATH", "LD_PRELOAD", "BASH_ENV", "DOGGED_HOME", "https_proxy", "GIT_SSH_COMMAND"} {
		if v.Set(name, token) == nil {
			t.Errorf("the name %q was accepted", name)
		}
	}
	for _, value := range []string{"", "short", "with a \x00 byte", strings.Repeat("x", MaxLength+1)} {
		if v.Set("TOKEN", value) == nil {
			t.Errorf("the value %.20q was accepted", value)
		}
	}
	wantNames(t, v)
	for _, name := range []string{"GITHUB_TOKEN", "GIT_TOKEN", "GOOGLE_API_KEY", "NODE_AUTH_TOKEN", "db_password"} {
		must(t, CheckName(name))
	}
}
