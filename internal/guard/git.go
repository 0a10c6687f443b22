package guard

import (
	"fmt"
	"slices"
	"strings"
)

// gitHistory has the options that git's commands for history and differences share.
var gitHistory = options{
	short: digits + "abcEFgimpRrstuwWzB::C::M::U::G:L:n:S:",
	long: `abbrev abbrev-commit after= all all-match ancestry-path author= before= boundary branches cached check
		cherry-pick color color-words committer= compact-summary count date= date-order decorate diff-filter=
		dirstat exit-code find-copies find-renames first-parent follow format full-history function-context graph
		grep= ignore-all-space ignore-blank-lines ignore-space-change invert-grep left-right max-count= merge-base
		merges name-only name-status no-color no-commit-id no-decorate no-ext-diff no-index no-merges no-patch
		no-renames no-textconv not numstat oneline parents patch patience pretty quiet raw regexp-ignore-case
		relative remotes reverse root shortstat since= skip= staged stat summary tags topo-order unified until=
		word-diff`,
}

const gitRefFilters = " contains= format= list merged= no-contains= no-merged= points-at= sort="

// gitCommands has a command of two words under both, as in "stash list".
var gitCommands = map[string]options{
	"diff": gitHistory, "diff-tree": gitHistory, "log": gitHistory, "rev-list": gitHistory, "show": gitHistory,
	"reflog show": gitHistory, "stash list": gitHistory, "stash show": gitHistory,

	"blame":        {short: "bceflnpstwC::M::L:", long: "date= line-porcelain porcelain show-email"},
	"branch":       {short: "alrv", long: "all no-color remotes show-current verbose" + gitRefFilters, then: listsOnly},
	"cat-file":     {short: "epst"},
	"check-ignore": {short: "nqv", long: "no-index verbose"},
	"config":       {short: "l", long: "get get-all get-regexp global list local show-origin", then: getsOnly},
	"describe":     {long: "abbrev all always contains exact-match long match= tags"},
	"for-each-ref": {long: "count=" + gitRefFilters},
	"grep": {
		short: digits + "acEFGHhIiLlnoPpqvWwzA:B:C:e:m:",
		long: `and break cached count extended-regexp files-with-matches fixed-strings heading ignore-case line-number
			name-only no-color not or untracked word-regexp`,
	},
	"ls-files":   {short: "cdimostuz", long: "cached deleted directory error-unmatch exclude-standard ignored modified others stage"},
	"ls-tree":    {short: "dlrtz", long: "full-tree long name-only"},
	"merge-base": {short: "a", long: "all fork-point is-ancestor"},
	"remote":     {short: "v", long: "verbose", then: noOperands},
	"rev-parse": {
		short: "q",
		long:  "abbrev-ref git-common-dir git-dir is-inside-work-tree quiet short show-prefix show-toplevel symbolic-full-name verify",
	},
	"remote get-url": {long: "all push"},
	"shortlog":       {short: "ens", long: "all email no-merges numbered since= summary"},
	"show-ref":       {short: "d", long: "heads tags verify"},
	"status":         {short: "bsvzu::", long: "branch ignored long porcelain short untracked-files"},
	"tag":            {short: "ln::", long: gitRefFilters, then: listsOnly},
	"version":        {},
	"worktree list":  {short: "v", long: "porcelain"},
}

func judgeGit(args []word) error {
	for len(args) > 0 && args[0].couldBeOption() {
		switch {
		case args[0].in("-P --no-pager --no-optional-locks --version"):
			args = args[1:]
		case args[0].is("-C") && len(args) > 1 && !args[1].several:
			args = args[2:]
		default:
			return errOption("git", args[0].String())
		}
	}
	if len(args) == 0 {
		return nil
	}
	name := args[0].String()
	if len(args) > 1 {
		long := name + " " + args[1].String()
		if allowed, ok := gitCommands[long]; ok {
			return allowed.judge("git "+long, args[2:])
		}
	}
	// One word with a space in it is not a command of two words.
	if allowed, ok := gitCommands[name]; ok && !strings.Contains(name, " ") {
		return allowed.judge("git "+name, args[1:])
	}
	return fmt.Errorf("this use of git %s is not known to be read-only", name)
}

func noOperands(program string, args []argument) error {
	if i := slices.IndexFunc(args, isOperand); i >= 0 {
		return fmt.Errorf("%s %s could change the repository", program, args[i].value)
	}
	return nil
}

// listsOnly lets operands be patterns, but not the names of new branches or tags.
func listsOnly(program string, args []argument) error {
	if hasOption(args, "l list") {
		return nil
	}
	return noOperands(program, args)
}

// getsOnly wants the action first: after an operand, git takes it for a value to set.
func getsOnly(program string, args []argument) error {
	if i := slices.IndexFunc(args, isOperand); i >= 0 {
		args = args[:i]
	}
	if hasOption(args, "get get-all get-regexp l list") {
		return nil
	}
	return fmt.Errorf("%s could set a value; begin with --get or --list", program)
}

// skipGitOptions returns git's arguments from its command on. If onlyHarmless, it stops
// at an option that could change what the command does.
func skipGitOptions(args []word, onlyHarmless bool) []word {
	for len(args) > 0 && isOption(args[0].written) {
		switch {
		case onlyHarmless && !args[0].in("-C -P --no-pager --no-optional-locks"):
			return args
		case len(args) > 1 && args[0].in("-C -c --attr-source --config-env --git-dir --namespace --work-tree"):
			args = args[2:]
		default:
			args = args[1:]
		}
	}
	return args
}
