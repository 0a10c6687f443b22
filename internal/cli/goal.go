package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/cli/view"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
)

func (a *app) goalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "goal",
		Short: "Pause, resume, edit or clear a goal, from any terminal",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		a.orderCommand("pause", "Stop the work at the step where it is", session.Pause{}),
		a.orderCommand("resume", "Mark the goal active; `dogged resume` also drives it", session.Resume{}),
		a.editCommand(),
		a.orderCommand("clear", "Abandon the goal; its files and its log stay", session.Clear{}),
	)
	return command
}

func (a *app) orderCommand(name, short string, order session.Command) *cobra.Command {
	return &cobra.Command{
		Use:   name + " [SESSION]",
		Short: short,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			state, err := a.session(ctx, args)
			if err != nil {
				return err
			}
			if err := a.engine.Submit(ctx, state.ID, order); err != nil {
				return err
			}
			if _, resumes := order.(session.Resume); !resumes {
				a.settle(ctx, state.ID)
			}
			return a.printState(ctx, state.ID)
		},
	}
}

// settle tidies up after a driver that died, so that what the person edits from
// now on is not taken for the agent's work. The order stands even if it fails.
func (a *app) settle(ctx context.Context, id string) {
	if a.engine.Store.Driven(id) {
		return
	}
	driver, err := a.engine.Drive(ctx, id)
	if err == nil {
		err = errors.Join(driver.Settle(ctx), driver.Close())
	}
	if err != nil && !errors.Is(err, store.ErrDriven) {
		fmt.Fprintln(os.Stderr, "dogged: warning:", err)
	}
}

func (a *app) printState(ctx context.Context, id string) error {
	result, err := a.result(ctx, id)
	if err == nil {
		view.For(os.Stdout).State(result)
	}
	return err
}
