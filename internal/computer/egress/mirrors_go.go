package egress

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

func (r *reader) golang() {
	dir := r.configHome()
	if runtime.GOOS == "darwin" {
		dir = "~/Library/Application Support"
	}
	saved := strings.Split(r.read(cmp.Or(r.getenv("GOENV"), dir+"/go/env")), "\n")
	get := func(name string) string { return cmp.Or(r.getenv(name), getenv(saved, name)) }

	// A proxy may be written without its scheme.
	var proxies strings.Builder
	for list := get("GOPROXY"); list != ""; {
		entry, separator := list, ""
		if i := strings.IndexAny(list, ",|"); i >= 0 {
			entry, separator = list[:i], list[i:i+1]
		}
		list = list[len(entry)+len(separator):]
		proxies.WriteString(r.carry(withScheme(strings.TrimSpace(entry))) + separator)
	}
	r.setenv("GOPROXY", proxies.String())
	if fields := strings.Fields(get("GOSUMDB")); len(fields) == 1 {
		name, _, _ := strings.Cut(fields[0], "+")
		r.allow(withScheme(name))
	}
	r.setenv("GOSUMDB", r.carry(get("GOSUMDB")))

	// Private modules come from forges, which a person has to allow by name.
	for _, name := range []string{"GOFLAGS", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOINSECURE", "GOTOOLCHAIN"} {
		r.setenv(name, get(name))
	}
}

func withScheme(entry string) string {
	if strings.ContainsAny(entry, ".:") && !strings.Contains(entry, ":/") && !strings.HasPrefix(entry, "/") {
		return "https://" + entry
	}
	return entry
}

// netrc carries in the logins of mirrors, and no others. Go, pip and uv all read them.
func (r *reader) netrc() {
	mirrors := map[string][]string{}
	for _, grant := range r.Hosts {
		g, _ := parseHost(grant)
		mirrors[g.Host] = append(mirrors[g.Host], grant)
		if g.Port != 0 {
			mirrors[grant] = []string{grant}
		}
	}
	var words []string
	for line := range strings.Lines(r.read(cmp.Or(r.getenv("NETRC"), "~/.netrc"))) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	var file []byte
	var grants []string
	for i := 0; i+1 < len(words); i++ {
		key, value := words[i], strings.Trim(words[i+1], `"`)
		if key == "default" {
			break
		}
		if !slices.Contains([]string{"machine", "login", "password"}, key) {
			continue
		}
		i++
		if key == "machine" {
			grants = mirrors[strings.ToLower(value)]
		} else if grants != nil {
			value = r.hide(value, grants...)
		}
		if grants != nil {
			file = fmt.Appendf(file, "%s %s\n", key, value)
		}
	}
	if file != nil {
		r.Files[".netrc"] = file
	}
}
