package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
)

const (
	// blockingStatus is the exit status by which a hook blocks.
	blockingStatus = 2
	// maxPrinted is how much of each stream is read, and room how much of an answer is kept.
	maxPrinted = 1 << 20
	room       = 4000
)

var errTimedOut = errors.New("timed out")

// Run runs a hook once, and leaves none of its processes behind. All its words pass through mask.
func (h Hook) Run(ctx context.Context, c computer.Computer, input []byte, mask func(string) string) event.HookRun {
	timed, stop := awake.WithTimeout(ctx, h.Timeout, errTimedOut)
	defer stop()
	var stdout, stderr head
	p, err := computer.Run(timed, c, computer.Command{
		Script: h.Command, Env: []string{"DOGGED_PROJECT_DIR=" + c.Dir(), "CLAUDE_PROJECT_DIR=" + c.Dir()},
		Output: &stdout, Dialogue: &computer.Dialogue{Input: bytes.NewReader(input), Errors: &stderr},
	})
	if p != nil {
		p.End()
	}
	var run event.HookRun
	switch {
	case errors.Is(err, errTimedOut):
		run.Failure = fmt.Sprintf("it was stopped after %v; raise its timeout", h.Timeout)
	case err != nil:
		run.Failure, run.Cut = err.Error(), ctx.Err() != nil
	default:
		run = answer(h.On, p.ExitCode(), strings.TrimSpace(string(stdout)), strings.TrimSpace(string(stderr)))
	}
	if run.Hook = h.Hook; run.Blocks && run.Said == "" {
		run.Said = "no reason was given"
	}
	for _, text := range []*string{&run.Hook.Command, &run.Said, &run.Shown, &run.Failure} {
		*text = output.Clip(mask(output.Clean(mask(*text))), room) // cleaning can join the parts of a secret, or break it up
	}
	return run
}

func answer(on event.Occasion, status int, stdout, stderr string) event.HookRun {
	switch {
	case status == blockingStatus:
		return event.HookRun{Blocks: true, Said: stderr}
	case status != 0:
		return event.HookRun{Failure: strings.TrimSuffix(fmt.Sprintf("exit status %d: %s", status, cmp.Or(stderr, stdout)), ": ")}
	case !strings.HasPrefix(stdout, "{"):
		return event.HookRun{Shown: stdout}
	}
	var out Output
	if err := json.Unmarshal([]byte(stdout), &out); err != nil {
		return event.HookRun{Failure: "its JSON cannot be read: " + err.Error()}
	}
	return out.run(on)
}

// run takes no notice of an approval: only a person or the review can give one.
func (o Output) run(on event.Occasion) event.HookRun {
	run, halts := event.HookRun{Shown: o.Message}, o.Continue != nil && !*o.Continue
	var reason string
	switch permission := o.Specific.Permission; {
	case halts:
		run.Blocks, reason = on != event.OnStop, o.StopReason
	case o.Decision == Block:
		run.Blocks, reason = true, o.Reason
	case on == event.BeforeTool && (permission == "deny" || permission == "ask"):
		run.Blocks, reason = true, o.Specific.Reason
	case on == event.BeforeTool && o.Specific.NewInput != nil:
		changed, _ := json.Marshal(o.Specific.NewInput) // it has just been decoded
		run.Blocks, reason = true, "it wants the call made with these arguments: "+string(changed)
	}
	run.Said = strings.TrimSpace(reason + "\n" + o.Specific.Context)
	return run
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxPrinted-len(*h))]...)
	return len(p), nil
}
