package spec

import (
	"slices"
	"strings"
)

const (
	programs = "npm|npx|pnpm|yarn|bun|bunx|deno|node|tsc|eslint|prettier|biome|vitest|jest|playwright|turbo|nx|go|gofmt|golangci-lint|staticcheck|cargo|" +
		"python|python3|pytest|uv|uvx|poetry|tox|nox|ruff|mypy|pyright|black|flake8|make|just|task|cmake|ctest|ninja|bazel|mvn|gradle|sbt|dotnet|" +
		"swift|xcodebuild|flutter|dart|mix|bundle|rake|rspec|rubocop|ruby|php|phpunit|composer|zig|sh|bash|shellcheck|test|[|!|cd|grep|diff|cmp|" +
		"curl|docker|terraform|openspec|pre-commit|git|true|false"
	passWords = "pass|passes|passed|passing|succeed|succeeds|success|successful|successfully|green|clean|cleanly|ok|exit 0|exits 0|code 0|status 0|with 0|" +
		"no errors|0 errors|zero errors|without errors|通过|成功|全绿|通過|thành công|đạt|vượt qua"
	failWords = "fail|fails|failed|failing|failure|red|non zero|nonzero|exit 1|exits 1|not pass|no matches|no match|失败|不通过|报错|失敗|thất bại|không đạt"
	// A sentence of these alone says no more than that its command must pass.
	fillerWords = passWords + "|run|runs|must|should|all|tests|is|are|and|it|with|exit|exits|code|0|still|ensure|verify|confirm|that|make|sure|" +
		"运行|执行|必须通过|全部通过|chạy|phải|thành|công"
	proseWords = "the|a|an|to|is|are|sure|that|and|or|should|must|with|without|passes|pass|succeeds|works|through|all|no|of|for|in|on|it"
)

func expectsFailure(s string) bool {
	s = " " + strings.Join(words(s), " ")
	for _, harmless := range []string{" 0 fail", " no fail", " zero fail", " without fail", " previously fail"} {
		s = strings.ReplaceAll(s, harmless, " ")
	}
	return mentions(s, failWords)
}

func expectsSuccess(s string) bool { return mentions(s, passWords) && !expectsFailure(s) }

// isCommand knows a command by its program.
func isCommand(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if name, _, assigns := strings.Cut(word, "="); !assigns || name != strings.ToUpper(name) {
			return among(strings.TrimPrefix(word, "("), programs) || strings.HasPrefix(word, "./") || strings.Contains(word, "bin/") || strings.HasSuffix(word, ".sh")
		}
	}
	return false
}

// readsAsProse tells "go to the page" from "go test ./...".
func readsAsProse(s string) bool {
	fields := strings.Fields(s)
	if len(fields) == 0 || strings.Contains(s, "`") {
		return true
	}
	if isCommand(s) && (strings.Contains(s, " -") && !strings.Contains(s, " - ") || strings.ContainsAny(s, `"|$`)) {
		return among(fields[len(fields)-1], "passes|pass|succeeds") && !strings.HasPrefix(fields[max(0, len(fields)-2)], "-")
	}
	return !isASCII(s) || strings.Contains(s, " - ") || strings.Contains(s, " (") ||
		slices.ContainsFunc(fields, func(word string) bool { return among(strings.TrimRight(word, ".,"), proseWords) })
}

// isGate judges a bare string in a place that is meant for commands.
func isGate(s string) bool {
	program, arguments, _ := strings.Cut(s, " ")
	return !readsAsProse(s) && (isCommand(s) || program == strings.ToLower(program) && strings.ContainsAny(arguments, "-/."))
}

// canCheck refuses what never ends, has a blank to fill in, or is a step of the work.
func canCheck(command string) bool {
	fields := strings.Fields(command)
	for i, word := range fields {
		previous := fields[max(0, i-1)]
		switch {
		case among(word, "--watch|runserver|http.server"),
			among(word, "dev|start|serve|watch") && among(previous, "run|npm|pnpm|yarn|bun|make|cargo|next|vite"),
			among(word, "add|commit|push|checkout|switch|merge|reset|tag|stash") && previous == "git",
			len(word) > 2 && word[0] == '<' && strings.HasSuffix(word, ">"):
			return false
		}
	}
	return len(fields) > 0
}

// sortEntry files one entry of a list as a check, a criterion or both. Among
// gates a command need not say that it must pass.
func sortEntry(entry string, gate bool, checks, criteria *[]string) {
	if isNone(entry) {
		return
	}
	commands, whole := commandsIn(entry, gate)
	*checks = append(*checks, commands...)
	if !gate || !whole {
		*criteria = append(*criteria, entry)
	}
}

