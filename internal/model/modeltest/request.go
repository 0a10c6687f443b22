package modeltest

import (
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// Request is what the model was asked, in the same form for every wire.
// A script must not change it.
type Request struct {
	Wire   model.Wire
	Model  string
	System string
	Tools  []string
	// Messages alternate between the roles: neighbours of one role are merged.
	Messages []*model.Message
	// MaxOutput is zero if the request set no allowance.
	MaxOutput int
	Bytes     int // of the body
	Tokens    int // of the prompt
	// Restart is true if the request is not the server's first and extends no
	// earlier one. A retry extends the request that it repeats, so a script that
	// is to be a pure function of the request must not read this.
	Restart bool
	// WarmUp is true if it asks only that the prompt be cached. The script does not see such a request.
	WarmUp bool
	// Lifetime is what it asks of the cache at its last marker, or zero.
	Lifetime time.Duration
	// Usage is what was billed. It is still zero while the script runs.
	Usage model.Usage

	number int // in order of arrival, from 1
	blocks []block
	tuning string // settings whose change empties the cache of messages

	diagnosable bool   // a later request may be compared with it
	comparedTo  string // the id of a reply
}

// Replies counts the assistant's messages so far.
func (r *Request) Replies() int {
	n := 0
	for _, m := range r.Messages {
		if m.Role == model.Assistant {
			n++
		}
	}
	return n
}

// Last joins the user's text and the tool results since the assistant's last message.
func (r *Request) Last() string {
	if len(r.Messages) == 0 {
		return ""
	}
	last := r.Messages[len(r.Messages)-1]
	if last.Role != model.User {
		return ""
	}
	return strings.Join(texts(last), "\n")
}

// Text joins the system prompt and everything in the messages.
func (r *Request) Text() string {
	all := []string{r.System}
	for _, m := range r.Messages {
		all = append(all, texts(m)...)
	}
	return strings.Join(all, "\n")
}

// HasTool reports whether the model was offered the tool.
func (r *Request) HasTool(name string) bool { return slices.Contains(r.Tools, name) }

func texts(m *model.Message) []string {
	var all []string
	for _, p := range m.Parts {
		if text := partText(p); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// partText is what a model reads of a part.
func partText(p model.Part) string {
	switch p.Kind {
	case model.CallPart:
		return p.Call.Name + p.Call.Args
	case model.ResultPart:
		return p.Result.Text
	default:
		return p.Text
	}
}
