package worker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// syncEvery is how soon a token that one session has refreshed reaches the others.
const syncEvery = 15 * time.Second

// Access is what a worker may do. An isolated computer holds it to that, and on
// the host only a known program's own flags do.
type Access int

// The kinds of access.
const (
	Writes Access = iota
	Reads
	Answers // one question, with no tools
)

// Job is one call to a worker. Every function must be set.
type Job struct {
	Endpoint model.Endpoint
	Session  string
	Role     event.Role
	Computer computer.Computer
	Isolated bool
	Access   Access

	System   string
	Tools    []model.ToolSpec
	Messages []*model.Message
	Thread   event.Thread
	// Claims means that a command's success is a claim that the goal is complete.
	Claims bool
	// Budget is for a program that can be given one. Zero sets none.
	Budget model.Money
	// Secrets names the variables that a known program is not to have.
	Secrets []string

	Now  func() time.Time
	Mask func(string) string
	// Record is given what the worker does, and Show a command's output as it comes.
	// Both are called on the goroutine of Call.
	Record func([]event.Worked)
	Show   func(string)
}

func (j Job) impartial() bool { return j.Role == event.Judge || j.Access == Answers }

// Outcome is how a call ended. It has a Failure, or else a Message if the worker said anything.
type Outcome struct {
	Message *model.Message
	Failure *model.Error
	Spend   event.Spend
	Thread  event.Thread
}

// Worker makes the calls of one conversation. It is not safe for concurrent use.
type Worker struct {
	Machine Machine
	run     *run // that waits for a tool's result, between calls
}

// End ends a worker that waits for a tool's result. The next call starts it again, and tells it the result.
func (w *Worker) End() {
	if w.run != nil {
		w.run.end()
		w.run = nil
	}
}

// Waits reports whether a call with these messages would hand a result to the waiting worker.
func (w *Worker) Waits(j Job) bool {
	news := j.news()
	return w.run != nil && len(news) == 1 && len(news[0].Parts) == 1 && news[0].Parts[0].Result != nil && news[0].Parts[0].Result.CallID == w.run.callID()
}

// Call lets the worker work until it exits, or calls one of Dogged's tools.
func (w *Worker) Call(ctx context.Context, j Job) Outcome {
	if w.Waits(j) {
		w.run.waiting.answer <- *j.news()[0].Parts[0].Result
	} else {
		w.End() // it has more to hear than a result can tell it
		var err error
		if w.run, err = w.Machine.start(ctx, j); err != nil {
			return Outcome{Thread: j.Thread, Failure: cmp.Or(stopped(ctx), &model.Error{Fault: model.Rejected, Message: "the worker cannot start: " + err.Error()})}
		}
	}
	o := w.run.await(ctx, j)
	if o.Thread.Phase != event.Calling {
		w.End()
	}
	if o.Failure != nil && j.Thread.ID != "" && forgot(o.Failure.Message) {
		j.Thread.ID, j.Thread.Counted = "", event.Spend{}
		return w.Call(ctx, j)
	}
	return o
}

func stopped(ctx context.Context) *model.Error {
	if ctx.Err() == nil {
		return nil
	}
	return &model.Error{Fault: model.Stopped, Message: context.Cause(ctx).Error()}
}

func (r *run) await(ctx context.Context, j Job) Outcome {
	limit, silent := cmp.Or(r.machine.Silence, DefaultSilence), make(chan struct{})
	silence := awake.Start(limit, func() { close(silent) })
	defer silence.Stop()
	for s, sync := &r.stream, time.Tick(syncEvery); !s.stuck; {
		r.record(&j)
		select {
		case l := <-r.lines:
			if silence.Reset(); len(l.text) > 0 {
				r.hear(j, l)
			}
		case <-sync:
			r.syncLogins()
		case asked := <-r.lobby.requests:
			r.waiting = &asked
			return r.outcome(j, event.Calling, s.takeWords(), &model.Call{Name: asked.name, Args: s.mask(asked.args)}, nil)
		case <-r.process.Done():
			return r.exited(j)
		case <-silent: // this ends a round, so that a worker which always hangs is seen to stall
			r.abandon(j)
			return r.outcome(j, event.Working, fmt.Sprintf("[the worker printed nothing for %v, and was ended; worker_timeout sets that]", limit), nil, nil)
		case <-ctx.Done():
			r.abandon(j)
			return r.outcome(j, event.Working, "", nil, stopped(ctx))
		}
	}
	r.abandon(j)
	return r.outcome(j, event.Working, "", nil, r.programEnded(j, 1))
}

// record passes on the worker's steps, and the name of its conversation as soon as that is known.
func (r *run) record(j *Job) {
	s := &r.stream
	if s.thread != j.Thread.ID {
		j.Thread.ID = s.thread
		s.steps = slices.Insert(s.steps, 0, event.Worked{Thread: &event.Thread{Model: j.Thread.Model, ID: s.thread, Phase: event.Working, Counted: j.Thread.Counted}})
	}
	if len(s.steps) > 0 {
		j.Record(s.steps)
		s.steps = nil
	}
}

// drain ends the run, and hears a last line that has no end.
func (r *run) drain(j Job) {
	r.end()
	for _, l := range []line{r.out.take(), r.err.take()} {
		if len(l.text) > 0 {
			r.hear(j, l)
		}
	}
}

func (r *run) abandon(j Job) {
	r.drain(j)
	r.stream.flushWords()
}

func (r *run) exited(j Job) Outcome {
	r.drain(j)
	status := r.process.ExitCode()
	if r.program == nil {
		words, call, failure := r.commandEnded(j, status)
		return r.outcome(j, event.Finished, words, call, failure)
	}
	if failure := r.programEnded(j, status); failure != nil {
		r.stream.flushWords()
		return r.outcome(j, event.Working, "", nil, failure)
	}
	return r.outcome(j, event.Finished, r.stream.takeWords(), nil, nil)
}

func (r *run) outcome(j Job, phase event.Phase, words string, call *model.Call, failure *model.Error) Outcome {
	j.Thread.ID = r.stream.thread
	r.record(&j)
	o := Outcome{Failure: failure, Thread: j.Thread}
	o.Thread.Phase = phase
	if o.Spend, o.Thread.Counted = r.stream.meter.take(); o.Thread.Counted.USD == 0 {
		o.Spend.USD = j.Endpoint.Price.Cost(o.Spend.Usage)
	}
	if failure != nil {
		return o
	}
	// Even an empty reply is kept, since it marks what the worker has heard.
	o.Message = &model.Message{Role: model.Assistant, Model: j.Endpoint.ID()}
	if words != "" || call == nil {
		o.Message.Parts = []model.Part{{Kind: model.TextPart, Text: cmp.Or(words, "[the worker said nothing]")}}
	}
	if call != nil {
		r.calls++
		call.ID = r.callID()
		o.Message.Parts = append(o.Message.Parts, model.Part{Kind: model.CallPart, Call: call})
	}
	return o
}

func (r *run) callID() string { return fmt.Sprintf("call_%s_%d", r.stream.run, r.calls) }
