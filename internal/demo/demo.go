// Package demo is a small broken project, the goal of mending it, and a scripted
// stand-in for people who have no model yet.
package demo

import (
	"embed"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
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
	return modeltest.Listen(modeltest.Sequence(
		modeltest.Say("Two tests fail. I will read the code.").And(modeltest.Call("read", map[string]string{"path": "bill.go"})),
		modeltest.Say("Tip rounds down instead of to the nearest cent.").And(edit("cents * percent / 100", "(cents*percent + 50) / 100")),
		claim("Fixed the rounding in Tip."),
		modeltest.Say("I claimed too early: Split still loses the odd cents.").And(
			edit("\t\tshares[i] = cents / people\n", "\t\tshares[i] = cents / people\n\t\tif i < cents%people {\n\t\t\tshares[i]++\n\t\t}\n")),
		modeltest.Shell("go test ./..."),
		claim("Tip now rounds to the nearest cent, and Split hands out the odd cents."),
	))
}

// Flags select the stand-in, under a name that says what it is.
func Flags(standIn *modeltest.Server) map[string]string {
	return map[string]string{"model": "compatible/scripted-stand-in", "base-url": standIn.URL(model.Chat), "price": "0,0"}
}
