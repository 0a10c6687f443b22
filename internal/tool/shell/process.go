package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

const (
	// mostBackground is how many background processes may run at once.
	mostBackground = 16
	// mostRemembered bounds the memory of those that have exited. Their files stay.
	mostRemembered = 64
	// settle is long enough to see a typo or a busy port, which saves a model call.
	settle = 500 * time.Millisecond
)

func (s *Shell) runInBackground(ctx context.Context, call tool.Call, command string) (tool.Result, error) {
	j, err := s.startInBackground(ctx, call.ID, command)
	if err != nil {
		return tool.Result{}, err
	}
	if j.wait(ctx, settle) == nil {
		return j.outcome(call.Room), nil
	}
	return j.inBackground("", call.Room), nil
}

func (j *job) inBackground(why string, room int) tool.Result {
	status := why + fmt.Sprintf(`running in the background. To wait for it: tools {"name":"process","arguments":{"action":"wait","id":%q}}, or "stop" it. `+
		`For its output: tools {"name":"output","arguments":{"id":%[1]q}}`, j.id)
	return tool.Result{Text: j.report(status, room)}
}

func (s *Shell) startInBackground(ctx context.Context, id, command string) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	exited := slices.DeleteFunc(slices.Clone(s.background), (*job).running)
	if len(s.background)-len(exited) >= mostBackground {
		return nil, fmt.Errorf(`%d background processes are running, which is the limit; see them with tools {"name":"process","arguments":{"action":"list"}} and "stop" one`, mostBackground)
	}
	if len(exited) >= mostRemembered {
		s.background = slices.DeleteFunc(s.background, func(j *job) bool { return j == exited[0] })
	}
	j, err := s.start(ctx, id, command)
	if err != nil {
		return nil, err
	}
	s.remember(j)
	return j, nil
}

// remember needs the Shell's lock.
func (s *Shell) remember(j *job) {
	s.background = append(s.background, j)
	go func() {
		<-j.Done()
		j.capture.Close()
		_ = j.capture.Save() // a report mentions a failure
	}()
}

// Busy reports whether a background process is running.
func (s *Shell) Busy() bool { return slices.ContainsFunc(s.jobs(), (*job).running) }

// Ended says how a background process ended, or "" while it runs.
func (s *Shell) Ended(id string) string {
	switch j := s.find(id); {
	case j == nil:
		return fmt.Sprintf("there is no process %s; a restart of Dogged or plan mode would have ended it", id)
	case j.running():
		return ""
	default:
		return fmt.Sprintf("process %s has ended with %s; the output tool has what it printed", id, j.status())
	}
}

func (s *Shell) jobs() []*job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.background)
}

func (s *Shell) find(id string) *job {
	for _, j := range s.jobs() {
		if j.id == id {
			return j
		}
	}
	return nil
}

type processArgs struct {
	Action  string `json:"action" enum:"list,wait,stop"`
	ID      string `json:"id,omitempty" doc:"The process to wait for or stop."`
	Timeout int    `json:"timeout,omitempty" doc:"Seconds to wait, after which it is left running. Default 300, at most 3600."`
}

func (s *Shell) process(ctx context.Context, call tool.Call, args processArgs) (tool.Result, error) {
	if args.Action == "list" {
		return typed.Text("%s", s.listing()), nil
	}
	j := s.find(args.ID)
	if j == nil {
		return tool.Result{}, fmt.Errorf("there is no background process %q; if Dogged was restarted it has ended, so start it again.\n%s", args.ID, s.listing())
	}
	if args.Action == "stop" {
		j.End()
		return tool.Result{Text: j.report("stopped, "+j.status(), call.Room)}, nil
	}

	limit := seconds(args.Timeout)
	switch err := j.wait(ctx, limit); {
	case err == nil:
		return j.outcome(call.Room), nil
	case errors.Is(err, errTimedOut):
		return tool.Result{Text: j.report(fmt.Sprintf("still running after a wait of %.0f s", limit.Seconds()), call.Room)}, nil
	default:
		return tool.Result{Text: j.report(fmt.Sprintf("the wait was cut short: %v", err), call.Room), Failed: true}, nil
	}
}

func (s *Shell) listing() string {
	const commandWidth = 60
	var lines []string
	for _, j := range s.jobs() {
		command := output.Around(strings.Join(strings.Fields(j.command), " "), 0, commandWidth)
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s", j.id, j.status(), command))
	}
	if lines == nil {
		return "There are no background processes."
	}
	return strings.Join(lines, "\n")
}
