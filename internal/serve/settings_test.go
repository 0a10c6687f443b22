package serve

import (
	"crypto/x509"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/config"
)

func read(t *testing.T, d Defaults, flags map[string]string) (Settings, error) {
	t.Helper()
	env := map[string]string{"DOGGED_HOME": t.TempDir()}
	c, err := config.Load(func(name string) string { return env[name] }, flags)
	if err != nil {
		t.Fatal(err)
	}
	return ReadSettings(c, d)
}

func TestAddressAndIdleExit(t *testing.T) {
	for _, test := range []struct {
		defaults    Defaults
		flags       map[string]string
		listen, url string
		idleExit    time.Duration
		exposed     bool
	}{
		{Foreground, nil, "127.0.0.1:7433", "http://127.0.0.1:7433", 0, false},
		{Detached, nil, "127.0.0.1:0", "http://127.0.0.1:0", 15 * time.Minute, false},
		{Installed, map[string]string{"idle-exit": "never"}, "127.0.0.1:7433", "http://127.0.0.1:7433", 0, false},
		{Detached, map[string]string{"listen": "localhost:80", "idle-exit": "1d"}, "127.0.0.1:80", "http://127.0.0.1:80", 24 * time.Hour, false},
		{Foreground, map[string]string{"listen": "[::1]:80"}, "[::1]:80", "http://[::1]:80", 0, false},
		{Foreground, map[string]string{"listen": ":80"}, "0.0.0.0:80", "http://127.0.0.1:80", 0, true},
	} {
		s, err := read(t, test.defaults, test.flags)
		if err != nil || s.Listen.String() != test.listen || s.URL(s.Listen) != test.url || s.IdleExit != test.idleExit || s.Exposed(s.Listen) != test.exposed {
			t.Errorf("got %+v at %s (%v), want %+v", s, s.URL(s.Listen), err, test)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for _, test := range []struct{ flag, value, want string }{
		{"listen", "7433", "write it as 127.0.0.1:7433"},
		{"listen", "", "write it as 127.0.0.1:7433"},
		{"listen", "127.0.0.1:70000", "not an IP address and a port"},
		{"idle-exit", "soon", "or as never"},
		{"resume", "yes", "auto, manual"},
		{"tls-key", "key.pem", "needs both"},
	} {
		if _, err := read(t, Foreground, map[string]string{test.flag: test.value}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("--%s %q: %v, want %q in it", test.flag, test.value, err, test.want)
		}
	}
}

func TestURLUsesANameThatTheCertificateHas(t *testing.T) {
	s := Settings{
		TLS:          &TLS{leaf: &x509.Certificate{DNSNames: []string{"b.example"}}},
		AllowedHosts: []string{"a.example", "b.example"},
	}
	address := netip.MustParseAddrPort("0.0.0.0:7433")
	if url := s.URL(address); url != "https://b.example:7433" || s.Exposed(address) {
		t.Errorf("got %s, exposed %v", url, s.Exposed(address))
	}
}
