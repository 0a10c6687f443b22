package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/cli/view"
	"github.com/dogged/dogged/internal/report"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [SESSION]",
		Short: "Show where a goal stands, with its evidence",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			state, err := a.session(command.Context(), args)
			if err == nil {
				_, err = a.printResult(command.Context(), state.ID)
			}
			return err
		},
	}
	a.jsonFlag(command.Flags(), "the result as JSON")
	return command
}

func (a *app) printResult(ctx context.Context, id string) (report.Result, error) {
	result, err := a.result(ctx, id)
	if err != nil {
		return result, err
	}
	if a.json {
		return result, printJSON(result)
	}
	view.For(os.Stdout).Report(result)
	return result, nil
}

func (a *app) sessionsCommand() *cobra.Command {
	command := &cobra.Command{Use: "sessions", Short: "List this folder's sessions, newest first", Args: cobra.NoArgs}
	all := command.Flags().BoolP("all", "a", false, "list those of every folder")
	limit := command.Flags().UintP("limit", "n", 50, "list at most this `many`")
	a.jsonFlag(command.Flags(), "an array of results")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		if err := a.open(ctx); err != nil {
			return err
		}
		dir := a.dir
		if *all {
			dir = ""
		}
		list, err := a.engine.Store.List(ctx, dir, int(*limit))
		if err != nil {
			return err
		}
		results := make([]report.Result, len(list))
		for i, s := range list {
			// One damaged session must not hide the others.
			if results[i], err = a.result(ctx, s.ID); err != nil {
				results[i] = report.Result{Type: "result", Session: s.ID, State: "unreadable", Reason: err.Error(), Objective: s.Objective, Dir: s.Dir}
			}
			results[i].Updated = s.Updated
		}
		if a.json {
			return printJSON(results)
		}
		view.For(os.Stdout).Sessions(results, *all)
		return nil
	}
	return command
}

func (a *app) logCommand() *cobra.Command {
	command := &cobra.Command{Use: "log [SESSION]", Short: "Show what happened in a session", Args: cobra.MaximumNArgs(1)}
	follow := command.Flags().BoolP("follow", "f", false, "keep showing events while a process drives the session")
	full := command.Flags().Bool("full", false, "show messages and outputs whole")
	a.jsonFlag(command.Flags(), "one event a line")
	command.RunE = func(command *cobra.Command, args []string) error {
		state, err := a.session(command.Context(), args)
		if err != nil {
			return err
		}
		w := a.newWatcher(state.ID, 0)
		if w.feed != nil {
			w.feed.Full, w.feed.Times = *full, true
		}
		return w.follow(command.Context(), func() bool { return *follow && a.engine.Store.Driven(state.ID) })
	}
	return command
}
