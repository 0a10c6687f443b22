package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/cli/view"
	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/report"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
)

// impliedObjective stands in when the checks say it all.
const impliedObjective = "Make the checks pass."

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [OBJECTIVE]",
		Short: "Work on a goal until its checks pass or a limit is reached",
		Long: "Work on a goal until its checks pass or a limit is reached. Ctrl-C pauses it.\n\n" +
			"Exit status: 0 complete, 1 error, 2 bad usage, 3 blocked, 4 spent,\n5 paused or waiting for you, 130 interrupted.",
		Example: `  dogged run "fix the failing tests" --check "go test ./..." --max-usd 5` + "\n" +
			`  dogged run "raise coverage" --metric ./coverage.sh --target '>=75' --scope '*_test.go'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("put the objective, and each command, in quotes; this was left over: " + strings.Join(args[1:], " "))
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	given := addContractFlags(flags)
	limitFlags(flags)
	modelFlags(flags)
	dryRun := flags.Bool("dry-run", false, "show the goal as understood; call no model and run nothing")
	a.jsonFlag(flags, "one event a line, and then the result")

	command.RunE = func(command *cobra.Command, args []string) error {
		if err := a.configure(); err != nil {
			return err
		}
		draft, err := a.draft(given, args)
		if err != nil {
			return usage(err)
		}
		if *dryRun {
			return a.dryRun(draft)
		}
		settings, err := setup.Settings(a.config)
		if err != nil {
			return usage(err)
		}
		return a.run(command.Context(), settings, draft)
	}
	return command
}

// draft reads a new goal's contract from the command line.
func (a *app) draft(given *contractFlags, args []string) (c event.Contract, err error) {
	if err := given.apply(&c); err != nil {
		return c, err
	}
	if len(args) > 0 {
		c.Objective = strings.TrimSpace(strings.ToValidUTF8(args[0], "\uFFFD"))
	} else if len(c.Checks) > 0 {
		c.Objective = impliedObjective
	}
	if c.Objective == "" {
		return c, errors.New(`say what to do, as in: dogged run "fix the failing tests" --check "go test ./..."`)
	}
	if _, err := setup.GivenLimits(a.config, config.File); err != nil {
		return c, err
	}
	c.CheckTimeout, err = setup.CheckTimeout(a.config)
	return c, err
}

// run starts a goal and drives it.
func (a *app) run(ctx context.Context, settings event.Settings, draft event.Contract) error {
	limits, err := setup.Limits(a.config, session.Priced(settings))
	if err != nil {
		return usage(err)
	}
	if err := setup.NeedKeys(settings); err != nil {
		return usage(err)
	}
	if err := a.open(ctx); err != nil {
		return err
	}
	signals := catchSignals()
	defer signals.stop()
	id, err := a.engine.Start(ctx, a.dir, settings, session.SetGoal{Contract: draft, Limits: limits})
	if err != nil {
		return err
	}
	driver, err := a.engine.Drive(ctx, id)
	if err != nil {
		return err
	}
	return a.drive(ctx, driver, 0, signals)
}

func (a *app) dryRun(draft event.Contract) error {
	settings, err := setup.Settings(a.config)
	noModel := errors.Is(err, setup.ErrNoModel)
	if err != nil && !noModel {
		return usage(err)
	}
	limits, err := setup.Limits(a.config, noModel || session.Priced(settings))
	if err != nil {
		return usage(err)
	}
	daily, err := setup.DailyLimit(a.config)
	if err != nil {
		return usage(err)
	}
	created := event.SessionCreated{ID: "dry-run", Dir: a.dir, Settings: settings}
	c, err := setup.OpenComputer(created)
	if err != nil {
		return err
	}
	defer c.Close()
	if _, err := contract.Complete(c, &draft); err != nil {
		return err
	}
	if a.json {
		return printJSON(report.Understood(draft, limits))
	}
	created.ID = ""
	view.For(os.Stdout).Banner(created, draft, limits, view.Day{Limit: daily})
	return nil
}
