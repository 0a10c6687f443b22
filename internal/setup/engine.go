package setup

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model/provider"
)

// Engine returns an engine with real models, computers and time. The caller gives it its Store.
func Engine(c *config.Config) (*engine.Engine, error) {
	daily, err := DailyLimit(c)
	if err != nil {
		return nil, err
	}
	silence, err := config.Parse(c.Get("model_timeout"), 0, config.Duration)
	if err != nil {
		return nil, err
	}
	pool, err := provider.NewPool(provider.Options{Getenv: os.Getenv, CAFile: c.Get("ca_file").Text, Silence: silence})
	if err != nil {
		return nil, err
	}
	return &engine.Engine{OpenModel: pool.Open, OpenComputer: OpenComputer, Now: time.Now, DailyLimit: daily}, nil
}

// OpenComputer opens a session's computer. Commands get this process's
// environment without the session's model keys, which `env` would put in the log.
func OpenComputer(s event.SessionCreated) (computer.Computer, error) {
	keys := []string{s.Settings.Model.KeyEnv}
	if s.Settings.Fallback != nil {
		keys = append(keys, s.Settings.Fallback.KeyEnv)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(keys, name)
	})
	c, err := host.Open(host.Options{Dir: s.Dir, Session: s.ID, Env: env})
	if err != nil {
		return nil, err
	}
	return c, nil
}
