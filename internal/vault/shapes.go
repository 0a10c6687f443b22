package vault

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A key is a secret that was found in a text.
type key struct {
	name, value string
	start       int
}

func (k key) end() int { return k.start + len(k.value) }

// tokens are the shapes by which issuers make their keys known, the narrower first.
var tokens = []struct{ name, shape string }{
	{"ANTHROPIC_KEY", `sk-ant-[\w-]{32,}`},
	{"OPENROUTER_KEY", `sk-or-v1-[0-9a-f]{32,}`},
	{"OPENAI_KEY", `sk-(?:proj|svcacct|admin)-[\w-]{32,}`},
	{"PASTED_API_KEY", `sk-[A-Za-z0-9]{32,}|xai-[A-Za-z0-9]{40,}|gsk_[A-Za-z0-9]{40,}`},
	{"PASTED_GOOGLE_KEY", `AIza[\w-]{35,}|ya29\.[\w.-]{40,}[\w-]|GOCSPX-[\w-]{28,}`},
	{"GITHUB_TOKEN", `gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}`},
	{"GITLAB_TOKEN", `glpat-[\w-]{20,}(?:\.[\w-]+)*`},
	{"SLACK_TOKEN", `(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,}`},
	{"SLACK_WEBHOOK_URL", `https://hooks\.slack\.com/services/T\w+/B\w+/\w{20,}`},
	{"DISCORD_WEBHOOK_URL", `https://discord(?:app)?\.com/api/webhooks/\d+/[\w-]{40,}`},
	{"TELEGRAM_BOT_TOKEN", `\d{8,10}:AA[\w-]{33,}`},
	{"STRIPE_SECRET_KEY", `[rs]k_(?:live|test)_[A-Za-z0-9]{20,}`},
	{"WEBHOOK_SECRET", `whsec_[A-Za-z0-9+/]{24,}=*`},
	{"AWS_ACCESS_KEY_ID", `A[KS]IA[A-Z0-9]{16}\b`},
	{"NPM_TOKEN", `npm_[A-Za-z0-9]{36,}`},
	{"PYPI_TOKEN", `pypi-AgE[\w-]{50,}`},
	{"PASTED_HF_TOKEN", `hf_[A-Za-z0-9]{34,}`},
	{"DOCKER_TOKEN", `dckr_pat_[\w-]{24,}`},
	{"DIGITALOCEAN_TOKEN", `do[opr]_v1_[0-9a-f]{64}`},
	{"SENDGRID_API_KEY", `SG\.[\w-]{22}\.[\w-]{43,}`},
	{"AGE_SECRET_KEY", `AGE-SECRET-KEY-1[A-Z0-9]{58}`},
	{"JWT", `eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`},
}

// A finder makes a key of each match of its pattern, whose last group is the value.
// name returns "" for a match that is not a key.
type finder struct {
	pattern *regexp.Regexp
	name    func(groups []string) string
}

const (
	secretWord = `(?:token|secret|password|passwd|passphrase|(?:api|secret|access|private|signing|encryption|master)[_-]?key)`
	assigned   = `(?i)\b((?:[a-z][\w-]{0,60})?` + secretWord + `)["']?[ \t]*(?::=|[=:])[ \t]*`
)

// finders are in order of precedence, for keys of the same extent.
var finders = sync.OnceValue(func() (all []finder) {
	add := func(pattern string, name func([]string) string) {
		all = append(all, finder{regexp.MustCompile(pattern), name})
	}
	add(assigned+`"([^"\s]{8,})"`, assignedName)
	add(assigned+`'([^'\s]{8,})'`, assignedName)
	add(`(?:^|[^\w?&-])-*`+assigned+`([^\s"'\x60,;]{7,}[^\s"'\x60,;.:)\]}])`, assignedName)
	add(`[?&]`+assigned+`([\w%~+/=.-]{7,}[\w=-])`, assignedName)
	for _, token := range tokens {
		add(`\b(`+token.shape+`)`, func(groups []string) string { return nameIf(!standIn(groups[1]), token.name) })
	}
	add(`(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:(?:-?[^-])*-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|(?:\s+[A-Za-z0-9+/=]{20,})+))`,
		func(groups []string) string { return nameIf(keyMaterial.MatchString(groups[1]), "PRIVATE_KEY") })
	add(`\b([a-zA-Z][a-zA-Z0-9]{0,20})(?:\+\w+)?://([^\s:/@]*):([^\s/?"'<>]{6,})@[\w\[]`, passwordName)
	add(`(?i:\bbearer) +([\w.~+/-]{19,}[\w~+/-]=*)`,
		func(groups []string) string { return nameIf(random(groups[1]), "BEARER_TOKEN") })
	return all
})

