package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/setup"
)

func (a *app) editCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "edit [SESSION]",
		Short: "Change the goal or its limits, also while it runs",
		Long: "Change the goal or its limits, also while it runs. With no flag, the goal opens in $EDITOR.\n" +
			"A flag replaces that part of the goal: give every --check that should remain.",
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	flags.SortFlags = false
	objective := flags.String("objective", "", "the new objective, as `text`")
	given := addContractFlags(flags)
	limitFlags(flags)

	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		state, err := a.session(ctx, args)
		if err != nil {
			return err
		}
		if _, err := state.Decide(session.SetLimits{}); err != nil {
			return err // before the person spends time in an editor
		}
		limits, err := setup.GivenLimits(a.config, config.Flag)
		if err != nil {
			return usage(err)
		}
		edited := state.Goal.Contract
		if flags.Changed("objective") {
			edited.Objective = strings.TrimSpace(*objective)
		}
		if flags.Changed("check-timeout") {
			edited.CheckTimeout, err = setup.CheckTimeout(a.config)
		}
		if err := cmp.Or(err, given.apply(&edited)); err != nil {
			return usage(err)
		}
		if flags.NFlag() == 0 || flags.NFlag() == 1 && flags.Changed("dir") {
			return a.editInEditor(ctx, state)
		}
		return a.edit(ctx, state, edited, limits)
	}
	return command
}

func (a *app) edit(ctx context.Context, state *session.State, edited event.Contract, limits event.Limits) error {
	commands := []session.Command{session.SetLimits{Limits: limits}}
	if !reflect.DeepEqual(edited, state.Goal.Contract) {
		if err := a.engine.Admit(ctx, state, &edited); err != nil {
			return err
		}
		commands = append(commands, session.EditGoal{Contract: edited})
	}
	if err := a.engine.Submit(ctx, state.ID, commands...); err != nil {
		return err
	}
	return a.printState(ctx, state.ID)
}

// goalText is a contract as a person edits it.
type goalText struct {
	Objective   string     `toml:"objective"`
	Checks      []string   `toml:"checks"`
	Criteria    []string   `toml:"criteria"`
	Constraints []string   `toml:"constraints"`
	Scope       []string   `toml:"scope"`
	Protect     []string   `toml:"protect"`
	Metric      metricText `toml:"metric"`
}

// editInEditor keeps the file if it cannot be used, so that no typing is lost.
func (a *app) editInEditor(ctx context.Context, state *session.State) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !term.IsTerminal(int(os.Stdin.Fd())) {
		return usage(errors.New("there is no terminal for an editor; say what to change with flags such as --objective or --check"))
	}
	path, err := writeGoalText(state.Goal.Contract)
	if err != nil {
		return err
	}
	// The variable may hold arguments, as in "code --wait".
	run := exec.CommandContext(ctx, "sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
	run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stdout, os.Stderr
	edited := state.Goal.Contract
	if err = run.Run(); err == nil {
		err = usage(readGoalText(path, &edited))
	}
	if err == nil {
		err = a.edit(ctx, state, edited, event.Limits{})
	}
	if err != nil {
		return fmt.Errorf("the goal is unchanged, and your edit is kept in %s: %w", path, err)
	}
	return os.Remove(path)
}

func writeGoalText(c event.Contract) (path string, err error) {
	shown := func(list []string) []string { return append([]string{}, list...) } // nil would be left out
	commands, metric := splitChecks(c.Checks)
	file, err := os.CreateTemp("", "dogged-goal-*.toml")
	if err != nil {
		return "", err
	}
	text := goalText{c.Objective, shown(commands), shown(c.Criteria), shown(c.Constraints), shown(c.Scope), shown(c.Protect), metric}
	return file.Name(), errors.Join(toml.NewEncoder(file).Encode(text), file.Close())
}

func readGoalText(path string, c *event.Contract) error {
	data, err := config.ReadText(path)
	if err != nil {
		return err
	}
	var text goalText
	meta, err := toml.Decode(data, &text)
	if err != nil {
		return err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("%s is not a part of a goal", unknown[0])
	}
	stored := func(list []string) []string { return append([]string(nil), list...) } // as the log gives it back
	c.Objective = strings.TrimSpace(text.Objective)
	c.Criteria, c.Constraints, c.Scope, c.Protect = stored(text.Criteria), stored(text.Constraints), stored(text.Scope), stored(text.Protect)
	c.Checks, err = joinChecks(text.Checks, text.Metric)
	return err
}
