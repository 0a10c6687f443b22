package channel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/webhook"
)

// The kinds of channel that can be added.
const (
	WebhookKind = "webhook"
	NtfyKind    = "ntfy"
)

const (
	maxNameBytes = 64
	maxURLBytes  = 2000
)

// Settings are all of a channel but its name. They are kept in the vault, since an address is often a password too.
type Settings struct {
	Kind   string `json:"kind"`
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"` // signs a webhook, or is ntfy's token
}

// Check refuses settings that could not work. It quotes neither the address nor the secret.
func (s Settings) Check() error {
	address, err := url.Parse(s.URL)
	switch {
	case s.Kind != WebhookKind && s.Kind != NtfyKind:
		return fmt.Errorf("%q is not a kind of channel; give ntfy or webhook", s.Kind)
	case err != nil || !isWeb(address) || len(s.URL) > maxURLBytes:
		return fmt.Errorf("give an address that starts with https:// or http://, of at most %d bytes", maxURLBytes)
	case s.Kind == WebhookKind:
		return webhook.CheckSecret(webhook.Standard, s.Secret)
	case !isName(path.Base(address.Path)) || strings.ContainsAny(s.URL, "?#"):
		return errors.New("give the address of a topic, such as https://ntfy.sh/TOPIC; a topic is up to 64 letters, digits, - and _")
	case strings.ContainsFunc(s.Secret, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("that is not a token; give one line such as tk_…")
	default:
		return nil
	}
}

func isWeb(u *url.URL) bool { return (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" }

func isName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return text != "" && len(text) <= maxNameBytes && strings.Trim(text, allowed) == ""
}

// ParsePublicURL reads the address at which the owner reaches the page.
func ParsePublicURL(text string) (string, error) {
	if address, err := url.Parse(text); text != "" && (err != nil || !isWeb(address) || address.User != nil || strings.ContainsAny(text, "?# ") || len(text) > 120) {
		return "", errors.New("give the page's address, such as https://dogged.example.com, in at most 120 bytes")
	}
	return strings.TrimRight(text, "/"), nil
}

func login(name string) string { return "channel " + name }

func (c *Courier) settings(name string) (s Settings, err error) {
	record, err := c.Vault.Login(login(name))
	if err != nil {
		return s, err
	}
	if record == nil {
		return s, fmt.Errorf("no channel is named %q; see `dogged channel list`", name)
	}
	return s, json.Unmarshal(record, &s)
}

func (c *Courier) sender(name string) (Sender, error) {
	if name == store.CommandChannel && c.Command != "" {
		return c.Command, nil
	}
	s, err := c.settings(name)
	return c.senderOf(s), err
}

func (c *Courier) senderOf(s Settings) Sender {
	if s.Kind == NtfyKind {
		return Ntfy{Client: c.Client, URL: s.URL, Token: s.Secret}
	}
	return Webhook{Client: c.Client, URL: s.URL, Secret: s.Secret, Now: c.Now}
}

// Add keeps a new channel. It sends nothing.
func (c *Courier) Add(ctx context.Context, name string, s Settings) error {
	if !isName(name) || name == store.CommandChannel {
		return fmt.Errorf("a channel's name is up to %d letters, digits, - and _, and not %s", maxNameBytes, store.CommandChannel)
	}
	if err := s.Check(); err != nil {
		return err
	}
	if names, err := c.Store.Channels(ctx); err != nil {
		return err
	} else if slices.Contains(names, name) {
		return fmt.Errorf("there is a channel named %s already; choose another --name, or remove that one", name)
	}
	record, err := json.Marshal(s)
	if err != nil {
		return err
	}
	hidden := []string{s.Secret}
	if address, _ := url.Parse(s.URL); len(address.RequestURI()) > 1 || address.User != nil { // a bare host is no secret
		hidden = append(hidden, s.URL)
	}
	if err := c.Vault.SetLogin(login(name), record, hidden...); err != nil {
		return err
	}
	return c.Store.AddChannel(ctx, name)
}

// Remove forgets a channel, its secrets and its letters.
func (c *Courier) Remove(ctx context.Context, name string) error {
	if name == store.CommandChannel {
		return errors.New("notify_command is a setting; take it out of config.toml")
	}
	if names, err := c.Store.Channels(ctx); err != nil {
		return err
	} else if !slices.Contains(names, name) {
		return fmt.Errorf("no channel is named %q; see `dogged channel list`", name)
	}
	if err := c.Store.RemoveChannel(ctx, name); err != nil {
		return err
	}
	return c.Vault.SetLogin(login(name), nil)
}

// Test sends a message at once, whatever the hour, and tries only once.
func (c *Courier) Test(ctx context.Context, name string) error {
	sender, err := c.sender(name)
	if err != nil {
		return err
	}
	alert := Alert{Kind: session.Says, Title: "Dogged", Text: "This is a test of the channel " + name + ".", Link: c.link(""), Time: c.Now().UTC()}
	if err := try(ctx, sender, Message{ID: newMessageID(), Alerts: []Alert{alert}}); err != nil {
		return fmt.Errorf("the test message failed: %s", cut(c.plain(err.Error()), 300))
	}
	return nil
}

// Info is all that may be shown of a channel.
type Info struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Host string `json:"host,omitempty"`
	// Unsent are its letters that are not known to have arrived.
	Unsent []store.Letter `json:"unsent"`
}

// List describes the channels.
func (c *Courier) List(ctx context.Context) ([]Info, error) {
	names, err := c.Store.Channels(ctx)
	if err != nil {
		return nil, err
	}
	list := []Info{}
	for _, name := range append(names, store.CommandChannel) {
		info, err := c.describe(ctx, name)
		if err != nil {
			return nil, err
		}
		if name != store.CommandChannel || c.Command != "" || len(info.Unsent) > 0 {
			list = append(list, info)
		}
	}
	return list, nil
}

func (c *Courier) describe(ctx context.Context, name string) (Info, error) {
	info := Info{Name: name, Kind: "command", Unsent: []store.Letter{}}
	if name != store.CommandChannel {
		s, err := c.settings(name)
		if err != nil {
			return info, err
		}
		if address, err := url.Parse(s.URL); err == nil {
			info.Kind, info.Host = s.Kind, address.Host
		}
	}
	letters, err := c.Store.Letters(ctx, name)
	for _, l := range letters {
		if l.State != store.Sent {
			l.Title, l.Text = c.plain(l.Title), c.plain(l.Text)
			info.Unsent = append(info.Unsent, l)
		}
	}
	return info, err
}
