package wire

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/plainjson"
)

// Turn is one message, or all the results that answer one, made safe to send: no
// text is blank, every call's Args is a JSON object, every id is acceptable, and
// reasoning and Native data are the reader's own. A user's turn is never empty.
type Turn struct {
	Role model.Role
	// Results must be sent before Parts, which holds everything else.
	Results []model.Result
	Parts   []model.Part
}

// An audience is the model that reads a history, and what it will not take.
type audience struct {
	id          string
	textOnly    bool
	noReasoning bool
}

// turn prepares messages. Author is the model that wrote them, or whose calls
// they answer.
func (a audience) turn(messages []*model.Message, author string) Turn {
	t := Turn{Role: messages[0].Role}
	own := author == a.id
	for _, m := range messages {
		for _, p := range m.Parts {
			if p.Kind == model.ResultPart {
				t.Results = append(t.Results, a.result(*p.Result, own))
			} else if p, ok := a.part(p, own); ok {
				t.Parts = append(t.Parts, p)
			}
		}
	}
	if t.Role == model.User && len(t.Results)+len(t.Parts) == 0 {
		t.Parts = []model.Part{{Kind: model.TextPart, Text: "(empty message)"}}
	}
	return t
}

func (a audience) part(p model.Part, own bool) (_ model.Part, keep bool) {
	if !own || a.noReasoning {
		p.Native = nil
	}
	switch p.Kind {
	case model.TextPart:
		return p, !isBlank(p.Text)
	case model.ImagePart:
		if !a.sees(*p.Image) {
			p = model.Part{Kind: model.TextPart, Text: standIn(*p.Image)}
		}
		return p, true
	case model.CallPart:
		p.Call = &model.Call{ID: callID(p.Call.ID, own), Name: p.Call.Name, Args: objectArgs(p.Call.Args)}
		return p, true
	default:
		return p, len(p.Native) > 0
	}
}

func (a audience) result(r model.Result, own bool) model.Result {
	safe := model.Result{CallID: callID(r.CallID, own), Text: r.Text, Failed: r.Failed}
	if isBlank(safe.Text) {
		safe.Text = "(no text)"
	}
	for _, image := range r.Images {
		if a.sees(image) {
			safe.Images = append(safe.Images, image)
		} else {
			safe.Text += "\n" + standIn(image)
		}
	}
	return safe
}

func (a audience) sees(image model.Image) bool { return !a.textOnly && len(image.Data) > 0 }

func standIn(image model.Image) string {
	return fmt.Sprintf("[An image of %dx%d pixels that cannot be shown to you.]", image.Width, image.Height)
}

// callID leaves a model its own ids, since some read meaning into them.
func callID(id string, own bool) string {
	if own {
		return id
	}
	return Portable(id)
}

// objectArgs wraps arguments that are not a JSON object, which services reject
// even when the model wrote them.
func objectArgs(args string) string {
	args = strings.ToValidUTF8(args, "\uFFFD")
	switch {
	case isBlank(args):
		return "{}"
	case isObject(args):
		return args
	}
	wrapped, _ := plainjson.Marshal(map[string]string{"malformed_arguments": args}) // strings always encode
	return string(wrapped)
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
