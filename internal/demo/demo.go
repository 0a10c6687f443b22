// Package demo is a small broken project, the goal of mending it, and a scripted
// stand-in for people who have no model yet.
package demo

import (
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/computer/sandbox"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/prompt"
)

// The files end in .txt so that Go does not take them for a part of Dogged.
//
//go:embed sample
var sample embed.FS

// Unpack copies the project to a new temporary folder, which is left for the person to look at.
func Unpack() (dir string, err error) {
	if dir, err = os.MkdirTemp("", "dogged-demo-"); err != nil {
		return "", err
	}
	entries, err := sample.ReadDir("sample")
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		data, err := sample.ReadFile("sample/" + entry.Name())
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(filepath.Join(dir, strings.TrimSuffix(entry.Name(), ".txt")), data, 0o644); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}

// Goal is the contract for the project.
func Goal() event.Contract {
	return event.Contract{
		Objective:    "Fix the failing tests.",
		Checks:       []event.Check{{Command: "go test ./..."}},
		Protect:      []string{"*_test.go"},
		CheckTimeout: 10 * time.Minute,
	}
}

// StandIn serves the scripted model on loopback. It claims success too early on
// purpose, to show that only the checks complete a goal.
func StandIn() (*modeltest.Server, error) {
	edit := func(old, replacement string) modeltest.Reply {
		return modeltest.Call("edit", map[string]string{"path": "bill.go", "old": old, "new": replacement})
	}
	claim := func(summary string) modeltest.Reply {
		return modeltest.Call("goal", map[string]string{"action": "complete", "summary": summary})
	}
	work := []modeltest.Reply{
		modeltest.Say("Two tests fail. I will read the code.").And(modeltest.Call("read", map[string]string{"path": "bill.go"})),
		modeltest.Say("Tip rounds down instead of to the nearest cent.").And(edit("cents * percent / 100", "(cents*percent + 50) / 100")),
		claim("Fixed the rounding in Tip."),
		modeltest.Say("I claimed too early: Split still loses the odd cents.").And(
			edit("\t\tshares[i] = cents / people\n", "\t\tshares[i] = cents / people\n\t\tif i < cents%people {\n\t\t\tshares[i]++\n\t\t}\n")),
		modeltest.Shell("go test ./..."),
		claim("Tip now rounds to the nearest cent, and Split hands out the odd cents."),
	}
	reviews := func(r *modeltest.Request) bool { return r.System == prompt.ReviewSystem }
	return modeltest.Listen(func(r *modeltest.Request) modeltest.Reply {
		if reviews(r) {
			return modeltest.Say(`{"verdict":"allow","reason":"It runs the project's tests."}`)
		}
		if r.Replies() < len(work) {
			return work[r.Replies()]
		}
		return modeltest.Say("I am a scripted stand-in, and my script has ended. Choose a model in the settings, and start a new session.")
	}, modeltest.AllowRestart(reviews))
}

// Flags select the stand-in, under a name that says what it is. Its commands are
// fixed and harmless, so on a machine with no sandbox they run without one.
func Flags(standIn *modeltest.Server) map[string]string {
	const name = "compatible/scripted-stand-in"
	flags := map[string]string{"model": name, "review-model": name, "base-url": standIn.URL(model.Chat), "price": "0,0"}
	if _, err := sandbox.Probe(context.Background()); errors.Is(err, sandbox.ErrUnavailable) {
		flags["computer"] = event.Host
	}
	return flags
}
