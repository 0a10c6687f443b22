package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/model"
)

// Machine is the host, where the person has installed workers and logged in to them.
type Machine struct {
	// Getenv reads the person's variables. Without it no program is found.
	Getenv func(string) string
	// Silence is how long a worker may print nothing. Zero means DefaultSilence.
	Silence time.Duration
}

// DefaultSilence is longer than the known programs let one command run.
const DefaultSilence = 30 * time.Minute

func (m Machine) getenv(name string) string {
	if m.Getenv == nil {
		return ""
	}
	return m.Getenv(name)
}

// Installed is a known program that is on the PATH.
type Installed struct{ Name, Title string }

// Installed runs none of them.
func (m Machine) Installed() (found []Installed) {
	for _, p := range programs() {
		if _, err := m.locate(p); err == nil {
			found = append(found, Installed{p.name, p.title})
		}
	}
	return found
}

// Need fails if an endpoint is a known program that is not installed.
func (m Machine) Need(e model.Endpoint) (err error) {
	if p, _ := programOf(e); e.IsWorker() && p != nil {
		_, err = m.locate(p)
	}
	return err
}

func (m Machine) locate(p *program) (string, error) {
	for _, dir := range filepath.SplitList(m.getenv("PATH")) {
		path := filepath.Join(dir, p.name)
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH; install it with `npm install -g %s`, then %s", p.name, p.npmPackage, p.logIn)
}

// Grants lists, as for --allow, what an isolated computer must reach for a worker: its vendor's hosts,
// any other service that the person's own settings for it name, and its program if that can be lent.
func (m Machine) Grants(e model.Endpoint, kind, workspace string) []string {
	p, _ := programOf(e)
	if !e.IsWorker() || p == nil {
		return nil
	}
	grants := slices.Concat(p.hosts, m.services(p))
	// A link in the workspace could lead wherever a command has pointed it.
	if found, err := m.locate(p); err == nil && lends(kind) && !computer.Within(found, workspace) {
		if target, err := filepath.EvalSymlinks(found); err == nil {
			grants = append(grants, installation(target))
		}
	}
	return grants
}

// installation is a program's file or, if npm put it there, the packages beside it too.
func installation(path string) string {
	if before, _, found := strings.Cut(path, "/node_modules/"); found {
		return before + "/node_modules"
	}
	return path
}

// services lists the addresses that stand in for the vendor's.
func (m Machine) services(p *program) (urls []string) {
	var texts []string
	for _, name := range p.variables {
		texts = append(texts, name+"="+m.getenv(name))
	}
	for _, name := range p.settings {
		data, _ := os.ReadFile(m.path(p, name)) // most are absent
		texts = append(texts, string(data))
	}
	setting := regexp.MustCompile(`(?im)^[^#\n]*?base_?url"?\s*[:=]\s*["']?(https?://[^\s"',]+)`)
	for _, match := range setting.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(texts, "\n"), `",`, "\"\n"), -1) {
		urls = append(urls, match[1])
	}
	return urls
}

// path is where one of a program's files is, or "" if there is no home folder.
func (m Machine) path(p *program, name string) string {
	if moved := m.getenv(p.homeVariable); p.homeVariable != "" && moved != "" {
		return filepath.Join(moved, name)
	}
	for variable, usual := range map[string]string{"XDG_DATA_HOME": ".local/share/", "XDG_CONFIG_HOME": ".config/"} {
		if rest, below := strings.CutPrefix(name, usual); below && m.getenv(variable) != "" {
			return filepath.Join(m.getenv(variable), rest)
		}
	}
	if home := m.getenv("HOME"); home != "" {
		return filepath.Join(home, p.home, name)
	}
	return ""
}

// environment holds a program's own variables. A key is left out if there is a login for
// the vendor's service, since the program would bill the key instead of the subscription.
func (m Machine) environment(p *program) (env []string) {
	loggedIn := m.getenv("CLAUDE_CODE_OAUTH_TOKEN") != "" && p.name == "claude" || slices.ContainsFunc(p.logins, func(name string) bool {
		_, err := os.Stat(m.path(p, name))
		return err == nil
	})
	names := p.variables
	if !loggedIn || len(m.services(p)) > 0 {
		names = slices.Concat(names, p.keys)
	}
	for _, name := range names {
		if value := m.getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
