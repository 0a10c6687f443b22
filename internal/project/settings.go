package project

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/computer/egress"
	"github.com/dogged/dogged/internal/listfile"
)

// Settings are what a project needs of its computer.
type Settings struct {
	Allow []string `json:"allow"` // hosts, ports and sockets that commands may reach
	Env   []string `json:"env"`   // names of the variables that they get from Dogged's environment
	Setup []string `json:"setup"` // commands that prepare the computer, in order
}

func (s *Settings) lists() []listfile.List {
	return []listfile.List{
		{Key: "allow", Entries: &s.Allow, Check: checkGrant},
		{Key: "env", Entries: &s.Env, Check: checkVariable},
		{Key: "setup", Entries: &s.Setup, Check: checkCommand},
	}
}

// Check returns an error for the first entry that cannot be used.
func (s Settings) Check() error {
	for _, list := range s.lists() {
		for _, entry := range *list.Entries {
			if err := list.Check(entry); err != nil {
				return fmt.Errorf("%s: %w", list.Key, err)
			}
		}
	}
	return nil
}

func checkGrant(text string) error {
	_, err := egress.ParseGrant(text)
	return err
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func checkVariable(text string) error {
	name, _, valued := strings.Cut(text, "=") // the value may be a secret, and is not repeated
	switch {
	case !variableName.MatchString(name):
		return fmt.Errorf("%.40q is not the name of a variable; give one such as DATABASE_URL", name)
	case valued:
		return fmt.Errorf("give the name %s alone: its value is taken from Dogged's environment", name)
	case strings.HasPrefix(strings.ToUpper(name), "DOGGED_"):
		return fmt.Errorf("%s is Dogged's own, and is kept from commands; use another name", name)
	}
	return nil
}

func checkCommand(text string) error {
	if strings.TrimSpace(text) == "" || strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		return fmt.Errorf("%.40q is not a command; give one such as \"npm ci\"", text)
	}
	return nil
}

// Settings returns what applies now: the repository's own settings while they are
// trusted, followed by what is remembered.
func (p Project) Settings() (Settings, error) {
	r, err := p.load()
	if err != nil {
		return Settings{}, err
	}
	var s Settings
	for _, f := range p.trusted(r) {
		if f.Name == configFile {
			if s, err = p.decode(f); err != nil {
				return Settings{}, err
			}
		}
	}
	return Settings{union(s.Allow, r.Allow), union(s.Env, r.Env), union(s.Setup, r.Setup)}, nil
}

// Remembered returns the settings without the repository's own.
func (p Project) Remembered() (Settings, error) {
	r, err := p.load()
	return r.Settings, err
}

// Remember adds to Allow and Env, and replaces Setup if any is given.
func (p Project) Remember(s Settings) error {
	if err := s.Check(); err != nil || len(s.Allow)+len(s.Env)+len(s.Setup) == 0 {
		return err
	}
	return p.update(func(r *record) error {
		r.Allow, r.Env = union(r.Allow, s.Allow), union(r.Env, s.Env)
		if len(s.Setup) > 0 {
			r.Setup = s.Setup
		}
		return nil
	})
}

// ErrNotRemembered means that there is no such entry to forget.
var ErrNotRemembered = errors.New("not remembered for this project")

// Forget removes a remembered entry from whichever list has it.
func (p Project) Forget(entry string) error {
	return p.update(func(r *record) error {
		found := false
		for _, list := range r.lists() {
			found = found || slices.Contains(*list.Entries, entry)
			*list.Entries = slices.DeleteFunc(*list.Entries, func(e string) bool { return e == entry })
		}
		if !found {
			return fmt.Errorf("%q is %w; see `dogged project`, and edit %s for the repository's own settings", entry, ErrNotRemembered, configFile)
		}
		return nil
	})
}

// union returns list, followed by what it lacks of more.
func union(list, more []string) []string {
	list = slices.Clip(list)
	for _, entry := range more {
		if !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	return list
}
