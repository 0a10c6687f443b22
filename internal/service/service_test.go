package service

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const awkward = `a "b" 'c' 100%h $HOME ${HOME} \n <&>;`

// recorder stands in for systemctl and launchctl. It fails if its arguments contain $FAIL.
const recorder = `#!/bin/sh
echo "$*" >>"$HOME/calls"
case "$*" in *"${FAIL:-nothing}"*) echo refused; exit 1; esac
`

// machine is an ordinary user's account, with no real service manager in reach.
type machine struct {
	Manager
	t    *testing.T
	user string
	spec Spec
}

func newMachine(t *testing.T, goos string) *machine {
	m := &machine{t: t, user: t.TempDir()}
	for _, name := range []string{"systemctl", "launchctl", "dog ged 5% $x"} {
		m.must(os.WriteFile(filepath.Join(m.user, name), []byte(recorder), 0o700))
	}
	t.Setenv("PATH", m.user)
	t.Setenv("HOME", m.user)
	t.Setenv("XDG_CONFIG_HOME", "")
	var err error
	m.Manager, err = managerFor(goos, 501, os.Getenv)
	m.must(err)
	m.spec = Spec{
		Home: filepath.Join(m.user, awkward), Program: filepath.Join(m.user, "dog ged 5% $x"), Log: filepath.Join(m.user, "log"),
		Address: netip.MustParseAddrPort("127.0.0.1:7433"), URL: "http://127.0.0.1:7433",
		Env: map[string]string{"OPENAI_API_KEY": "made-up " + awkward + "\nsecond line"},
	}
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) wantFiles(exist bool) {
	m.t.Helper()
	for _, path := range append(m.dialect.paths(), FilePath(m.spec.Home)) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) == exist {
			m.t.Errorf("%s: %v, but exists must be %v", path, err, exist)
		}
	}
}

