package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dogged/dogged/internal/vault"
)

func (a *app) secretCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "secret",
		Short: "Keep values that commands can use and the model does not see",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(&cobra.Command{
		Use:     "set NAME",
		Short:   "Store the value on standard input; commands see it as $NAME",
		Example: "  dogged secret set API_TOKEN\n  dogged secret set DEPLOY_KEY <key.pem",
		Args:    cobra.ExactArgs(1),
		RunE:    a.withVault(setSecret),
	}, &cobra.Command{
		Use:   "list",
		Short: "List the names of the secrets",
		Args:  cobra.NoArgs,
		RunE:  a.withVault(listSecrets),
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a secret",
		Args:  cobra.ExactArgs(1),
		RunE:  a.withVault(func(v *vault.Vault, args []string) error { return v.Remove(args[0]) }),
	})
	return command
}

func (a *app) withVault(run func(v *vault.Vault, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := a.configure(); err != nil {
			return err
		}
		return run(vault.Open(a.config.Home), args)
	}
}

func setSecret(v *vault.Vault, args []string) error {
	name := args[0]
	if err := vault.CheckName(name); err != nil {
		return usage(err)
	}
	value, err := readSecret(name)
	if err != nil {
		return err
	}
	if err := v.Set(name, value); err != nil {
		return err
	}
	fmt.Printf("Saved. Commands see it as $%s.\n", name)
	return nil
}

// readSecret reads standard input, without its last line break.
func readSecret(name string) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return promptUnseen("Value of " + name + " (not shown): ")
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 2*vault.MaxLength)) // enough for Set to refuse
	return strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), err
}

// promptUnseen reads a line with the terminal in raw mode, where Ctrl-C is a key
// and so cannot leave the echo turned off.
func promptUnseen(prompt string) (string, error) {
	fd := int(os.Stdin.Fd())
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, cooked) }() // fails only if the terminal is gone
	value, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword(prompt)
	if errors.Is(err, io.EOF) {
		return "", exitInterrupted
	}
	return value, err
}

func listSecrets(v *vault.Vault, _ []string) error {
	names, err := v.Names()
	for _, name := range names {
		fmt.Println(name)
	}
	return err
}
