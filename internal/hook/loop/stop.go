package loop

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/awake"
	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/hook"
)

const (
	// Timeout is how long the agent should wait for its hook. The checks get a little less, in all.
	Timeout    = time.Hour
	checksTime = Timeout - time.Minute
	// room is for the output of all checks. Agents cut a hook's words at about 10,000 characters.
	room = 6000
)

var errOutOfTime = errors.New("the checks together took longer than the hook may")

// Stop is an agent's wish to stop.
type Stop struct {
	hook.Input
	// Project is the folder that the agent began in, which it may since have left.
	Project string
	// Goal, if set, is that of the hook's own command. It is armed the first time that it is seen.
	Goal *Goal
	// Admit completes Goal as it is armed.
	Admit func(dir string, g *Goal) error
	// Computer opens the one that runs the checks.
	Computer func(dir, id string) (computer.Computer, error)
}

// Answer ends a round of the conversation's loop, if it has one. It blocks only once
// the round is counted on the disk, so no fault can keep an agent going for ever.
func (ls Loops) Answer(ctx context.Context, s Stop) (hook.Output, error) {
	if s.On != "" && s.On != event.OnStop || s.Agent != "" || s.Mode == "plan" {
		return hook.Output{}, nil
	}
	path, l, err := ls.bind(s)
	if l == nil || err != nil {
		return hook.Output{}, err
	}
	// A hook that is installed twice is run twice for one stop. The second waits, and finds its work done.
	unlock, err := atomicfile.Lock(path + ".lock")
	if err != nil {
		return hook.Output{}, err
	}
	defer unlock()
	if now, err := read(path); err != nil || !l.same(now) {
		return hook.Output{}, err
	}
	runs, err := l.check(ctx, s, path)
	if err != nil {
		return hook.Output{}, err
	}
	var answer hook.Output
	if _, err := ls.update(path, func(now *Loop) *Loop {
		if !l.same(now) { // it was cancelled or replaced meanwhile
			return nil
		}
		answer = now.endRound(runs, lastWords(s.Input))
		return now
	}); err != nil {
		return hook.Output{}, err
	}
	return answer, nil
}

func (l *Loop) same(now *Loop) bool {
	return now != nil && now.ID == l.ID && now.Ended == l.Ended && now.State == event.Active
}

func (l *Loop) mayHold(conversation string) bool {
	return l != nil && l.State == event.Active && (l.Conversation == "" || l.Conversation == conversation)
}

// bind finds the loop that holds a conversation, which may be one that held none until now.
func (ls Loops) bind(s Stop) (path string, _ *Loop, _ error) {
	path, fresh, err := ls.find(s)
	if path == "" || err != nil {
		return "", nil, err
	}
	l, err := ls.update(path, func(l *Loop) *Loop {
		if l == nil {
			l = fresh
		}
		if !l.mayHold(s.Session) {
			return nil
		}
		l.Conversation = s.Session
		return l
	})
	return path, l, err
}

// find takes no lock. It returns a fresh loop if the hook's own goal has none yet.
func (ls Loops) find(s Stop) (path string, fresh *Loop, _ error) {
	dirs := append(upFrom(s.Dir), s.Project)
	for _, dir := range dirs {
		if l, err := read(ls.path(dir, started)); err != nil || l.mayHold(s.Session) {
			return ls.path(dir, started), nil, err
		}
	}
	if s.Goal == nil {
		return "", nil, nil
	}
	written, err := json.Marshal(s.Goal)
	if err != nil {
		return "", nil, err
	}
	name := hash(written)
	for _, dir := range dirs {
		if l, err := read(ls.path(dir, name)); err != nil || l != nil {
			return ls.path(dir, name), nil, err
		}
	}
	goal := *s.Goal
	if err := s.Admit(s.Project, &goal); err != nil {
		return "", nil, err
	}
	return ls.path(s.Project, name), newLoop(s.Project, goal), nil
}

func (l *Loop) check(ctx context.Context, s Stop, path string) (runs []event.CheckEnded, _ error) {
	c, err := s.Computer(l.Dir, l.ID)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := c.EndLeftovers(ctx); err != nil { // of a hook that was killed
		return nil, err
	}
	timed, stop := awake.WithTimeout(ctx, checksTime, errOutOfTime)
	defer stop()
	for _, spec := range l.Contract.Checks {
		saveAs := filepath.Join(filepath.Dir(path), hash([]byte(spec.Command))+".txt")
		run := contract.Run(timed, c, spec, contract.RunOptions{Timeout: l.Contract.CheckTimeout, Room: room / len(l.Contract.Checks), SaveAs: saveAs})
		if run.Saved != "" {
			run.Saved = saveAs
		}
		runs = append(runs, run)
	}
	return runs, context.Cause(ctx)
}
