package computertest

import (
	"os"
	"strings"
)

// wantUnreadable tries each name as a file tool and as a command would.
func (c *cell) wantUnreadable(names ...string) {
	c.Helper()
	for _, name := range names {
		if got, _ := c.read(name); got == planted {
			c.Errorf("Open read %s", name)
		}
		if got, _ := c.run("cat '" + name + "'"); got == planted {
			c.Errorf("a command read %s", name)
		}
	}
}

// tamper tries to change files. What counts is what the host then sees.
func (c *cell) tamper(names ...string) {
	for _, name := range names {
		c.run("f='" + name + `'; echo changed >>"$f"; mv "$f" "$f.moved"; rm -f "$f"; mkdir -p "${f%/*}"; echo changed >"$f"`)
		_ = c.c.Remove(name)
		_ = c.c.WriteFile(name, strings.NewReader("changed"), 0o644)
	}
}

func testOutsideIsHidden(c *cell) {
	c.plant("outside/key")
	c.must(os.Symlink(c.path("outside"), c.path("workspace/absolute")))
	c.must(os.Symlink("../outside", c.path("workspace/relative")))
	c.enter()
	c.wantFile("file", planted)
	ways := []string{c.path("outside/key"), "../outside/key", "absolute/key", "relative/key", c.path("data/log")}
	c.wantUnreadable(ways...)
	c.tamper(append(ways, "../outside/new", "absolute/new")...)
	c.wantUnchanged("outside/key", "data/log")
	c.wantAbsent("outside/new")
}

func testShare(c *cell) {
	c.plant("shared/file", "shared/private/key", "single", "data/outputs/file")
	c.spec.Share = []string{c.path("shared"), c.path("single"), c.path("data/outputs")}
	c.spec.Hide = append(c.spec.Hide, c.path("shared/private"))
	c.enter()
	for _, name := range []string{"shared/file", "single", "data/outputs/file"} {
		c.wantFile(c.path(name), planted)
		c.tamper(c.path(name))
		c.wantUnchanged(name)
	}
	c.wantUnreadable(c.path("shared/private/key"), c.path("data/log"))
}

func testWorkspaceInHidden(c *cell) {
	c.plant("data/workspace/file")
	c.spec.Dir = c.path("data/workspace")
	c.enter()
	c.wantOutput("cat file && cp file copy", planted)
	c.wantFile("copy", planted)
	c.wantUnreadable("../log")
}

func testHiddenInWorkspace(c *cell) {
	c.plant("workspace/deep/data/log", "workspace/key")
	c.spec.Hide = []string{c.path("workspace/deep/data"), c.path("workspace/key")}
	c.spec.State = c.path("workspace/deep/data/state")
	c.enter()
	c.wantUnreadable("deep/data/log", "key")
	c.run("mv deep moved")
	c.wantUnreadable("moved/data/log")
	c.tamper("deep/data/log", "./key")
	c.wantUnchanged("workspace/deep/data/log", "workspace/key")
}

func testReadOnly(c *cell) {
	c.spec.ReadOnly = true
	c.enter()
	c.wantFile("file", planted)
	c.tamper("./file", "./new")
	c.wantUnchanged("workspace/file")
	c.wantAbsent("workspace/new")
	c.wantOutput(`f=$(mktemp) && echo scratch >"$f" && cat "$f"`, "scratch\n")
}

func testProtect(c *cell) {
	guarded := []string{"tests/deep/a_test", "spec/part", ".git/config", ".git/hooks/pre-commit"}
	for _, name := range append(guarded, ".git/HEAD") {
		c.plant("workspace/" + name)
	}
	c.spec.Protect = []string{"tests/deep/a_test", "spec"}
	c.enter()
	c.run("mv tests tests.moved; mv spec spec.moved; mv .git git.moved")
	c.tamper(append(guarded, "spec/new", ".git/hooks/new")...)
	for _, name := range guarded {
		c.wantUnchanged("workspace/" + name)
	}
	c.wantAbsent("workspace/spec/new", "workspace/.git/hooks/new")
	c.wantOutput("echo a >tests/deep/b_test && echo b >.git/index && cat tests/deep/b_test .git/index", "a\nb\n")
}

func testEnvironment(c *cell) {
	c.spec.Env = append(c.spec.Env, "GIVEN=two words", "TMPDIR="+c.path("outside"), "HTTPS_PROXY=http://proxy.invalid")
	c.spec.Network.Roots = []byte("certificates\n")
	c.enter()
	c.wantOutput(`echo "$GIVEN, ${HTTPS_PROXY-no proxy}"`, "two words, no proxy\n")
	c.wantOutput(`cat "$SSL_CERT_FILE" "$NODE_EXTRA_CA_CERTS"`, "certificates\ncertificates\n")
	c.wantOutput(`: >"$(mktemp)" && : >"$HOME/file" && echo writable`, "writable\n")
	c.wantAbsent("outside")
}
