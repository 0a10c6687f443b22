package cli

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/computer/image"
	"github.com/dogged/dogged/internal/computer/vm"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/setup"
)

func (a *app) computerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "computer",
		Short: "Build the image of containers and virtual machines, and manage the machines",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.computerBuildCommand(), a.computerListCommand(), a.computerRemoveCommand())
	return command
}

func (a *app) computerBuildCommand() *cobra.Command {
	var recipe image.Recipe
	command := &cobra.Command{
		Use:   "build",
		Short: "Build the Debian image that containers and virtual machines start from",
		Long: "Build the Debian image that containers and virtual machines start from, with mmdebstrap.\n" +
			"It uses the mirror and proxy of this machine's apt. Virtual machines that exist keep their disks.",
		Example: "  dogged computer build --package golang,nodejs,npm",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.configure(); err != nil {
				return err
			}
			if err := recipe.Check(); err != nil {
				return usage(err)
			}
			// An interrupted build removes its draft.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			built, err := image.Build(ctx, setup.ImageFolder(a.config), recipe, os.Stderr)
			if err != nil {
				return err
			}
			fmt.Printf("Built the image in %s.\n", built.Dir)
			return nil
		},
	}
	flags := command.Flags()
	flags.String("image", "", "build in this `folder` (default: image in Dogged's home)")
	flags.BoolVar(&recipe.Minimal, "minimal", false, "leave out git, compilers and Python")
	flags.StringSliceVar(&recipe.Packages, "package", nil, "add these Debian `packages`")
	flags.StringVar(&recipe.Mirror, "mirror", "", "use the Debian archive at this `URL`")
	return command
}

// A machine is a virtual machine in Dogged's home.
type machine struct {
	Key       string    `json:"key"`
	Workspace string    `json:"workspace"`
	State     string    `json:"state"`
	Bytes     int64     `json:"bytes"`
	Used      time.Time `json:"used"`
	folder    string
}

func (a *app) machines() ([]machine, error) {
	if err := a.configure(); err != nil {
		return nil, err
	}
	computers, machines := filepath.Join(a.config.Home, "computers"), []machine{}
	entries, err := os.ReadDir(computers)
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	for _, entry := range entries {
		folder := filepath.Join(computers, entry.Name())
		if status, found := vm.Inspect(folder); found {
			workspace, _ := os.ReadFile(filepath.Join(folder, "workspace")) // or it goes by its key alone
			machines = append(machines, machine{
				Key: entry.Name(), Workspace: strings.TrimSuffix(string(workspace), "\n"),
				State: status.State, Bytes: status.Bytes, Used: status.Used, folder: folder,
			})
		}
	}
	return machines, nil
}

func (a *app) computerListCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "list",
		Short: "List the virtual machines",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			machines, err := a.machines()
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(machines)
			case len(machines) == 0:
				fmt.Println("There are no virtual machines. `dogged run --computer vm` makes one.")
				return nil
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "KEY\tSTATE\tON DISK\tLAST USED\tWORKSPACE")
			for _, m := range machines {
				fmt.Fprintf(table, "%s\t%s\t%d MiB\t%s\t%s\n", m.Key, m.State, m.Bytes>>20, m.Used.Format("2006-01-02 15:04"), output.Clean(m.Workspace))
			}
			return table.Flush()
		},
	}
	a.jsonFlag(command.Flags(), "a JSON array")
	return command
}

func (a *app) computerRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove [KEY]",
		Short: "Delete a virtual machine, by default this folder's; the workspace stays",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			machines, err := a.machines()
			if err != nil {
				return err
			}
			machines = slices.DeleteFunc(machines, func(m machine) bool {
				return len(args) == 0 && m.Workspace != a.dir || len(args) == 1 && m.Key != args[0]
			})
			if len(machines) != 1 {
				return usage(fmt.Errorf("%d virtual machines match; give a key from `dogged computer list`", len(machines)))
			}
			if err := vm.Remove(machines[0].folder); err != nil {
				return err
			}
			fmt.Printf("Removed the virtual machine of %s.\n", output.Clean(machines[0].Workspace))
			return nil
		},
	}
}
