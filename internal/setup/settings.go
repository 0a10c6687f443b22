// Package setup turns a person's configuration into what the engine needs: a
// session's settings, a goal's limits, and the engine itself.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/session"
)

// What is missing from the environment.
var (
	// ErrNoModel means that no setting names a model and no provider's key is set.
	ErrNoModel  = errors.New("no model is set")
	ErrNoKey    = errors.New("a key is missing")
	ErrNoWorker = errors.New("a worker is missing")
)

// SessionFlags are the settings in which one session may differ from its server.
var SessionFlags = []string{"model", "worker", "base-url", "price", "context-window", "fallback-model", "computer", "review", "review-model", "unattended"}

// Overridden returns a server's configuration as one session's flags change it.
// The address and price of the server's own model are not taken for another's.
func Overridden(c *config.Config, flags map[string]string) (*config.Config, error) {
	for flag := range flags {
		if !slices.Contains(SessionFlags, flag) {
			return nil, fmt.Errorf("%q is not a session's setting; those are %s", flag, strings.Join(SessionFlags, ", "))
		}
	}
	model, hasModel := flags["model"]
	_, hasWorker := flags["worker"]
	switch {
	case hasModel && model != c.Get("model").Text:
		return c.With(flags, "worker", "base_url", "price", "context_window"), nil
	case hasModel:
		return c.With(flags, "worker"), nil
	case hasWorker:
		return c.With(flags, "model", "base_url", "price", "context_window"), nil
	default:
		return c.With(flags), nil
	}
}

// Folder returns a workspace's path: absolute, with links resolved.
func Folder(name string) (string, error) {
	dir, err := filepath.Abs(name)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot work in %s; name a folder that exists: %w", name, err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", name)
	}
	return dir, nil
}

// Settings resolves the settings of a new session. It contacts nothing. With
// ErrNoModel the other settings are still given, as for a model with a price.
func Settings(c *config.Config) (s event.Settings, err error) {
	if err := safeguards(c, &s); err != nil {
		return s, err
	}
	if s.CheckTimeout, err = config.Parse(c.Get("check_timeout"), defaultCheckTimeout, config.Duration); err != nil {
		return s, err
	}
	if s.KeepHistory, err = config.Parse(c.Get("keep_history"), false, trueOrFalse); err != nil {
		return s, err
	}
	noModel := models(c, &s)
	if noModel != nil && !errors.Is(noModel, ErrNoModel) {
		return s, noModel
	}
	s.Limits, err = defaultLimits(c, s, noModel != nil || session.Priced(s))
	return s, cmp.Or(err, noModel)
}

func models(c *config.Config, s *event.Settings) (err error) {
	if wantsWorker(c) {
		err = workerAndJudge(c, s)
	} else {
		s.Model, err = mainModel(c)
	}
	if err != nil {
		return err
	}
	if s.Workers, err = config.Parse(c.Get("offered_workers"), nil, offeredWorkers); err != nil {
		return err
	}
	own, err := reviewer(c, *s)
	if s.Reviewer = cmp.Or(own, s.Reviewer); err != nil {
		return err
	}
	if s.Cheap, err = cheaper(c, *s, "cheap_model"); err != nil {
		return err
	}
	s.Fallback, err = config.Parse(c.Get("fallback_model"), nil, func(id string) (*model.Endpoint, error) {
		if id == s.Model.ID() {
			return nil, nil
		}
		endpoint, err := resolve(choiceInFile(c, id))
		return &endpoint, err
	})
	return err
}

func mainModel(c *config.Config) (model.Endpoint, error) {
	named := c.Get("model")
	if named.Layer == config.Unset {
		var found bool
		if named.Text, found = catalog.Detect(c.Getenv); !found {
			return model.Endpoint{}, fmt.Errorf("%w.\n\n%s", ErrNoModel, catalog.SetupHelp())
		}
	}
	// What the file says beside its own model must not send another's key elsewhere.
	get := func(key string) config.Setting {
		if s := c.Get(key); s.Layer != config.File || c.InFile("model").Text == named.Text {
			return s
		}
		return config.Setting{}
	}
	choice := choiceInFile(c, named.Text)
	choice.BaseURL = cmp.Or(get("base_url").Text, choice.BaseURL)
	var badPrice, badWindow error
	choice.Price, badPrice = config.Parse(get("price"), choice.Price, catalog.ParsePrice)
	choice.Window, badWindow = config.Parse(get("context_window"), choice.Window, config.Count)
	if err := errors.Join(badPrice, badWindow); err != nil {
		return model.Endpoint{}, err
	}
	return resolve(choice)
}

func choiceInFile(c *config.Config, id string) catalog.Choice {
	m := c.Models[id]
	choice := catalog.Choice{Model: id, BaseURL: m.BaseURL, Window: m.ContextWindow, MaxOutput: m.MaxOutput}
	if p := m.Price; p != nil {
		choice.Price = &model.Price{Input: *p.Input, Output: *p.Output, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite}
	}
	return choice
}

// NeedKeys refuses settings whose models lack a key, or whose workers are not installed.
func NeedKeys(c *config.Config, s event.Settings) error {
	for _, m := range []*model.Endpoint{&s.Model, s.Fallback, s.Reviewer, s.Cheap, s.Judge} {
		if m == nil {
			continue
		}
		if err := need(c, *m); m.IsWorker() && err != nil {
			return fmt.Errorf("%w: %w", ErrNoWorker, err)
		} else if err != nil {
			return fmt.Errorf("%w: %w", ErrNoKey, err)
		}
	}
	return nil
}
