package catalog

import (
	"maps"
	"slices"
	"strings"
)

// Provider is a preset, as a person chooses among them.
type Provider struct {
	Name, BaseURL, KeyEnv string
	KeyOptional           bool
	// Models are the names in the table, the default one first.
	Models []string
}

// Providers lists the presets.
func Providers() []Provider {
	var all []Provider
	for _, p := range presets {
		provider := Provider{Name: p.name, BaseURL: p.baseURL, KeyEnv: p.keyEnv, KeyOptional: p.keyOptional, Models: []string{}}
		if p.defaultModel != "" {
			provider.Models = append(provider.Models, p.defaultModel)
		}
		for _, id := range slices.Sorted(maps.Keys(table())) {
			if name, ok := strings.CutPrefix(id, p.name+"/"); ok && name != p.defaultModel {
				provider.Models = append(provider.Models, name)
			}
		}
		all = append(all, provider)
	}
	return all
}
