// Package goal holds the tools with which a model speaks about its goal. None of
// them can change its limits, or complete it.
package goal

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

var (
	//go:embed goal.md
	goalDescription string
	//go:embed findings.md
	findingsDescription string
	//go:embed revert.md
	revertDescription string
)

type goalArgs struct {
	Action  string `json:"action" enum:"complete,ask,block"`
	Summary string `json:"summary"`
}

// Tool is the agent's goal tool.
func Tool() tool.Tool {
	return typed.New("goal", goalDescription, tool.Read, func(_ context.Context, _ tool.Call, args goalArgs) (tool.Result, error) {
		text := strings.TrimSpace(args.Summary)
		switch {
		case text == "":
			return tool.Result{}, errors.New("summary is empty, and the person will read it")
		case args.Action == "complete":
			return tool.Result{Text: "Noted. The runtime will now verify it.", Request: session.Claim{Summary: text}}, nil
		case args.Action == "ask":
			return tool.Result{Text: "The person will be asked.", Request: session.SendCard{Card: event.Card{Kind: event.QuestionCard, Text: text}}}, nil
		default:
			return tool.Result{Text: "The person will be told.", Request: session.Block{Reason: text}}, nil
		}
	})
}

type findingsArgs struct {
	Findings []struct {
		Criterion int    `json:"criterion" doc:"its number"`
		Evidence  string `json:"evidence"`
		Verdict   string `json:"verdict" enum:"met,unmet,unverifiable"`
	} `json:"findings"`
}

// Findings is the judge's tool. It accepts only one verdict on each of the criteria.
func Findings(criteria []string) tool.Tool {
	return typed.New("findings", findingsDescription, tool.Read, func(_ context.Context, _ tool.Call, args findingsArgs) (tool.Result, error) {
		findings := make([]event.Finding, len(criteria))
		for _, f := range args.Findings {
			i := f.Criterion - 1
			if i < 0 || i >= len(criteria) || findings[i].Verdict != "" {
				return tool.Result{}, fmt.Errorf("give each criterion from 1 to %d once; %d is unknown or repeated", len(criteria), f.Criterion)
			}
			findings[i] = event.Finding{Criterion: criteria[i], Verdict: event.Verdict(f.Verdict), Evidence: f.Evidence}
		}
		for i, f := range findings {
			if f.Verdict == "" {
				return tool.Result{}, fmt.Errorf("criterion %d has no verdict; call again with all %d", i+1, len(criteria))
			}
		}
		return tool.Result{Text: "Recorded.", Request: session.Claim{Findings: findings}}, nil
	})
}

// RevertRequest asks the engine to take back the agent's changes to some paths.
type RevertRequest struct {
	Paths []string `json:"paths" doc:"files, folders or globs"`
}

// Revert is the tool that works without git. The engine writes its result.
func Revert() tool.Tool {
	return typed.New("revert", revertDescription, tool.Repeatable, func(_ context.Context, _ tool.Call, args RevertRequest) (tool.Result, error) {
		return tool.Result{Request: args}, nil
	})
}
