package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
	"github.com/dogged/dogged/internal/store"
)

func (a *app) resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "resume [SESSION]",
		Short: "Continue a goal at the step where it was",
		Long: "Continue a goal at the step where it was, with the session's own model and settings.\n" +
			"Limits are totals: what has been spent carries over. The exit status is as for run.",
		Example: "  dogged resume --max-usd 10\n  dogged resume --message \"Use PostgreSQL.\"",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	limitFlags(flags)
	message := flags.StringP("message", "m", "", "`text` for the agent, such as the answer to its question")
	a.jsonFlag(flags, "one event a line, and then the result")

	command.RunE = func(command *cobra.Command, args []string) error {
		if err := a.configure(); err != nil {
			return err
		}
		limits, err := setup.GivenLimits(a.config, config.Flag)
		if err != nil {
			return usage(err)
		}
		state, err := a.session(command.Context(), args)
		if err != nil {
			return err
		}
		commands := []session.Command{session.SetLimits{Limits: limits}}
		if flags.Changed("message") {
			commands = append(commands, session.Say{Text: *message})
		}
		// A question stays open until it is answered.
		if state.Wait == nil || state.Wait.For != event.ForPerson || flags.Changed("message") {
			commands = append(commands, session.Resume{})
		}
		return a.resume(command.Context(), state, commands)
	}
	return command
}

func (a *app) resume(ctx context.Context, state *session.State, commands []session.Command) error {
	if state.Parent != "" {
		return usage(fmt.Errorf("%s is a part of session %s; resume that one", state.ID, state.Parent))
	}
	if state.Goal != nil && state.Goal.State == event.Complete {
		return a.finish(ctx, state.ID)
	}
	if _, err := resolveDir(state.Dir); err != nil {
		return fmt.Errorf("the session's folder, %s, is gone; put it back, or drop the goal with `dogged goal clear %s`", state.Dir, state.ID)
	}
	if err := setup.NeedKeys(state.Settings); err != nil {
		return usage(err)
	}
	signals := catchSignals()
	defer signals.stop()
	driver, err := a.engine.Drive(ctx, state.ID)
	if errors.Is(err, store.ErrDriven) {
		return fmt.Errorf("%w; follow it with `dogged log --follow`, or change its limits with `dogged goal edit`", err)
	} else if err != nil {
		return err
	}
	after := driver.State().Seq
	if err := a.engine.Submit(ctx, state.ID, commands...); err != nil {
		return errors.Join(err, driver.Close())
	}
	if err := driver.CatchUp(ctx); err != nil {
		return errors.Join(err, driver.Close())
	}
	return a.drive(ctx, driver, after, signals)
}
