package client

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/api"
)

var _ api.Service = (*Client)(nil)

// sendPatience is long enough for a server to restart.
const sendPatience = 5 * time.Second

// Create implements api.Service.
func (c *Client) Create(ctx context.Context, s api.NewSession) (api.Session, error) {
	return fetch[api.Session](ctx, c, http.MethodPost, "/v1/sessions", s)
}

// Get implements api.Service.
func (c *Client) Get(ctx context.Context, id string) (api.Session, error) {
	return fetch[api.Session](ctx, c, http.MethodGet, sessionPath(id), nil)
}

// List implements api.Service.
func (c *Client) List(ctx context.Context, q api.Query) ([]api.Session, error) {
	params := url.Values{"archived": {strconv.FormatBool(q.Archived)}, "limit": {strconv.Itoa(q.Limit)}}
	if q.Jobs {
		params.Set("jobs", "true")
	}
	if q.Dir != "" {
		params.Set("dir", q.Dir)
	}
	if q.Text != "" {
		params.Set("q", q.Text)
	}
	list, err := fetch[struct{ Sessions []api.Session }](ctx, c, http.MethodGet, "/v1/sessions?"+params.Encode(), nil)
	return list.Sessions, err
}

// Update implements api.Service.
func (c *Client) Update(ctx context.Context, id string, u api.Update) (api.Session, error) {
	return fetch[api.Session](ctx, c, http.MethodPatch, sessionPath(id), u)
}

// Delete implements api.Service.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, sessionPath(id), nil, io.Discard)
}

// Send implements api.Service. While the connection fails it tries again for a few
// seconds, which the message's id makes safe. A message with no id is given one.
func (c *Client) Send(ctx context.Context, id string, m api.Message) (api.Receipt, error) {
	if m.ID == "" {
		m.ID = rand.Text()
	}
	var pause backoff
	for deadline := time.Now().Add(sendPatience); ; {
		receipt, err := fetch[api.Receipt](ctx, c, http.MethodPost, sessionPath(id, "messages"), m)
		if !errors.Is(err, ErrConnection) || time.Now().After(deadline) || !pause.wait(ctx) {
			return receipt, err
		}
	}
}

// EditMessage implements api.Service.
func (c *Client) EditMessage(ctx context.Context, id, message, text string) error {
	return c.do(ctx, http.MethodPatch, sessionPath(id, "messages", message), map[string]string{"text": text}, io.Discard)
}

// Withdraw implements api.Service.
func (c *Client) Withdraw(ctx context.Context, id, message string) error {
	return c.do(ctx, http.MethodDelete, sessionPath(id, "messages", message), nil, io.Discard)
}

// Answer implements api.Service.
func (c *Client) Answer(ctx context.Context, id, card string, a api.Answer) error {
	return c.do(ctx, http.MethodPost, sessionPath(id, "cards", card, "answer"), a, io.Discard)
}

// Order implements api.Service.
func (c *Client) Order(ctx context.Context, id string, o api.Order) (api.Session, error) {
	return fetch[api.Session](ctx, c, http.MethodPost, sessionPath(id, "orders"), o)
}

// Diff implements api.Service.
func (c *Client) Diff(ctx context.Context, id string, round int, w io.Writer) error {
	return c.do(ctx, http.MethodGet, sessionPath(id, "diff")+"?round="+strconv.Itoa(round), nil, w)
}

// Undo implements api.Service.
func (c *Client) Undo(ctx context.Context, id string, u api.Undo) (api.Undone, error) {
	return fetch[api.Undone](ctx, c, http.MethodPost, sessionPath(id, "undo"), u)
}

// File implements api.Service.
func (c *Client) File(ctx context.Context, id, card string, w io.Writer) error {
	return c.do(ctx, http.MethodGet, sessionPath(id, "cards", card, "file"), nil, w)
}

// Export implements api.Service.
func (c *Client) Export(ctx context.Context, id, format string, w io.Writer) error {
	return c.do(ctx, http.MethodGet, sessionPath(id, "export")+"?format="+url.QueryEscape(format), nil, w)
}

// Backup implements api.Service.
func (c *Client) Backup(ctx context.Context, w io.Writer) error {
	return c.do(ctx, http.MethodGet, "/v1/backup", nil, w)
}

// Commands implements api.Service.
func (c *Client) Commands(ctx context.Context) ([]api.Command, error) {
	list, err := fetch[struct{ Commands []api.Command }](ctx, c, http.MethodGet, "/v1/commands", nil)
	return list.Commands, err
}

// sessionPath escapes dots too, so that no id can stand for a parent path.
func sessionPath(id string, below ...string) string {
	segments := append([]string{id}, below...)
	for i, s := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(s), ".", "%2E")
	}
	return "/v1/sessions/" + strings.Join(segments, "/")
}

// Typing is api.Viewer's.
func (c *Client) Typing(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodPost, sessionPath(id, "typing"), nil, io.Discard)
}

// Usage reports on the last days, today included. It is for the owner.
func (c *Client) Usage(ctx context.Context, days int) (api.Usage, error) {
	return fetch[api.Usage](ctx, c, http.MethodGet, "/v1/usage?days="+strconv.Itoa(days), nil)
}
