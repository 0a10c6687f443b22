package admin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/users"
	"github.com/dogged/dogged/internal/vault"
)

// ListUsers gives the owner first.
func (a *Admin) ListUsers() ([]api.User, error) {
	people, err := a.Users.List()
	var list []api.User
	for _, p := range people {
		list = append(list, api.User{Name: p.Name, Role: roleOf(p)})
	}
	return list, err
}

// AddUser makes a member, whose token is shown this once.
func (a *Admin) AddUser(u api.NewUser) (api.User, error) {
	token, err := a.Users.Add(u.Name)
	return api.User{Name: u.Name, Role: api.Member, Token: token}, refusal(err)
}

// RemoveUser revokes a member's token and sign-ins.
func (a *Admin) RemoveUser(name string) error {
	err := a.Users.Remove(name)
	if errors.Is(err, users.ErrNotFound) {
		return notFound(err)
	}
	return refusal(err)
}

// Secrets lists them without their values.
func (a *Admin) Secrets() ([]api.Secret, error) {
	infos, err := a.Engine.Vault.List()
	var list []api.Secret
	for _, s := range infos {
		list = append(list, api.Secret{Name: s.Name, Hosts: orEmpty(s.Hosts), Agents: orEmpty(s.Agents)})
	}
	return list, err
}

// SetSecret sets a secret's limits, and its value if one is given.
func (a *Admin) SetSecret(name string, s api.SecretChange) error {
	limits := vault.Limits{Hosts: s.Hosts, Agents: s.Agents}
	if s.Value == "" {
		return vaultRefusal(a.Engine.Vault.Limit(name, limits))
	}
	return vaultRefusal(a.Engine.Vault.SetLimited(name, s.Value, limits))
}

// RemoveSecret deletes a secret.
func (a *Admin) RemoveSecret(name string) error { return vaultRefusal(a.Engine.Vault.Remove(name)) }

func vaultRefusal(err error) error {
	if errors.Is(err, vault.ErrNotFound) {
		return notFound(err)
	}
	return refusal(err)
}

// Rules gives the standing rules for review.
func (a *Admin) Rules() (api.Rules, error) {
	r, err := guard.LoadRules(a.Config.Home)
	return api.Rules{Allow: orEmpty(r.Allow), Deny: orEmpty(r.Deny), Outward: orEmpty(r.Outward), Notes: orEmpty(r.Notes)}, refusal(err)
}

// ChangeRules removes rules and then adds others, all or none. A repeat changes nothing.
func (a *Admin) ChangeRules(change api.RulesChange) (api.Rules, error) {
	err := guard.UpdateRules(a.Config.Home, func(r *guard.Rules) error {
		lists := map[api.RuleKind]*[]string{api.AllowRule: &r.Allow, api.DenyRule: &r.Deny, api.OutwardRule: &r.Outward, api.NoteRule: &r.Notes}
		for _, rule := range slices.Concat(change.Remove, change.Add) {
			if lists[rule.Kind] == nil {
				return fmt.Errorf("%q is not a kind of rule; use allow, deny, outward or notes", rule.Kind)
			}
		}
		for _, rule := range change.Remove {
			list := lists[rule.Kind]
			*list = slices.DeleteFunc(*list, func(text string) bool { return text == rule.Text })
		}
		for _, rule := range change.Add {
			if list, text := lists[rule.Kind], strings.TrimSpace(rule.Text); !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		}
		return nil
	})
	if err != nil {
		return api.Rules{}, refusal(err)
	}
	return a.Rules()
}

func orEmpty(list []string) []string { return append([]string{}, list...) }
