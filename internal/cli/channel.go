package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dogged/dogged/internal/channel"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/webhook"
)

func (a *app) channelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "channel",
		Short: "Where alerts reach you: ntfy and webhooks",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	list := a.channelAction("list", "List the channels, and what is waiting, failed or uncertain", 0, a.listChannels)
	a.jsonFlag(list.Flags(), "the channels")
	command.AddCommand(a.addChannelCommand(), list,
		a.channelAction("test NAME", "Send a test message", 1, func(ctx context.Context, args []string) error {
			return a.testChannel(ctx, args[0])
		}),
		a.channelAction("remove NAME", "Forget a channel, with what it has not sent", 1, func(ctx context.Context, args []string) error {
			return a.courier.Remove(ctx, args[0])
		}),
		a.channelAction("flush", "Send what is due, where no server does", 0, func(ctx context.Context, _ []string) error {
			return a.courier.Flush(ctx)
		}),
	)
	return command
}

func (a *app) channelAction(use, short string, args int, act func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(args), RunE: func(command *cobra.Command, args []string) error {
		if err := a.open(command.Context()); err != nil {
			return err
		}
		return act(command.Context(), args)
	}}
}

func (a *app) addChannelCommand() *cobra.Command {
	var name string
	var ownSecret bool
	command := a.channelAction("add ntfy|webhook URL", "Add a channel, and send a test message", 0, func(ctx context.Context, args []string) (err error) {
		if len(args) < 2 {
			return usage(errors.New("give a kind and an address:\n" + channelGuide()))
		}
		s := channel.Settings{Kind: args[0], URL: strings.TrimSpace(args[1])}
		name = cmp.Or(name, s.Kind)
		if ownSecret {
			if s.Secret, err = readSecret(name); err != nil {
				return err
			}
			s.Secret = strings.TrimSpace(s.Secret)
		} else if s.Kind == channel.WebhookKind {
			s.Secret = webhook.NewSecret()
		}
		if err := a.courier.Add(ctx, name, s); err != nil {
			return usage(err)
		}
		fmt.Printf("Added the channel %s.\n", name)
		if s.Kind == channel.NtfyKind {
			fmt.Println("Subscribe to that topic in ntfy's app.")
		} else if !ownSecret {
			fmt.Printf("Give the receiver this secret, which is not shown again:\n  %s\n", s.Secret)
		}
		if a.courier.PublicURL == "" {
			fmt.Printf("Alerts will link to the page once public_url is set in %s.\n", a.config.Path())
		}
		if err := a.testChannel(ctx, name); err != nil {
			return fmt.Errorf("%w\nThe channel is kept. Try again with `dogged channel test %s`, or remove it", err, name)
		}
		return nil
	})
	command.Args = cobra.MaximumNArgs(2)
	command.Example = "  dogged channel add ntfy https://ntfy.sh/TOPIC\n  dogged channel add webhook https://example.com/dogged --name ops"
	command.Flags().StringVar(&name, "name", "", "what to `call` it (default: its kind)")
	command.Flags().BoolVar(&ownSecret, "secret-stdin", false, "read ntfy's access token, or the webhook's secret, from standard input")
	return command
}

func channelGuide() string {
	return "  For your phone, install ntfy's app and choose a topic that nobody can guess, such as this new one:\n" +
		"    dogged channel add ntfy https://ntfy.sh/dogged-" + strings.ToLower(rand.Text()) + "\n" +
		"  For a program that takes Standard Webhooks:\n" +
		"    dogged channel add webhook https://example.com/dogged"
}

func (a *app) testChannel(ctx context.Context, name string) error {
	err := a.courier.Test(ctx, name)
	if err == nil {
		fmt.Println("Sent a test message.")
	}
	return err
}

func (a *app) listChannels(ctx context.Context, _ []string) error {
	channels, err := a.courier.List(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(channels)
	case len(channels) == 0:
		fmt.Println("There is no channel yet.\n" + channelGuide())
	}
	for _, c := range channels {
		fmt.Printf("%s (%s): %d unsent\n", c.Name, strings.TrimSpace(c.Kind+" "+c.Host), len(c.Unsent))
		for _, l := range c.Unsent {
			a.printLetter(l)
		}
	}
	if !a.courier.Idle(ctx) && !a.engine.Store.Served() {
		fmt.Println("No server is running to send these at their time. Start one, or run `dogged channel flush` then.")
	}
	return nil
}

func (a *app) printLetter(l store.Letter) {
	const layout = "Jan 2 15:04"
	line := func(text string) string { return output.Prefix(strings.Join(strings.Fields(text), " "), 160) }
	state, zone := string(l.State), a.courier.Manners.Zone
	if l.State == store.Held {
		state = "held for the digest"
	}
	if !l.Due.IsZero() {
		state += ", due " + l.Due.In(zone).Format(layout)
	}
	fmt.Printf("  %s  %s  %s\n    %s\n", l.Created.In(zone).Format(layout), l.Session, state, line(l.Title+": "+l.Text))
	if l.Problem != "" {
		fmt.Printf("    try %d: %s\n", l.Tries, line(l.Problem))
	}
}
