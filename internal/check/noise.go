package check

import (
	"slices"
	"strings"
)

// The matchers here return the length of what they find at the start of a
// string, or 0. They are written out because regular expressions would take
// several milliseconds over one tool result.

// A position is a place in a line of output, outside any word.
type position struct {
	before, rest string
	word         string // the last one before it
	comparing    bool   // the line is reporting values
}

// noise matches what would be different in another run of the same code.
func (p *position) noise() int {
	switch c := p.rest[0]; {
	case isDigit(c):
		return p.numericNoise()
	case c == '(':
		return parenthesizedNoise(p.rest)
	case c == '/' && !endsInWord(p.before):
		return tempPath(p.rest)
	case c == '@' && endsInWord(p.before): // Java's Object@1b6d3586
		if n := span(p.rest[1:], isWordByte); n >= 6 && n <= 8 && n == span(p.rest[1:], isHex) {
			return 1 + n
		}
	case c == ',' && strings.HasPrefix(p.rest, ", estimated "): // Jest
		if n := len(", estimated "); duration(p.rest[n:]) > 0 {
			return n
		}
	case c == '-' && isSeed(p.word) && span(p.rest[1:], isDigit) > 0:
		return 1
	}
	return 0
}

func (p *position) numericNoise() int {
	s := p.rest
	if strings.HasPrefix(s, "0x") {
		// Up to 32 bits, it is more likely a value than an address.
		if n := span(s[2:], isHex); n > 8 {
			return 2 + n
		}
		return 0
	}
	if !p.comparing || p.word == "in" || p.word == "took" {
		if n := max(timestamp(s), duration(s), rate(s)); n > 0 && !followsLineNumber(p.before) {
			return n
		}
	}
	if n := decimal(s); p.labelsArbitraryNumber(n) {
		return n
	}
	return 0
}

// followsLineNumber tells the 34 in "a.go:12:34" from the start of a time.
func followsLineNumber(before string) bool {
	n := len(before)
	return n >= 2 && before[n-1] == ':' && isDigit(before[n-2])
}

// labelsArbitraryNumber reports whether the next number, of n digits, is a seed, an ID or the like.
func (p *position) labelsArbitraryNumber(n int) bool {
	const ephemeralPortDigits = 5
	if n == ephemeralPortDigits && hasAnySuffix(p.before, "localhost:", "127.0.0.1:", "[::1]:") {
		return true
	}
	if !strings.HasSuffix(strings.TrimRight(p.before, ` :="'-`), p.word) {
		return false
	}
	switch p.word {
	case "goroutine", "pid", "PID", "shuffle", "duration_ms", "elapsed", "Elapsed":
		return true
	}
	return isSeed(p.word) || strings.HasSuffix(p.before, "(node:")
}

func isSeed(word string) bool { return hasAnySuffix(word, "seed", "Seed", "SEED") }

// parenthesizedNoise takes the parentheses too, as Jest leaves them out for a quick test.
func parenthesizedNoise(s string) int {
	inner := s[1:]
	n := max(duration(inner), clock(inner))
	if strings.HasPrefix(inner, "cached") {
		n = len("cached")
	} else if id := span(inner, isDigit); strings.HasPrefix(inner[id:], ") panicked") { // a Rust thread
		n = id
	}
	if n == 0 || !strings.HasPrefix(inner[n:], ")") {
		return 0
	}
	return n + len("()")
}

var timeUnits = []string{
	"s", "ms", "us", "µs", "μs", "ns", "m", "h", "sec", "secs", "second", "seconds",
	"milliseconds", "min", "mins", "minute", "minutes",
}

// duration matches 0.003s, 1.2 s, 1m30.5s, 1m 3s and Maven's 01:02 min.
func duration(s string) int {
	end := 0
	for at := 0; ; at = end + optionalByte(s[end:], ' ') {
		n := decimal(s[at:])
		if n == 0 {
			return end
		}
		if hasShape(s[at:], "00:00 min") {
			n = len("00:00")
		}
		at += n + optionalByte(s[at+n:], ' ')
		unit := s[at : at+span(s[at:], isUnitByte)]
		if !slices.Contains(timeUnits, unit) {
			return end
		}
		end = at + len(unit)
	}
}

// rate matches the number in "812.5 runs/s".
func rate(s string) int {
	n := decimal(s)
	rest := s[n+optionalByte(s[n:], ' '):]
	if after, ok := strings.CutPrefix(rest[span(rest, isUnitByte):], "/s"); ok && span(after, isWordByte) == 0 {
		return n
	}
	return 0
}

// timestamp matches a time of day, with any date before it. A date alone is a value.
func timestamp(s string) int {
	date := 0
	if hasShape(s, "0000-00-00T") || hasShape(s, "0000-00-00 ") || hasShape(s, "0000/00/00 ") {
		date = len("0000-00-00 ")
	}
	if n := clock(s[date:]); n > 0 {
		return date + n
	}
	return 0
}

// clock matches 15:04:05 and 0:01:05, with any fraction, and Dart's 00:05.
func clock(s string) int {
	hours := span(s, isDigit)
	if hours == 0 || hours > 2 || !hasShape(s[hours:], ":00:00") && !hasShape(s[hours:], ":00.00") {
		if hasShape(s, "00:00 +0") {
			return len("00:00")
		}
		return 0
	}
	n := hours + len(":00:00")
	if hasShape(s[n:], ".0") || hasShape(s[n:], ",0") {
		n++
	}
	return n + span(s[n:], isDigit)
}

// tempPath matches a temporary path, less any file name below its random folder:
// when the workspace itself is there, that name says which file failed.
func tempPath(s string) int {
	if !hasAnyPrefix(strings.TrimPrefix(s, "/private"), "/tmp/", "/var/tmp/", "/var/folders/") {
		return 0
	}
	n := span(s, func(c byte) bool { return isWordByte(c) || strings.IndexByte("/.-+#", c) >= 0 })
	slash := strings.LastIndexByte(s[:n], '/')
	dir, name := s[:slash], strings.TrimRight(s[slash+1:n], ".")
	if !strings.Contains(name, ".") || hasAnyPrefix(name, "tmp", ".tmp") || hasAnySuffix(dir, "/tmp", "/T") {
		return n
	}
	return slash
}

func decimal(s string) int {
	n := span(s, isDigit)
	if n > 0 && hasShape(s[n:], ".0") {
		n += 1 + span(s[n+1:], isDigit)
	}
	return n
}

// hasShape reports whether s starts like shape, in which 0 stands for any digit.
func hasShape(s, shape string) bool {
	if len(s) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if s[i] != shape[i] && (shape[i] != '0' || !isDigit(s[i])) {
			return false
		}
	}
	return true
}

func span(s string, in func(byte) bool) int {
	n := 0
	for n < len(s) && in(s[n]) {
		n++
	}
	return n
}

func optionalByte(s string, c byte) int {
	if s != "" && s[0] == c {
		return 1
	}
	return 0
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isHex(c byte) bool      { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
func isUnitByte(c byte) bool { return isLetter(c) || c == '_' || c >= 0x80 }

func endsInWord(s string) bool { return s != "" && isWordByte(s[len(s)-1]) }

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
