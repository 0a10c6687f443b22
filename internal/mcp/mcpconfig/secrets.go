package mcpconfig

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const hidden = "***"

// Target is the entry's command line or address, for people. Whatever could be a
// secret is left out.
func (e Entry) Target() string {
	if e.Transport != Stdio && e.URL != "" {
		return showWord(e.URL)
	}
	var shown []string
	follows := false // a word that announces a secret, as --token and Bearer do
	for word := range strings.FieldsSeq(e.Command + " " + strings.Join(e.Args, " ")) {
		announces := NamesSecret(word) && (word[0] == '-' && !strings.Contains(word, "=") || strings.HasSuffix(word, ":")) ||
			strings.HasSuffix(strings.ToLower(word), "bearer") || strings.EqualFold(word, "basic")
		if follows && !announces {
			word = hide(word)
		}
		shown, follows = append(shown, showWord(word)), announces
	}
	return strings.Join(shown, " ")
}

func showWord(word string) string {
	if scheme, rest, isURL := strings.Cut(word, "://"); isURL {
		addresses := strings.Split(rest, "://") // one may hold another, as a proxy's does
		for i := range addresses {
			addresses[i] = hideUser(addresses[i])
		}
		rest = strings.Join(addresses, "://")
		if address, query, ok := strings.Cut(rest, "?"); ok {
			rest = address + "?" + hide(query)
		}
		word = scheme + "://" + rest
	} else if i := strings.IndexAny(word, "=:"); i >= 0 && i < len(word)-1 && NamesSecret(word) {
		return word[:i+1] + hide(word[i+1:])
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("/=@:,", r) }) {
		if looksGenerated(part) {
			word = strings.Replace(word, part, hidden, 1)
		}
	}
	return word
}

// hideUser hides the name and password in what follows a scheme. It keeps the host that would
// be reached, since people decide on trust by that, and an @ in a path or a query names none.
func hideUser(address string) string {
	authority := address
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		authority = address[:end]
	}
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		return hidden + address[at:]
	}
	if name, _, ok := strings.Cut(authority, ":"); ok && strings.Contains(address, "@") && !strings.Contains(authority, "${") {
		if _, err := url.Parse("//" + authority); err != nil { // no port, so a password with a bare slash
			return name + ":" + hidden
		}
	}
	return address
}

// hide spares a value that is only a variable.
func hide(value string) string {
	if before, reference, after, found := nextReference(value); found && before+after == "" && !strings.Contains(reference, ":-") {
		return value
	}
	return hidden
}

func looksGenerated(text string) bool {
	digits := len(text) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text))
	return len(text) >= 20 && digits >= 2 && strings.Count(text, ".") < 2 && !strings.Contains(text, "{") || strings.HasPrefix(text, "eyJ")
}

// NamesSecret reports whether the name of a variable, header or option suggests a secret.
func NamesSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"key", "token", "secret", "passw", "pwd", "authorization", "credential", "cookie"},
		func(sign string) bool { return strings.Contains(name, sign) })
}
