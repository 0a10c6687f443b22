package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/dogged/dogged/internal/cli/view"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/runner"
	"github.com/dogged/dogged/internal/session"
)

// drive works on a session in the foreground, shows its events after the given
// Seq, and ends with its result. It closes the driver.
func (a *app) drive(ctx context.Context, driver *engine.Driver, after int64, signals signals) error {
	id := driver.State().ID
	a.banner(ctx, driver.State())

	work, shutDown := context.WithCancel(ctx)
	defer shutDown()
	var interrupted atomic.Bool
	go func() {
		select {
		case <-work.Done():
		case received := <-signals:
			signals.stop()
			interrupted.Store(true)
			// Ctrl-C pauses. A closed terminal or a kill leaves the goal active.
			if received != os.Interrupt || a.engine.Submit(ctx, id, session.Pause{}) != nil {
				shutDown()
			}
		}
	}()

	err := errors.Join(a.workAndAsk(work, driver, after), driver.Close())
	if err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	status := a.finish(ctx, id)
	if interrupted.Load() && errors.Is(status, exitPaused) {
		return exitInterrupted
	}
	return status
}

func (a *app) banner(ctx context.Context, s *session.State) {
	out := os.Stdout
	if a.json {
		out = os.Stderr
	}
	spent, _ := a.engine.Store.SpentOn(ctx, a.engine.Now()) // only for a warning
	view.For(out).Banner(s.SessionCreated, s.Goal.Contract, s.Goal.Limits, view.Day{Limit: a.engine.DailyLimit, Spent: spent})
}

// workAndAsk runs the session, and puts its questions to a person at the terminal.
func (a *app) workAndAsk(ctx context.Context, driver *engine.Driver, after int64) error {
	for {
		watching := a.watch(ctx, driver.State().ID, after)
		err := runner.Run(ctx, a.engine, driver)
		if err = errors.Join(err, watching.stop()); err != nil {
			return err
		}
		s := driver.State()
		after = watching.shown
		if s.Goal.State != event.Active || a.json || !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
			return nil
		}
		if answered, err := a.ask(ctx, s); !answered {
			return err
		}
	}
}

// ask waits for an answer at the terminal, or for a command from another one.
// It returns false if the terminal's input ends.
func (a *app) ask(ctx context.Context, s *session.State) (bool, error) {
	view.For(os.Stdout).Prompt("Your answer (Ctrl-D to leave it for later): ")
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		select {
		case <-waiting.Done():
		case line, open := <-typedLines():
			if !open {
				stop(errNoAnswer)
			} else if err := a.engine.Submit(ctx, s.ID, session.Say{Text: line}); err != nil {
				stop(err)
			}
		}
	}()
	err := a.engine.Store.Await(waiting, s.ID, s.Seq)
	if errors.Is(err, errNoAnswer) {
		return false, nil
	}
	return err == nil, err
}

var errNoAnswer = errors.New("no answer was given")

// typedLines yields the lines of standard input that are not blank. There is one
// reader for the whole process, because a read cannot be called off.
var typedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			if line := strings.TrimSpace(input.Text()); line != "" {
				lines <- line
			}
		}
	}()
	return lines
})

// finish prints a session's result, and returns the exit status that goes with it.
func (a *app) finish(ctx context.Context, id string) error {
	result, err := a.printResult(ctx, id)
	switch {
	case err != nil:
		return err
	case result.State == event.Complete:
		return nil
	case result.Refused:
		return exitUsage
	case result.State == event.Blocked:
		return exitBlocked
	case result.State == event.Spent:
		return exitSpent
	default:
		return exitPaused
	}
}