func TestInstallAndUninstall(t *testing.T) {
	for goos, calls := range map[string]string{
		"linux": `--user daemon-reload
--user enable --now dogged.socket dogged.service
--user is-active --quiet dogged.socket
--user disable --now dogged.socket dogged.service
`,
		"darwin": `bootstrap gui/501 ~/Library/LaunchAgents/dogged.server.plist
print gui/501/dogged.server
print gui/501/dogged.server
bootout gui/501/dogged.server
`,
	} {
		t.Run(goos, func(t *testing.T) {
			m := newMachine(t, goos)
			m.must(m.Install(t.Context(), m.spec))
			m.wantFiles(true)
			if url, _ := m.Listening(t.Context(), m.spec.Home); url != m.spec.URL {
				t.Errorf("listening at %q", url)
			}
			m.must(m.Uninstall(t.Context(), m.spec.Home))
			m.wantFiles(false)
			if err := m.Uninstall(t.Context(), m.spec.Home); !errors.Is(err, ErrNotInstalled) {
				t.Errorf("the second Uninstall: %v", err)
			}
			got, _ := os.ReadFile(filepath.Join(m.user, "calls"))
			if diff := cmp.Diff(calls, strings.ReplaceAll(string(got), m.user, "~")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestKeysStayPrivateAndIntact(t *testing.T) {
	for _, goos := range []string{"linux", "darwin"} {
		m := newMachine(t, goos)
		path := FilePath(m.spec.Home)
		m.must(errors.Join(os.Mkdir(m.spec.Home, 0o700), os.WriteFile(path, nil, 0o644)))
		m.must(m.Install(t.Context(), m.spec))
		for _, unit := range m.dialect.paths() {
			if text, err := os.ReadFile(unit); err != nil || strings.Contains(string(text), "made-up") {
				t.Errorf("%v\n%s", err, text)
			}
		}
		info, err := os.Stat(path)
		m.must(err)
		if info.Mode() != 0o600 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		t.Setenv("OPENAI_API_KEY", "")
		m.must(LoadEnvironment(path))
		if got := os.Getenv("OPENAI_API_KEY"); got != m.spec.Env["OPENAI_API_KEY"] {
			t.Errorf("the key became %q", got)
		}
	}
}

func TestEnvironment(t *testing.T) {
	got := Environment([]string{
		"PATH=/bin", "https_proxy=http://proxy.invalid/?a=b", "SSL_CERT_FILE=/ca", "ANTHROPIC_API_KEY=made-up",
		"DOGGED_MAX_USD=5", "DOGGED_HOME=relative", "AWS_SECRET_ACCESS_KEY=made-up", "TERM=xterm",
	}, "/data")
	want := map[string]string{
		"PATH": "/bin", "https_proxy": "http://proxy.invalid/?a=b", "SSL_CERT_FILE": "/ca", "ANTHROPIC_API_KEY": "made-up",
		"DOGGED_MAX_USD": "5", "DOGGED_HOME": "/data",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPortThatTheManagerDoesNotHold(t *testing.T) {
	m := newMachine(t, "linux")
	m.must(m.Install(t.Context(), m.spec))
	t.Setenv("FAIL", "is-active")
	if url, ok := m.Listening(t.Context(), m.spec.Home); ok {
		t.Errorf("a client would send its token to whoever has %s", url)
	}
}

func TestFailedInstallLeavesNothing(t *testing.T) {
	m := newMachine(t, "linux")
	t.Setenv("FAIL", "enable")
	if err := m.Install(t.Context(), m.spec); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("got %v, want what systemctl said", err)
	}
	m.wantFiles(false)
}

func TestOnlyItsOwnHomeReplacesAService(t *testing.T) {
	m := newMachine(t, "linux")
	m.must(m.Install(t.Context(), m.spec))
	other := m.spec
	other.Home = t.TempDir()
	if err := m.Install(t.Context(), other); err == nil || !strings.Contains(err.Error(), "another DOGGED_HOME") {
		t.Errorf("Install: %v", err)
	}
	if err := m.Uninstall(t.Context(), other.Home); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("Uninstall: %v", err)
	}
	m.spec.URL = "https://127.0.0.1:7433"
	m.must(m.Install(t.Context(), m.spec))
	if url, _ := m.Listening(t.Context(), m.spec.Home); url != m.spec.URL {
		t.Errorf("listening at %q", url)
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	analyze, err := exec.LookPath("systemd-analyze")
	if err != nil {
		t.Skip("install systemd to verify the units")
	}
	m := newMachine(t, "linux")
	for scope, d := range map[string]systemd{"--user": {dir: t.TempDir()}, "--system": {dir: t.TempDir(), system: true}} {
		units, err := d.units(m.spec)
		m.must(err)
		for _, u := range units {
			m.must(os.WriteFile(u.Path, []byte(u.Text), 0o644))
		}
		verify := func(level string) string {
			cmd := exec.Command(analyze, append([]string{"verify", scope, "--man=no"}, d.paths()...)...)
			cmd.Env = []string{"HOME=" + m.user, "XDG_RUNTIME_DIR=" + m.user, "SYSTEMD_LOG_LEVEL=" + level}
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Errorf("%s: %v\n%s", scope, err, out)
			}
			return string(out)
		}
		if out := verify("info"); strings.Contains(out, "dogged.") {
			t.Errorf("%s: %s", scope, out)
		}
		// The dump shows the arguments as systemd understood them, quoted for a shell.
		want := strings.NewReplacer(`"`, `\"`, `$`, `\$`, `\`, `\\`).Replace(FilePath(m.spec.Home))
		if out := verify("debug"); !strings.Contains(out, `--service-file "`+want+`"`) {
			_, command, _ := strings.Cut(out, "Command Line:")
			t.Errorf("%s: want %s in %.300s", scope, want, command)
		}
	}
}

func TestPropertyListKeepsItsArguments(t *testing.T) {
	m := newMachine(t, "darwin")
	units, err := m.Units(m.spec)
	m.must(err)
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Socket    []string `xml:"dict>dict>dict>string"`
	}
	m.must(xml.Unmarshal([]byte(units[0].Text), &plist))
	if !slices.Equal(plist.Arguments, m.spec.command()) || !slices.Equal(plist.Socket, []string{"127.0.0.1", "7433"}) {
		t.Errorf("%q", plist)
	}
}
