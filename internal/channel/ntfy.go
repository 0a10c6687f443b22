package channel

import (
	"context"
	"net/http"
	"path"
	"strings"

	"github.com/dogged/dogged/internal/plainjson"
)

// ntfyRoom keeps under ntfy's 4096 bytes of message, and its 8192 of JSON even if every character is escaped.
const ntfyRoom = 3500

// Ntfy publishes to a topic. It does so in JSON, and puts people's words in the message
// alone, which is the one field that the server does not interpret.
type Ntfy struct {
	Client *http.Client
	URL    string // of the topic
	Token  string // if the topic needs one
}

type ntfyBody struct {
	Topic    string `json:"topic"`
	Title    string `json:"title"`
	Message  string `json:"message"`
	Priority int    `json:"priority,omitempty"`
	Click    string `json:"click,omitempty"`
}

// Idempotent implements Sender. A repeat would ring the phone again.
func (Ntfy) Idempotent() bool { return false }

// Send implements Sender.
func (n Ntfy) Send(ctx context.Context, m Message) error {
	const silent = 2
	root, topic := path.Split(strings.TrimSuffix(n.URL, "/"))
	b := ntfyBody{Topic: topic, Title: "Dogged", Message: m.Text(ntfyRoom)}
	if m.Digest {
		b.Title, b.Priority = "Dogged's digest", silent
	} else {
		b.Click = m.Alerts[0].Link
	}
	body, err := plainjson.Line(b)
	if err != nil {
		return &NotSentError{Err: err, Final: true}
	}
	header := http.Header{}
	if n.Token != "" {
		header.Set("Authorization", "Bearer "+n.Token)
	}
	return postJSON(ctx, n.Client, root, header, body)
}
