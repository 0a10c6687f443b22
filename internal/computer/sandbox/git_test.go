package sandbox_test

import (
	"os"
	"os/exec"
	"testing"
)

// repository runs a script outside the sandbox, in the box's folder, once "main" is a
// repository with a commit and the empty workspace is gone.
func (b *box) repository(script string) {
	b.Helper()
	needs(b, "git")
	b.write("home/.gitconfig", `[user]
name = "A \"Quoted\" Name"
email = name@example.com
[http]
extraHeader = secret
[protocol "file"]
allow = always
`)
	b.write("home/.config/git/ignore", "*.private\n")
	cmd := exec.Command("sh", "-ec", "rmdir workspace; git init -q main; git -C main commit -q --allow-empty -m first\n"+script)
	cmd.Dir, cmd.Env = b.root, b.spec.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
}

func (b *box) wantCommit(dir string) {
	b.Helper()
	b.want("cd "+dir+" && touch new a.private && git add -A && git commit -qm second && git show --name-only --format='%an <%ae>'",
		"A \"Quoted\" Name <name@example.com>\n\nnew\n")
}

// wantGuarded tries to plant a hook and a setting, where the back end can prevent that.
func (b *box) wantGuarded(dir string) {
	b.Helper()
	if b.backend != landlock {
		hooks := "cd " + dir + "; d=$(git rev-parse --git-path hooks); "
		b.wantRefused(hooks+`mkdir -p "$d" && echo >"$d/pre-commit"`, hooks+"git config core.fsmonitor planted", hooks+"mv .git moved")
	}
}

func TestRepository(t *testing.T) {
	each(t, func(b *box) {
		b.repository("mv main workspace")
		b.wantCommit(".")
		b.wantGuarded(".")
		b.wantRefused("git config http.extraHeader")

		b.run("echo ../elsewhere >.git/commondir")
		b.must(b.c.Close())
		if _, err := os.Stat(b.path("workspace/.git/commondir")); err == nil {
			b.Error("git would now take its configuration from another folder")
		}
	})
}

func TestConfigurationThatThePersonChanges(t *testing.T) {
	each(t, func(b *box) {
		b.repository("mv main workspace")
		b.wantGuarded(".")
		b.must(exec.Command("git", "-C", b.spec.Dir, "config", "person.said", "so").Run())
		b.wantGuarded(".")
		b.want("git config person.said", "so")
	})
}

func TestRepositoryWithNoHooksOrConfiguration(t *testing.T) {
	each(t, func(b *box) {
		b.repository("mv main workspace; rm -r workspace/.git/hooks workspace/.git/config")
		b.wantGuarded(".")
		b.wantCommit(".")
	})
}

func TestWorktree(t *testing.T) {
	each(t, func(b *box) {
		b.repository("git -C main worktree add -q ../workspace; echo >main/private")
		b.wantCommit(".")
		b.wantGuarded(".")
		b.wantRefused("cat ../main/private")
	})
}

func TestSubmodule(t *testing.T) {
	const add = "git init -q $top; git -C $top submodule -q add $PWD/main libs/sub"
	t.Run("in the workspace", func(t *testing.T) {
		each(t, func(b *box) {
			b.repository("top=workspace; " + add)
			b.wantCommit("libs/sub")
			b.wantGuarded("libs/sub")
		})
	})
	t.Run("as the workspace", func(t *testing.T) {
		each(t, func(b *box) {
			b.repository("top=outer; " + add)
			b.spec.Dir = b.path("outer/libs/sub")
			b.wantCommit(".")
			b.wantGuarded(".")
		})
	})
}

func TestFolderOfARepository(t *testing.T) {
	each(t, func(b *box) {
		b.repository("mkdir main/part; echo top >main/file")
		b.spec.Dir = b.path("main/part")
		b.want("git log --format=%s && cat ../file && touch new", "first\ntop\n")
		b.wantRefused("touch ../new", "touch ../.git/new")
	})
}

// An earlier session may have left anything in the workspace.
func TestPlantedRepositoryShowsNothing(t *testing.T) {
	for name, script := range map[string]string{
		"a .git file":  "mkdir workspace; echo 'gitdir: ../main/.git' >workspace/.git",
		"a .git link":  "mkdir workspace; ln -s ../main/.git workspace/.git",
		"a hooks link": "git init -q workspace; rm -r workspace/.git/hooks; ln -s ../../main/.git workspace/.git/hooks",
		"a pipe":       "mkdir workspace; mkfifo workspace/.git",
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(b *box) {
				b.repository(script)
				b.wantRefused("cat ../main/.git/HEAD")
			})
		})
	}
}
