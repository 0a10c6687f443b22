package check

import (
	"regexp"
	"sync"
)

// pattern compiles a regular expression on first use, to keep start-up quick.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
