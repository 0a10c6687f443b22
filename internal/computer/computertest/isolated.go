package computertest

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dogged/dogged/internal/computer"
)

// An Ability is something that not every isolated computer has.
type Ability string

const (
	// Guarding keeps parts of a writable workspace hidden or read-only.
	Guarding Ability = "guarding"
	// OwnLoopback keeps out even the host's servers that start after the computer.
	OwnLoopback Ability = "own loopback"
)

// RunIsolated tests what an isolated computer adds to the contract of Run, leaving out
// the abilities that it lacks. The computer needs bash and the basic file commands. All
// that the tests try to reach are their own files and their own servers on loopback.
func RunIsolated(t *testing.T, open func(computer.Spec) (computer.Computer, error), lacks ...Ability) {
	for name, test := range map[string]struct {
		run   func(*cell)
		needs Ability
	}{
		"the outside is hidden":         {run: testOutsideIsHidden},
		"shared files":                  {run: testShare},
		"a workspace in hidden data":    {run: testWorkspaceInHidden},
		"a read-only workspace":         {run: testReadOnly},
		"the environment":               {run: testEnvironment},
		"hidden data in the workspace":  {run: testHiddenInWorkspace, needs: Guarding},
		"protected paths and git":       {run: testProtect, needs: Guarding},
		"the proxy":                     {run: testProxy},
		"allowed ports and no others":   {run: testPorts},
		"servers that start afterwards": {run: testLaterServer, needs: OwnLoopback},
	} {
		if slices.Contains(lacks, test.needs) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, err := filepath.EvalSymlinks(t.TempDir())
			c := &cell{fixture: &fixture{T: t}, opener: open, root: root}
			c.must(err)
			c.spec = computer.Spec{
				Dir: c.path("workspace"), State: c.path("data/state"), Hide: []string{c.path("data")},
				Session: rand.Text(), Env: []string{"PATH=/usr/local/bin:/usr/bin:/bin"},
			}
			c.plant("workspace/file", "data/log")
			test.run(c)
		})
	}
}

// A cell is one test's folder, which holds the workspace, Dogged's data and more.
type cell struct {
	*fixture
	opener func(computer.Spec) (computer.Computer, error)
	root   string
	spec   computer.Spec
}

// planted is what each file that a test puts on the host holds.
const planted = "planted\n"

func (c *cell) path(name string) string { return filepath.Join(c.root, name) }

func (c *cell) plant(names ...string) {
	c.Helper()
	for _, name := range names {
		c.must(os.MkdirAll(filepath.Dir(c.path(name)), 0o755))
		c.must(os.WriteFile(c.path(name), []byte(planted), 0o644))
	}
}

// enter opens the computer as the spec now stands, and sees that it works.
func (c *cell) enter() {
	c.Helper()
	inside, err := c.opener(c.spec)
	c.must(err)
	c.Cleanup(func() { c.must(inside.Close()) })
	c.c = inside
	c.wantOutput("echo ready", "ready\n")
}

// wantUnchanged looks at planted files from the host.
func (c *cell) wantUnchanged(names ...string) {
	c.Helper()
	for _, name := range names {
		if data, err := os.ReadFile(c.path(name)); string(data) != planted {
			c.Errorf("on the host, %s holds %q (%v)", name, data, err)
		}
	}
}

func (c *cell) wantAbsent(names ...string) {
	c.Helper()
	for _, name := range names {
		if _, err := os.Lstat(c.path(name)); err == nil {
			c.Errorf("%s was created on the host", name)
		}
	}
}
