package vault

import (
	"os"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/computertest"
	"github.com/dogged/dogged/internal/computer/host"
)

func openWrapped(v *Vault, dir, session string) (computer.Computer, error) {
	c, err := host.Open(host.Options{Dir: dir, Session: session, Env: []string{"PATH=" + os.Getenv("PATH")}})
	if err != nil {
		return nil, err
	}
	return v.Wrap(c), nil
}

func TestAWrappedComputerKeepsTheContract(t *testing.T) {
	v := holding(t, "TOKEN", token)
	computertest.Run(t, func(dir, session string) (computer.Computer, error) { return openWrapped(v, dir, session) })
}

func TestCommandsUseSecretsUnseen(t *testing.T) {
	v := Open(t.TempDir())
	dir := t.TempDir()
	c, err := openWrapped(v, dir, dir)
	must(t, err)
	defer c.Close()

	long := strings.Repeat(token, 5) // so that encoders wrap their lines
	must(t, v.Set("TOKEN", long))
	for script, want := range map[string]string{
		`printf %s "$TOKEN" | tee used`:     "[secret TOKEN]",
		`printf %s "$TOKEN" | od -An -vtx1`: "[secret TOKEN]",
		`printf 'ends like one: tok/'`:      "ends like one: tok/",
	} {
		var out strings.Builder
		_, err := computer.Run(t.Context(), c, computer.Command{Script: script, Output: &out})
		must(t, err)
		if got := strings.TrimSpace(out.String()); got != want {
			t.Errorf("%s printed %q, want %q", script, got, want)
		}
	}
	if used, err := os.ReadFile(dir + "/used"); string(used) != long {
		t.Errorf("the command had %q (%v), want the value", used, err)
	}
}
