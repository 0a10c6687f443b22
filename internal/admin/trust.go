package admin

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/project"
)

const hidden = "***"

func (a *Admin) project(path string) (project.Project, error) {
	dir, err := a.resolve(path)
	return project.Open(a.Config.Home, dir), err
}

// Trust shows what a folder's own configuration does once it is trusted.
func (a *Admin) Trust(path string) (api.Trust, error) {
	p, err := a.project(path)
	if err != nil {
		return api.Trust{}, err
	}
	r, err := p.Review()
	mask := a.Engine.Vault.Mask
	out := api.Trust{
		Files: orEmpty(r.Files), Trusted: r.Trusted, Digest: r.Digest,
		Allow: orEmpty(r.Settings.Allow), Env: orEmpty(r.Settings.Env), Setup: []string{}, Hooks: []string{}, Connectors: []api.ConnectorSpec{},
	}
	for _, command := range r.Settings.Setup {
		out.Setup = append(out.Setup, mask(command))
	}
	for _, h := range r.Hooks {
		out.Hooks = append(out.Hooks, mask(h.String()))
	}
	for _, f := range r.Connectors {
		for _, e := range f.Entries {
			out.Connectors = append(out.Connectors, api.ConnectorSpec{Name: e.Name, File: f.Name, Text: mask(spell(e))})
		}
	}
	return out, a.connectorRefusal(err)
}

// GiveTrust trusts it, unless it has changed since it was shown.
func (a *Admin) GiveTrust(path, digest string) error {
	p, err := a.project(path)
	if err != nil {
		return err
	}
	if err = p.TrustReviewed(digest); errors.Is(err, project.ErrChanged) {
		return conflict(err)
	}
	return refusal(err)
}

// RevokeTrust ends the trust, if there is any.
func (a *Admin) RevokeTrust(path string) error {
	p, err := a.project(path)
	if err != nil {
		return err
	}
	return p.Distrust()
}

// spell gives all that an entry runs or sends. Unlike its Target, it hides nothing that could be code or a variable.
func spell(e mcpconfig.Entry) string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+value)
		}
	}
	add("", withoutKey("", e.URL))
	if e.Command != "" {
		add("", spellCommand(e))
	}
	add("cwd: ", e.Dir)
	add("envFile: ", e.EnvFile)
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		add("env: ", name+"="+withoutKey(name, e.Env[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		add("header: ", name+": "+withoutKey(name, e.Headers[name]))
	}
	add("clientId: ", e.OAuth.ClientID)
	add("clientSecret: ", withoutKey("secret", e.OAuth.ClientSecret))
	add("clientMetadataUrl: ", e.OAuth.ClientMetadataURL)
	add("scope: ", e.OAuth.Scope)
	return strings.Join(lines, "\n")
}

func spellCommand(e mcpconfig.Entry) string {
	words, option := []string{mcp.Quote(e.Command)}, ""
	for _, arg := range e.Args {
		name, value, joined := strings.Cut(arg, "=")
		switch isOption := strings.HasPrefix(arg, "-"); {
		case joined && isPlain(name):
			arg, option = name+"="+withoutKey(name, value), ""
		case isOption:
			option = arg
		default:
			arg, option = withoutKey(option, arg), ""
		}
		words = append(words, mcp.Quote(arg))
	}
	return strings.Join(words, " ")
}

// withoutKey hides a plain value whose name says that it is a secret, and the keys in a plain address.
func withoutKey(name, value string) string {
	switch {
	case strings.Contains(value, "://") && isPlain(strings.NewReplacer("?", "", "&", "", "%", "").Replace(value)):
		return spellAddress(value)
	case mcpconfig.NamesSecret(name) && isPlain(strings.TrimPrefix(strings.TrimPrefix(value, "Bearer "), "Basic ")):
		return hidden
	}
	return value
}

// spellAddress always gives the true host, for which Target could take what follows a later @.
func spellAddress(address string) string {
	target := func(text string) string { return mcpconfig.Entry{Transport: mcpconfig.HTTP, URL: text}.Target() }
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return target(address)
	}
	if u.User != nil {
		u.Host = hidden + "@" + u.Host
	}
	rest := target("://" + strings.ReplaceAll(u.RequestURI(), "@", "%40"))
	return u.Scheme + "://" + u.Host + strings.TrimPrefix(rest, "://")
}

// isPlain reports whether text is one word, with no variable in it and nothing that a shell would act on.
func isPlain(text string) bool {
	return text != "" && !strings.ContainsAny(text, " \t\r\n$`{}()<>|;&'\"\\")
}