// commandsIn also reports whether the commands are all that the entry says.
func commandsIn(entry string, gate bool) (commands []string, whole bool) {
	before, code, after, found := codeSpan(entry)
	if !found {
		if bare := cutRun(entry); gate && isCommand(bare) && !readsAsProse(bare) && canCheck(bare) {
			return []string{bare}, true
		}
		return nil, false
	}
	for commands = []string{code}; ; {
		between, code, rest, found := codeSpan(after)
		if !found || !among(strings.Join(words(between), " "), "|and|then|和|và") || !isCommand(code) {
			break
		}
		commands, after = append(commands, code), rest
	}
	said := before + " " + after
	whole = isFiller(said)
	known := isCommand(code) || gate && whole && strings.Contains(code, " ") && code[0] != '-' && !strings.ContainsAny(code, "(){}")
	if !known || expectsFailure(said) || slices.ContainsFunc(commands, func(c string) bool { return !canCheck(c) }) || !mustPass(before, after, gate) {
		return nil, false
	}
	return commands, whole
}

// mustPass judges the words around a command.
func mustPass(before, after string, gate bool) bool {
	if mentions(before, "manual|manually|optional|optionally|if|not|手动|可选|thủ công") || mentions(after, "optional|if|可选|nếu") {
		return false
	}
	labelled := strings.HasSuffix(fold(trim(before, " *")), ":")
	switch {
	case expectsSuccess(before):
		return isFiller(after) && (labelled || mentions(before, "with|via|under|using"))
	case !isFiller(before) && !labelled:
		return false
	case gate:
		return isFiller(after) || expectsSuccess(after) || startsWith(skip(after, " "), "-:(")
	}
	following := words(after)
	return expectsSuccess(strings.Join(following[:min(3, len(following))], " "))
}

func isFiller(s string) bool {
	return !slices.ContainsFunc(words(s), func(word string) bool { return !among(word, fillerWords) })
}

func cutRun(entry string) string {
	if first, rest, _ := strings.Cut(entry, " "); roleOf(first) == runRole {
		return rest
	}
	return entry
}

// commandsOfBlock reads a fenced block that is meant to be run.
func commandsOfBlock(language string, body []string) (commands []string) {
	if !among(language, "|sh|bash|shell|zsh|console|shell-session") {
		return nil
	}
	prompted := slices.ContainsFunc(body, func(l string) bool { return strings.HasPrefix(l, "$ ") })
	script := strings.Join(body, "\n")
	if !prompted && language != "" && isScript(body) {
		return []string{"set -e\n" + script}
	}
	var setUp, comment string
	for l := range strings.SplitSeq(strings.ReplaceAll(script, "\\\n", ""), "\n") {
		command, hasPrompt := strings.CutPrefix(strings.TrimSpace(l), "$ ")
		command, remark := cutComment(command)
		program, _, _ := strings.Cut(command, " ")
		switch {
		case command == "":
			comment = remark
		case prompted && !hasPrompt:
		case among(program, "cd|export|source|.|set") && !strings.Contains(command, "&&"), strings.Contains(program, "=") && program == command:
			setUp += command + " && "
		case (language != "" || prompted || isCommand(command)) && canCheck(command) && !expectsFailure(comment+" "+remark):
			commands = append(commands, setUp+command)
		}
		if len(setUp) > 1024 { // too much to repeat before each command
			return []string{"set -e\n" + script}
		}
	}
	return commands
}

func cutComment(line string) (command, comment string) {
	command, comment, _ = strings.Cut(" "+line, " #")
	if hasOpenQuote(command) {
		return line, ""
	}
	return strings.TrimSpace(command), comment
}

func hasOpenQuote(s string) bool {
	var open rune
	for _, r := range s {
		if r == open {
			open = 0
		} else if open == 0 && (r == '"' || r == '\'') {
			open = r
		}
	}
	return open != 0
}

// isScript reports whether the lines cannot be run one by one.
func isScript(body []string) bool {
	return slices.ContainsFunc(body, func(l string) bool {
		l, _ = cutComment(strings.TrimSpace(l))
		return among(l, "fi|done|esac|}|)") || strings.Contains(l, "<<") || hasOpenQuote(l) || strings.HasSuffix(l, "&") || strings.HasSuffix(l, "|")
	})
}