// findKeys returns the keys in text, in order. Of two that overlap, the first or longer counts.
func findKeys(text string) []key {
	var found []key
	for _, f := range finders() {
		for _, at := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
			var groups []string
			for span := range slices.Chunk(at, 2) {
				groups = append(groups, text[span[0]:span[1]])
			}
			if name := f.name(groups); name != "" {
				found = append(found, key{name, groups[len(groups)-1], at[len(at)-2]})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b key) int { return cmp.Or(a.start-b.start, b.end()-a.end()) })
	var keys []key
	for _, k := range found {
		if len(keys) == 0 || k.end() > keys[len(keys)-1].end() {
			keys = append(keys, k)
		}
	}
	return keys
}

func nameIf(isKey bool, name string) string {
	if isKey {
		return name
	}
	return ""
}

// assignedName wants more of a value whose name is not a variable's, since code and
// prose are full of "token: something".
func assignedName(groups []string) string {
	name, value := strings.ToUpper(strings.ReplaceAll(groups[1], "-", "_")), groups[2]
	if notSecretName.MatchString(name) || notSecretValue.MatchString(value) {
		return ""
	}
	chosen := name == groups[1] || strings.Contains(name, "PASS") && !words.MatchString(value)
	return nameIf(random(value) || chosen && password(value), name)
}

func passwordName(groups []string) string {
	scheme, user, value := strings.ToUpper(groups[1]), groups[2], groups[3]
	if strings.HasPrefix(scheme, "HTTP") {
		scheme = "URL"
	}
	return nameIf(value != user && !standIn(value) && !commonWord.MatchString(value), scheme+"_PASSWORD")
}

var (
	keyMaterial = regexp.MustCompile(`[A-Za-z0-9+/]{40}`)
	// Marks of pages, and of what a lexer reads, are called tokens too.
	notSecretName = regexp.MustCompile(`(PAGE|NEXT|CONTINUATION|CSRF|XSRF|CANCEL\w*|EOS|BOS|PAD)_?TOKEN$`)
	// A path, an address, a call, an index or a field.
	notSecretValue = regexp.MustCompile(`^(~|\.{0,2})/[a-z_.-]+/|://|^[\w.]+[(\[]|^[&*]?[A-Za-z_]{1,24}\d{0,2}(\.([A-Za-z_]{1,24}\d{0,3}){1,2})+$|\.(json|key|pem|txt)$`)
	standIns       = regexp.MustCompile(`^[$%<{\[*]|\$[({]|\.\.\.|…|\*\*\*|(?i:example|placeholder|change_?me|redacted|dummy|xxxxx|^your|^(my)?(password|secret)\d*$)|0{12}`)
	// As a secret, such a word would be masked wherever it occurs.
	commonWord = regexp.MustCompile(`^[A-Za-z][a-z]{0,11}$`)
	words      = regexp.MustCompile(`^([A-Z]?[a-z]{2,}\d{0,3}[_.-]?|[A-Z]{2,}\d{0,3}(_|$)|v?\d{1,3}([_.-]|$))+$`)
)

func standIn(value string) bool { return standIns.MatchString(value) }

// password reports whether a person could have chosen value to be hard to guess.
func password(value string) bool {
	return !standIn(value) && strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!@#%^")
}

// random reports whether value looks generated, unlike an identifier.
func random(value string) bool {
	return len(value) >= 16 && password(value) && !words.MatchString(value)
}
