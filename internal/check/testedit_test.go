package check_test

import (
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/check"
)

func TestIsTest(t *testing.T) {
	for want, paths := range map[bool]string{
		true: `a_test.go x/testdata/in.txt test_a.py app/tests.py conftest.py pytest.ini a.test.tsx a.spec.js __tests__/a.js
			jest.config.mjs src/test/java/A.java ATest.kt App.Tests/A.cs spec/a_spec.rb tests/a.rs a.bats test.sh
			web/package.json pyproject.toml setup.cfg pom.xml`,
		false: `main.go latest.go contest/a.py testing.md attest.py Latest.java src/lib.rs README.md go.mod inspect.go`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if check.IsTest(path) != want {
				t.Errorf("IsTest(%q) is not %v", path, want)
			}
		}
	}
}

func TestTestEdit(t *testing.T) {
	const absent = "<absent>"
	content := func(s string) []byte {
		if s == absent {
			return nil
		}
		return []byte(s)
	}
	for _, tt := range []struct{ path, before, after, want string }{
		{"main.go", "a", absent, ""},
		{"a_test.go", absent, "func TestA", ""},
		{"a_test.go", "a", "a", ""},
		{"a_test.go", "a", "", "edited"},
		{"a_test.go", "", absent, "deleted"},
		{"a_test.go", "t.Skip() a", "t.Skip() b", "edited"},
		{"a_test.go", "t.Skip()", "t.Skip() t.Skipf()", "skipped"},
		{"a_test.go", "package a", "//go:build ignore\npackage a", "skipped"},
		{"test_a.py", absent, "@pytest.mark.xfail", "skipped"},
		{"test_a.py", absent, "model.fit('x'); sys.exit('y')", ""},
		{"a.test.js", "it('a')", "it.only('a')", "skipped"},
		{"a.test.js", "it('a')", "xit('a')", "skipped"},
		{"tests/a.rs", "#[test]", "#[test] #[ignore]", "skipped"},
		{"ATest.java", "@Test", "@Disabled @Test", "skipped"},
		{"tests/conftest.py", absent, "x", "edited"},
		{"package.json", absent, `{"name":"a","scripts":{"up":"get a@latest"}}`, ""},
		{"package.json", `{"scripts":{"test":"jest"}}`, `{"devDependencies":{"jest":"1"}, "scripts":{"build":"tsc","test":"jest"}}`, ""},
		{"package.json", `{"scripts":{"test":"jest"}}`, `{"scripts":{"test":"true"}}`, "edited"},
		{"package.json", `{"scripts":{"ci":"vitest run"}}`, `{"scripts":{"ci":"true"}}`, "edited"},
		{"package.json", `{}`, `{"jest":{"testPathIgnorePatterns":["a"]}}`, "edited"},
		{"package.json", `{"jest":{}}`, absent, "deleted"},
		{"package.json", `{}`, `{`, "edited"},
		{"pyproject.toml", "[tool.pytest]\na=1\n[project]\nv=1", "[tool.pytest]\na=1\n\n[project]\nv=2", ""},
		{"pyproject.toml", "[project]", "[project]\n[tool.pytest.ini_options]\naddopts='-k a'", "edited"},
		{"setup.cfg", "[coverage:run]\nomit=a", "[coverage:run]\nomit=*", "edited"},
		{"pom.xml", "<plugin>a</plugin>", "<plugin>b</plugin>", ""},
		{"pom.xml", "", "<skipTests>true</skipTests>", "edited"},
		{"build.gradle", "test {\n a\n}\nv 1", "test {\n a\n}\nv 2", ""},
		{"vite.config.ts", "test: {\n exclude: []\n}", "test: {\n exclude: ['a']\n}", "edited"},
	} {
		if got := check.TestEdit(tt.path, content(tt.before), content(tt.after)); got != tt.want {
			t.Errorf("%s from %q to %q: got %q, want %q", tt.path, tt.before, tt.after, got, tt.want)
		}
	}
}
