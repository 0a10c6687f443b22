package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/demo"
	"github.com/dogged/dogged/internal/setup"
)

func (a *app) demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Fix a copy of a small broken Go project",
		Long: "Fix a copy of a small broken Go project, in a temporary folder.\n" +
			"It uses your model if one is set, and otherwise a scripted stand-in.",
		Args: cobra.NoArgs,
	}
	scripted := command.Flags().Bool("scripted", false, "use the stand-in even if a model is set")
	limitFlags(command.Flags())
	modelFlags(command.Flags())
	a.jsonFlag(command.Flags(), "one event a line, and then the result")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if a.dirFlag, err = demo.Unpack(); err != nil {
			return err
		}
		if err := a.configure(); err != nil {
			return err
		}
		settings, err := setup.Settings(a.config)
		noModel := errors.Is(err, setup.ErrNoModel)
		if err != nil && !noModel {
			return usage(err)
		}
		if noModel || *scripted {
			standIn, err := demo.StandIn()
			if err != nil {
				return err
			}
			defer standIn.Close()
			settings.Model, settings.Fallback = demo.Endpoint(standIn), nil
			fmt.Fprint(os.Stderr, "This demo uses a SCRIPTED STAND-IN, not a real model: its replies are fixed and cost nothing.\n"+
				"The tools, checks, snapshots and log are real. `dogged doctor` says how to set a model.\n\n")
		}
		return a.run(command.Context(), settings, demo.Goal())
	}
	return command
}
