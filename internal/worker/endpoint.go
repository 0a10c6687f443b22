// Package worker runs another agent's program in the place of a model: Claude Code,
// Codex, opencode, Gemini CLI, or any command.
//
// A worker is a coroutine. Call starts the program in the session's computer, and returns
// when it exits or calls one of Dogged's tools. That call is an ordinary reply, which the
// engine reviews, logs and runs, and the next Call hands the result to the waiting program.
package worker

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dogged/dogged/internal/model"
)

// Provider is how a worker is named where a model is expected, as in worker/claude.
const Provider = "worker"

// RoleVariable is set for every worker, and so for the hooks that it runs.
const RoleVariable = "DOGGED_ROLE"

const (
	// The known programs compact their own conversations, so the window bounds only the
	// history that Dogged keeps of them. A command is sent all of that each time.
	programWindow = 400_000
	commandWindow = 32_000
	maxOutput     = 4096

	maxCommandBytes = 64 << 10
)

// Endpoint reads what follows --worker: a known program's name, that with :MODEL, or a shell command.
func Endpoint(text string) (model.Endpoint, error) {
	text = strings.TrimSpace(text)
	e := model.Endpoint{
		Provider: Provider, Name: text, Wire: model.Worker, Window: programWindow, MaxOutput: maxOutput,
		Cache: model.Caching{Minimum: math.MaxInt32}, // its cache is its own business, so the rules see none
	}
	name, chosen, hasModel := strings.Cut(text, ":")
	p := programNamed(name)
	switch {
	case text == "":
		return e, fmt.Errorf("name %s, or give a command", strings.Join(Names(), ", "))
	case len(text) > maxCommandBytes || strings.ContainsRune(text, 0):
		return e, errors.New("a worker's command is text of at most 64 kB; put it in a script")
	case p == nil:
		e.Name, e.Command, e.Window, e.Price = "command", text, commandWindow, &model.Price{}
	case hasModel && (chosen == "" || chosen[0] == '-' || strings.ContainsAny(chosen, " \t\r\n")):
		return e, fmt.Errorf("write %s, or %[1]s:MODEL with the model's name alone", name)
	case p.reportsCost:
		e.Price = &model.Price{} // it can be held to money, although no call has a worst case
	}
	return e, nil
}

// Known is Endpoint for a place where a command must not be taken.
func Known(text string) (model.Endpoint, error) {
	e, err := Endpoint(text)
	if e.Command != "" || strings.TrimSpace(text) == "" {
		return e, fmt.Errorf("%q is not a known worker; those are %s", text, strings.Join(Names(), ", "))
	}
	return e, err
}

// Caveats are what a person must know before they leave a worker alone. A model has none.
func Caveats(e model.Endpoint) []string {
	limits := "a worker is held to limits of money and tokens only between rounds"
	switch p, _ := programOf(e); {
	case !e.IsWorker():
		return nil
	case p == nil:
		limits = "what the worker spends is not known, so limits of money and tokens do not hold it; those of rounds and time do"
	case p.takesBudget:
		limits += ", but this one is given the money that is left, and passes that by one request at most"
	}
	return []string{limits, "command review, your rules and your hooks do not see the worker's own commands"}
}

// programOf returns nil for a command.
func programOf(e model.Endpoint) (_ *program, modelName string) {
	name, modelName, _ := strings.Cut(e.Name, ":")
	return programNamed(name), modelName
}
