package setup

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
)

// Choices are the values that the safeguards can have, by their settings' keys.
var Choices = map[string][]string{
	"computer": {event.Sandbox, event.Host, event.Container, event.VM},
	"review":   {event.ReviewByModel, event.ReviewAll, event.ReviewByPerson, event.ReviewOff},
}

// safeguards reads the settings that say how far the agent is trusted.
func safeguards(c *config.Config, s *event.Settings) error {
	var errs [3]error
	s.Computer, errs[0] = ComputerKind(c)
	s.Review, errs[1] = config.Parse(c.Get("review"), event.ReviewByModel, config.OneOf(Choices["review"]...))
	s.Unattended, errs[2] = config.Parse(c.Get("unattended"), false, trueOrFalse)
	return errors.Join(errs[:]...)
}

func trueOrFalse(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		err = fmt.Errorf("%q is neither true nor false", text)
	}
	return on, err
}

// reviewer returns the model that reviews commands, or nil for the session's own.
func reviewer(c *config.Config, s event.Settings) (*model.Endpoint, error) {
	if s.Review != event.ReviewByModel && s.Review != event.ReviewAll {
		return nil, nil
	}
	return cheaper(c, s, "review_model")
}

// cheaper returns the model that a setting names, or else the provider's cheap one. It is nil for the session's own.
func cheaper(c *config.Config, s event.Settings, key string) (*model.Endpoint, error) {
	find := func(id string) (*model.Endpoint, error) {
		if id == s.Model.ID() {
			return nil, nil
		}
		choice := choiceInFile(c, id)
		if choice.BaseURL == "" && strings.HasPrefix(id, s.Model.Provider+"/") {
			choice.BaseURL = s.Model.BaseURL // the key may be good only there
		}
		endpoint, err := resolve(choice)
		return &endpoint, err
	}
	if named := c.Get(key); named.Text != "" {
		return config.Parse(named, nil, find)
	}
	id, known := catalog.ReviewModel(s.Model.Provider)
	if !known {
		return nil, nil
	}
	cheap, err := find(id)
	// A default must not leave a limit in USD with nothing to count by, nor cost more than it saves.
	if own := s.Model.Price; err == nil && cheap != nil && own != nil && (cheap.Price == nil || cheap.Price.Input >= own.Input) {
		return nil, nil
	}
	return cheap, err
}
