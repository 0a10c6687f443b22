package contract

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/check"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
)

// analysed is how much of a check's output is searched for a value and for signs of progress.
const analysed = 1 << 20

var errTimedOut = errors.New("timed out")

// RunOptions bound one run of a check.
type RunOptions struct {
	Timeout time.Duration
	Room    int    // bytes of output for the event
	SaveAs  string // where the output goes if it is longer
	// KeepProcesses lets what it starts in the background, such as a database, go on.
	KeepProcesses bool
}

// Run runs a check once, and as a rule leaves none of its processes behind. If ctx
// ends, the run is marked Stopped.
func Run(ctx context.Context, c computer.Computer, spec event.Check, opts RunOptions) event.CheckEnded {
	capture := output.NewCapture(opts.SaveAs)
	defer capture.Close()
	timed, stop := awake.WithTimeout(ctx, opts.Timeout, errTimedOut)
	defer stop()
	p, err := computer.Run(timed, c, computer.Command{Script: spec.Command, Output: capture})

	ended := event.CheckEnded{Check: spec, Stopped: err != nil && ctx.Err() != nil, ExitCode: -1}
	if p != nil {
		if !opts.KeepProcesses {
			p.End()
		}
		ended.ExitCode = p.ExitCode()
	}
	ended.Output = capture.Excerpt(opts.Room)
	if capture.Saved() {
		ended.Saved = filepath.Base(opts.SaveAs)
	}
	whole := capture.Excerpt(analysed)
	switch {
	case errors.Is(err, errTimedOut):
		ended.Problem = fmt.Sprintf("it was stopped after %v (--check-timeout)", opts.Timeout)
	case err != nil:
		ended.Problem = err.Error()
	case ended.ExitCode == 0 && spec.Op != "":
		measure(&ended, whole)
	default:
		ended.Passed = ended.ExitCode == 0
	}
	ended.Fingerprint = fmt.Sprintf("%s/%d", check.Fingerprint(whole), ended.ExitCode)
	if ended.Reading != nil {
		// A latency looks like a timing, which a fingerprint ignores.
		ended.Fingerprint += fmt.Sprintf("/%v", ended.Reading.Value)
	}
	return ended
}

func measure(ended *event.CheckEnded, printed string) {
	reading, err := check.ReadMetric(printed, ended.Check.Regex)
	if err != nil {
		ended.Problem, ended.Unreadable = err.Error(), true
		return
	}
	ended.Reading = &event.Reading{Value: reading.Value, Line: output.Clip(reading.Line, 300)}
	ended.Passed = session.Meets(ended.Check, reading.Value)
}
