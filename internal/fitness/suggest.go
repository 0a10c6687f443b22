package fitness

import (
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/textfile"
)

const (
	maxManifestBytes = 1 << 20
	maxSuggestions   = 6
	// checkNames are the targets and scripts that prove something, best first.
	checkNames = "test check typecheck type-check lint"
)

// project is the top of a workspace.
type project struct {
	files computer.Files
	names []string
}

// Suggest lists checks that the files at the top of a workspace offer. They are made of
// fixed words alone, so nothing that a repository says reaches a person or a model by them.
func Suggest(files computer.Files) []string {
	entries, _ := files.ReadDir(".") // a folder that cannot be read offers none
	p := project{files: files}
	for _, e := range entries {
		p.names = append(p.names, e.Name())
	}
	checks := slices.Concat(
		p.targets("make", "Makefile", "makefile", "GNUmakefile"), p.targets("just", "justfile", "Justfile", ".justfile"),
		p.node(), p.python(), p.others(),
	)
	return checks[:min(len(checks), maxSuggestions)]
}

func (p project) has(patterns ...string) bool { return p.first(patterns) != "" }

func (p project) first(patterns []string) string {
	for _, pattern := range patterns {
		for _, name := range p.names {
			if matches, _ := path.Match(pattern, name); matches {
				return name
			}
		}
	}
	return ""
}

// read returns the text of the first of the files that exists, or "".
func (p project) read(names ...string) string {
	name := p.first(names)
	if name == "" {
		return ""
	}
	f, err := p.files.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxManifestBytes))
	text, _, _ := textfile.Decode(data)
	return text
}

// targets finds rules such as "test:", "lint test: deps" and just's "@test *args:".
func (p project) targets(program string, files ...string) (checks []string) {
	var targets []string
	for line := range strings.Lines(p.read(files...)) {
		head, rest, isRule := strings.Cut(line, ":")
		names := strings.Fields(strings.TrimPrefix(head, "@"))
		if !isRule || len(names) == 0 || strings.ContainsAny(line[:1], " \t#") || strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
			continue
		}
		if program == "just" {
			targets = append(targets, names[0])
		} else if !strings.Contains(head, "=") {
			targets = append(targets, names...)
		}
	}
	for name := range strings.FieldsSeq(checkNames) {
		if slices.Contains(targets, name) {
			checks = append(checks, program+" "+name)
		}
	}
	return checks
}

func (p project) node() (checks []string) {
	var manifest struct {
		PackageManager string
		Scripts        map[string]string
	}
	_ = json.Unmarshal([]byte(p.read("package.json")), &manifest) // a broken one offers what could be read
	manager, _, _ := strings.Cut(manifest.PackageManager, "@")
	switch {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager):
	case p.has("pnpm-lock.yaml", "pnpm-workspace.yaml"):
		manager = "pnpm"
	case p.has("yarn.lock"):
		manager = "yarn"
	case p.has("bun.lock", "bun.lockb"):
		manager = "bun"
	default:
		manager = "npm"
	}
	for name := range strings.FieldsSeq(checkNames + " build") {
		switch script := manifest.Scripts[name]; {
		case script == "" || strings.Contains(script, "no test specified") || strings.Contains(script, "--watch") && !strings.Contains(script, "=false"):
		case name == "test" && manager != "bun": // whose own test runner has that name
			checks = append(checks, manager+" test")
		default:
			checks = append(checks, manager+" run "+name)
		}
	}
	return checks
}

func (p project) python() (checks []string) {
	pyproject, run := p.read("pyproject.toml"), ""
	switch {
	case p.has("uv.lock"):
		run = "uv run "
	case p.has("poetry.lock"):
		run = "poetry run "
	case p.has("pdm.lock"):
		run = "pdm run "
	}
	switch {
	case p.has("pytest.ini", "conftest.py") || strings.Contains(pyproject+p.read("setup.cfg")+p.read("requirements-dev.txt", "requirements.txt"), "pytest"):
		checks = append(checks, run+"pytest")
	case p.has("manage.py"):
		checks = append(checks, run+"python3 manage.py test")
	case p.has("test_*.py"):
		checks = append(checks, run+"python3 -m unittest")
	}
	if strings.Contains(p.read("tox.ini"), "[testenv") || strings.Contains(pyproject, "[tool.tox") {
		checks = append(checks, "tox")
	}
	if p.has("ruff.toml", ".ruff.toml") || strings.Contains(pyproject, "[tool.ruff") {
		checks = append(checks, run+"ruff check .")
	}
	if p.has("mypy.ini") || strings.Contains(pyproject, "[tool.mypy") {
		checks = append(checks, run+"mypy .")
	}
	return checks
}

// others gives, for each tool, the first command whose file is there.
func (p project) others() (checks []string) {
	type offer struct{ file, command string }
	for _, offers := range [][]offer{
		{{"go.mod", "go test ./..."}},
		{{"go.mod", "go vet ./..."}},
		{{"Cargo.toml", "cargo test"}},
		{{"mvnw", "./mvnw test"}, {"pom.xml", "mvn test"}},
		{{"gradlew", "./gradlew test"}, {"build.gradle*", "gradle test"}},
		{{"*.sln", "dotnet test"}, {"*.slnx", "dotnet test"}, {"*.csproj", "dotnet test"}},
		{{".rspec", "bundle exec rspec"}},
		{{"phpunit.xml*", "vendor/bin/phpunit"}},
		{{"mix.exs", "mix test"}},
		{{"Package.swift", "swift test"}},
		{{"deno.json*", "deno test"}},
		{{"build.zig", "zig build test"}},
		{{"CMakeLists.txt", "cmake -B build && cmake --build build && ctest --test-dir build"}},
	} {
		if i := slices.IndexFunc(offers, func(o offer) bool { return p.has(o.file) }); i >= 0 {
			checks = append(checks, offers[i].command)
		}
	}
	return checks
}
