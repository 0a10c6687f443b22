package vault

import (
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Limits narrow the use of a secret. An empty list sets no limit.
type Limits struct {
	// Hosts are the only ones to which the value is sent, by the proxy. Commands get a
	// placeholder. "*.example.com" is every host below example.com.
	Hosts []string `json:"hosts,omitempty"`
	// Agents are the only ones whose commands get the secret.
	Agents []string `json:"agents,omitempty"`
}

var (
	hostName  = regexp.MustCompile(`^(\*\.[a-z0-9-]+\.)?([a-z0-9_-]+\.)*[a-z0-9-]+$`)
	agentName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.-]{0,63}$`)
)

// Check returns an error unless every host and agent is well formed.
func (l Limits) Check() error {
	for _, host := range l.Hosts {
		if !hostName.MatchString(strings.ToLower(host)) {
			return fmt.Errorf("%q is not a host; give a name alone, such as api.example.com or *.example.com", host)
		}
	}
	for _, agent := range l.Agents {
		if !agentName.MatchString(agent) {
			return fmt.Errorf("%q is not an agent's name; give one such as %s", agent, DefaultAgent)
		}
	}
	return nil
}

func (l Limits) clone() Limits { return Limits{slices.Clone(l.Hosts), slices.Clone(l.Agents)} }

// Limit replaces the limits of a secret. Commands that are running keep what they got.
func (v *Vault) Limit(name string, l Limits) error {
	return v.update(func(secrets map[string]secret) error {
		s, ok := secrets[name]
		if !ok {
			return errNotFound(name)
		}
		err := s.limit(l)
		secrets[name] = s
		return err
	})
}

func (s *secret) limit(l Limits) error {
	if err := l.Check(); err != nil {
		return err
	}
	l = l.clone()
	for i, host := range l.Hosts {
		l.Hosts[i] = strings.ToLower(host)
	}
	slices.Sort(l.Hosts)
	slices.Sort(l.Agents)
	s.Limits = Limits{slices.Compact(l.Hosts), slices.Compact(l.Agents)}
	if len(s.Hosts) > 0 && s.Placeholder == "" {
		s.Placeholder = "dogged-placeholder-" + strings.ToLower(rand.Text()) // needs no escaping anywhere
	}
	return nil
}

// Info is all that may be shown of a secret.
type Info struct {
	Name string `json:"name"`
	Limits
}

// List describes the secrets, sorted by name.
func (v *Vault) List() ([]Info, error) {
	c, err := v.load()
	if err != nil {
		return nil, err
	}
	list := []Info{}
	for _, name := range slices.Sorted(maps.Keys(c.secrets)) {
		list = append(list, Info{name, c.secrets[name].clone()})
	}
	return list, nil
}
