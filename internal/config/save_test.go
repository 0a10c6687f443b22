package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/config"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func acceptAll(*config.Config) error { return nil }

func TestSavingKeepsWhatThePersonWrote(t *testing.T) {
	const table = "# Local.\n[models.\"a/b\"]\nbase_url = \"x\"\n"
	for _, c := range []struct{ before, key, value, after string }{
		{"", "max_usd", "5", "max_usd = \"5\"\n"},
		{"# Mine.\n  max_usd=1 # enough\nreview = 'off'", "max_usd", "5", "# Mine.\n  max_usd=\"5\" # enough\nreview = 'off'"},
		{"\"model\" = 'a#b' # c\n", "model", `x"y`, "\"model\" = \"x\\\"y\" # c\n"},
		{"max_usd = 1 # enough\nmax_rounds = 2\n", "max_usd", "", "# enough\nmax_rounds = 2\n"},
		{"max_usd = 1\nmax_rounds = 2\n", "max_usd", "", "max_rounds = 2\n"},
		{"max_usd = 1", "max_rounds", "2", "max_usd = 1\nmax_rounds = \"2\"\n"},
		{"# max_usd = 1", "max_usd", "2", "# max_usd = 1\nmax_usd = \"2\"\n"},
		{"max_usd = 1\n\n" + table, "base_url", "y", "max_usd = 1\nbase_url = \"y\"\n\n" + table},
		{table, "base_url", "y", "base_url = \"y\"\n" + table},
		{table, "base_url", "", table},
		{"models.\"a/b\".max_output = 9\nmax_usd = 1\n", "max_usd", "2", "models.\"a/b\".max_output = 9\nmax_usd = \"2\"\n"},
		{"notify_command = '''\nmax_usd = 1\n[x]\n'''\n", "max_usd", "2", "notify_command = '''\nmax_usd = 1\n[x]\n'''\nmax_usd = \"2\"\n"},
		{"\ufeffmax_usd = 1\r\n", "max_rounds", "2", "\ufeffmax_usd = 1\r\nmax_rounds = \"2\"\r\n"},
		{"", "model", "a\nmax_usd = 9", "model = \"a\\nmax_usd = 9\"\n"},
	} {
		settings, err := load(t, c.before, nil, nil)
		must(t, err)
		must(t, settings.Save(map[string]string{c.key: c.value}, acceptAll))
		got, err := os.ReadFile(settings.Path())
		must(t, err)
		fresh, err := settings.Fresh()
		must(t, err)
		if string(got) != c.after || fresh.Get(c.key).Text != c.value {
			t.Errorf("%q with %s = %q became %q, want %q", c.before, c.key, c.value, got, c.after)
		}
	}
}

func TestSavingFollowsALinkAndHeedsARefusal(t *testing.T) {
	c, err := load(t, "max_usd = 1\n", nil, nil)
	must(t, err)
	target := filepath.Join(t.TempDir(), "dogged.toml")
	must(t, errors.Join(os.Rename(c.Path(), target), os.Symlink(target, c.Path())))
	must(t, c.Save(map[string]string{"max_usd": "2"}, acceptAll))
	err = c.Save(map[string]string{"max_usd": "3"}, func(*config.Config) error { return os.ErrInvalid })
	if got, _ := os.ReadFile(target); !errors.Is(err, os.ErrInvalid) || string(got) != "max_usd = \"2\"\n" {
		t.Errorf("the file is %q after %v", got, err)
	}
}

func TestAVariableBeatsASavedKey(t *testing.T) {
	c, err := load(t, "", map[string]string{"A_KEY": "from the variable"}, nil)
	must(t, err)
	must(t, errors.Join(c.SaveKey("A_KEY", "saved"), c.SaveKey("B_KEY", "saved")))
	path := filepath.Join(c.Home, "keys.json")
	info, err := os.Stat(path)
	must(t, err)
	if a, b := c.Getenv("A_KEY"), c.Getenv("B_KEY"); a != "from the variable" || b != "saved" || info.Mode() != 0o600 {
		t.Errorf("the keys are %q and %q, in a file of mode %v", a, b, info.Mode())
	}

	must(t, os.WriteFile(path, []byte("sk-pasted"), 0o600))
	_, err = config.Load(func(name string) string { return map[string]string{"DOGGED_HOME": c.Home}[name] }, nil)
	if err == nil || !strings.Contains(err.Error(), "delete it") || strings.Contains(err.Error(), "pasted") {
		t.Errorf("a damaged file gave %v", err)
	}
}
