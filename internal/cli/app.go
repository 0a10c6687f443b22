package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/report"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
	"github.com/dogged/dogged/internal/store"
)

// app is what the commands share. Each opens only as much of it as it needs.
type app struct {
	parsed  bool // the command line was understood
	flags   *pflag.FlagSet
	dirFlag string
	json    bool

	dir    string // absolute, with links resolved
	config *config.Config
	engine *engine.Engine
}

// configure finds the folder and reads the settings.
func (a *app) configure() (err error) {
	if a.dir, err = resolveDir(a.dirFlag); err != nil {
		return usage(err)
	}
	given := map[string]string{}
	a.flags.Visit(func(f *pflag.Flag) { given[f.Name] = f.Value.String() })
	a.config, err = config.Load(os.Getenv, given)
	return usage(err)
}

func resolveDir(name string) (string, error) {
	dir, err := filepath.Abs(name)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot work in %s; name a folder that exists with --dir: %w", name, err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; name one with --dir", name)
	}
	return dir, nil
}

// open opens the store and the engine.
func (a *app) open(ctx context.Context) error {
	if a.config == nil {
		if err := a.configure(); err != nil {
			return err
		}
	}
	e, err := setup.Engine(a.config)
	if err != nil {
		return usage(err)
	}
	if e.Store, err = store.Open(ctx, a.config.Home); err != nil {
		return err
	}
	a.engine = e
	return nil
}

func (a *app) close() {
	if a.engine != nil {
		_ = a.engine.Store.Close() // everything is committed by now
	}
}

// session opens the engine and loads the session that args name, or else the
// latest in this folder.
func (a *app) session(ctx context.Context, args []string) (*session.State, error) {
	if err := a.open(ctx); err != nil {
		return nil, err
	}
	var id string
	var err error
	if len(args) > 0 {
		id, err = a.engine.Store.Find(ctx, args[0])
	} else {
		id, err = a.engine.Store.Latest(ctx, a.dir)
	}
	if err != nil {
		return nil, err
	}
	return a.engine.Store.Load(ctx, id)
}

// result reports on a session as it is stored now.
func (a *app) result(ctx context.Context, id string) (report.Result, error) {
	// In this order, a driver that stops in between is not taken for a crash.
	driven := a.engine.Store.Driven(id)
	state, err := a.engine.Store.Load(ctx, id)
	if err != nil {
		return report.Result{}, err
	}
	return report.Of(state, a.engine.Now(), driven), nil
}

func (a *app) jsonFlag(flags *pflag.FlagSet, what string) {
	flags.BoolVar(&a.json, "json", false, "print "+what)
}

// printJSON writes one value on one line.
func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
