package project

import (
	"fmt"
	"path/filepath"

	"github.com/dogged/dogged/internal/hook"
)

const hooksFile = ".dogged/hooks.json"

// Hooks returns those that apply in the workspace: the owner's, and then the repository's if they are trusted.
func (p Project) Hooks() ([]hook.Hook, error) {
	hooks, err := hook.Owners(p.home)
	if err != nil {
		return nil, err
	}
	r, err := p.load()
	if err != nil || r.Trusted[hooksFile] == "" {
		return hooks, err
	}
	if files := p.read([]string{hooksFile}); len(files) == 1 && r.trusts(files[0]) {
		theirs, err := p.hooks(files[0])
		return append(hooks, theirs...), err
	}
	return hooks, nil
}

func (p Project) hooks(f File) (hooks []hook.Hook, err error) {
	if err = f.err; err == nil {
		hooks, err = hook.Parse(f.Text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(p.dir, f.Name), err)
	}
	for i := range hooks {
		hooks[i].Repository = true
	}
	return hooks, nil
}
