package cli

import (
	"bufio"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/cli/view"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [SESSION]",
		Short: "Show the agent's changes as a patch",
		Long:  "Show the agent's changes as a patch. What checks and people wrote is left out.",
		Args:  cobra.MaximumNArgs(1),
	}
	round := command.Flags().Int("round", 0, "show only round `N`")
	command.RunE = func(command *cobra.Command, args []string) error {
		state, err := a.session(command.Context(), args)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(view.For(os.Stdout).Patch())
		return errors.Join(a.engine.Diff(command.Context(), state.ID, *round, out), out.Flush())
	}
	return command
}

func (a *app) undoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "undo [SESSION]",
		Short: "Take back the agent's changes; run it again to get them back",
		Long: "Take back the agent's changes, and pause the goal. Files that only others changed are left alone.\n" +
			"The workspace is snapshotted first, so a second undo takes back the first.",
		Args: cobra.MaximumNArgs(1),
	}
	round := command.Flags().Int("to-round", 0, "keep the work of rounds 1 to `N`")
	command.RunE = func(command *cobra.Command, args []string) error {
		state, err := a.session(command.Context(), args)
		if err != nil {
			return err
		}
		undone, err := a.engine.Undo(command.Context(), state.ID, *round, !command.Flags().Changed("to-round"))
		if err == nil {
			view.For(os.Stdout).Undone(undone.Paths, undone.Redo)
		}
		return err
	}
	return command
}
