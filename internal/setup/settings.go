// Package setup turns a person's configuration into what the engine needs: a
// session's settings, a goal's limits, and the engine itself.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
)

// ErrNoModel means that no setting names a model and no provider's key is set.
var ErrNoModel = errors.New("no model is set")

// Settings resolves the settings of a new session. It contacts nothing.
func Settings(c *config.Config) (s event.Settings, err error) {
	if s.Computer, err = available(c.Get("computer"), "host", "sandbox", "container", "vm"); err != nil {
		return s, err
	}
	if s.Review, err = available(c.Get("review"), "off", "model", "all", "person"); err != nil {
		return s, err
	}
	if s.Model, err = mainModel(c); err != nil {
		return s, err
	}
	s.Fallback, err = config.Parse(c.Get("fallback_model"), nil, func(id string) (*model.Endpoint, error) {
		if id == s.Model.ID() {
			return nil, nil
		}
		endpoint, err := catalog.Resolve(choiceInFile(c, id))
		return &endpoint, err
	})
	return s, err
}

// available accepts the one choice that this release has. The others are refused
// rather than ignored: they are asked for in order to be safer.
func available(s config.Setting, only string, others ...string) (string, error) {
	choice, err := config.Parse(s, only, config.OneOf(append([]string{only}, others...)...))
	if err == nil && choice != only {
		err = fmt.Errorf("%s: this release has only %q, not %q", s.Origin, only, choice)
	}
	return choice, err
}

func mainModel(c *config.Config) (model.Endpoint, error) {
	named := c.Get("model")
	if named.Layer == config.Unset {
		var found bool
		if named.Text, found = catalog.Detect(os.Getenv); !found {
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
	return catalog.Resolve(choice)
}

func choiceInFile(c *config.Config, id string) catalog.Choice {
	m := c.Models[id]
	choice := catalog.Choice{Model: id, BaseURL: m.BaseURL, Window: m.ContextWindow, MaxOutput: m.MaxOutput}
	if p := m.Price; p != nil {
		choice.Price = &model.Price{Input: *p.Input, Output: *p.Output, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite}
	}
	return choice
}

// NeedKeys refuses settings whose models lack a key.
func NeedKeys(s event.Settings) error {
	_, err := catalog.Key(s.Model, os.Getenv)
	if err == nil && s.Fallback != nil {
		_, err = catalog.Key(*s.Fallback, os.Getenv)
	}
	return err
}
