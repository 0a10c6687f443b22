package guard

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// printingScript matches sed scripts that select, substitute and print, and so
// leaves out the commands and flags w, W and e.
var printingScript = sync.OnceValue(func() *regexp.Regexp {
	// Seds disagree on whether a delimiter within brackets counts, so there is none.
	const text = `(?:[^/\\\[\n]|\\[^\nc]|\[\^?(?:[^/\\\[\]\n^]|\[:[a-z]+:\])+\])*`
	const address = `(?:\d+(?:~\d+)?|\+\d+|\$|/` + text + `/)`

	commands := []string{`[pdq=]`}
	for _, delimiter := range []string{"/", `\|`, "#"} {
		commands = append(commands, strings.ReplaceAll(`s/`+text+`/`+text+`/[gpI\d]*`, "/", delimiter))
	}
	selector := ` *(?:` + address + `(?:,` + address + `)?)? *!?`
	simple := selector + `(?:` + strings.Join(commands, "|") + `) *`
	item := `(?:` + simple + `|` + selector + `\{` + simple + `(?:;` + simple + `)*;? *\} *)`
	return regexp.MustCompile(`^` + item + `(?:;` + item + `)*;?$`)
})

// printingScripts judges each -e, and the first operand if no -e comes before it.
func printingScripts(program string, args []argument) error {
	seen := false
	for _, arg := range args {
		if arg.option != "e" && (seen || !isOperand(arg)) {
			continue
		}
		seen = true
		if arg.value.open || !printingScript().MatchString(arg.value.text) {
			return fmt.Errorf("the %s script %q is not known to only print; keep to forms like 10,20p and s/a/b/", program, arg.value)
		}
	}
	return nil
}
