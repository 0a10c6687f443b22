// Package connector offers the tools of MCP servers to a model, as SERVER/TOOL. Only
// their names are in the prompt; the rest is read when it is needed.
package connector

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/guard"
	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

const (
	maxArgumentBytes = 1 << 20
	// elsewhere names the sources that come after a connector, the cheapest first.
	elsewhere = "Otherwise try another connector, then web search, and only then ask the person."
)

// Options are what a session lends its connectors.
type Options struct {
	Connectors *mcp.Connectors
	// Mask hides the vault's values.
	Mask func(string) string
	// OutputDir is where the output tool finds the whole of a long result.
	OutputDir string
	// Room is how many bytes the model's window can spare for one result.
	Room func() int
}

type kit struct{ Options }

// Kit returns the tools of a session's connectors.
func Kit(o Options) tool.Kit {
	k := kit{o}
	return tool.Kit{Tools: []tool.Tool{k.listTool()}, Find: k.find, Brief: k.brief}
}

// find takes the longest name of a server that fits, since both names may have slashes.
func (k kit) find(wanted string) (tool.Tool, bool) {
	var server string
	for _, name := range k.Connectors.Names() {
		if (wanted == name || strings.HasPrefix(wanted, name+"/")) && len(name) > len(server) {
			server = name
		}
	}
	if server == "" {
		return tool.Tool{}, false
	}
	name := strings.TrimPrefix(wanted[len(server):], "/")
	describe := func(ctx context.Context) tool.Result { return k.describe(ctx, server, name) }
	t := tool.Tool{ToolSpec: model.ToolSpec{Name: wanted}, Describe: describe}

	listing, _ := k.Connectors.Known(server) // describe says what is wrong
	listed, known := listing.Find(name)
	if !known { // and so cannot be reviewed
		t.Effect, t.Run = tool.Read, func(ctx context.Context, _ tool.Call) tool.Result {
			r := describe(ctx)
			r.Text, r.Failed = "Nothing was called. "+r.Text, true
			return r
		}
		return output.Bounded(t), true
	}
	t.Effect, t.Connector = tool.Once, &tool.Connector{}
	if listed.Outward {
		t.Connector.Outward = "destroys something or changes the outside world, by its server's own account"
	}
	t.Commands = func(text string) []string {
		args, err := k.arguments(text)
		if err != nil {
			return nil // Run refuses it in the same way
		}
		return []string{strings.Join([]string{guard.Connector, mcp.Quote(server), mcp.Quote(name), mcp.Quote(string(args))}, " ")}
	}
	t.Run = func(ctx context.Context, call tool.Call) tool.Result { return k.call(ctx, server, listed, call) }
	return output.Bounded(t), true
}

// arguments returns the one spelling that is both reviewed and sent, in which neither
// an escape nor a repeated key can hide anything, and no secret remains.
func (k kit) arguments(text string) (json.RawMessage, error) {
	if len(text) > maxArgumentBytes {
		return nil, fmt.Errorf("the arguments are over %d MB; send less at a time", maxArgumentBytes>>20)
	}
	text = cmp.Or(strings.TrimSpace(text), "{}")
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&object) != nil || object == nil {
		return nil, errors.New("the arguments must be one JSON object")
	}
	var spelled bytes.Buffer
	encoder := json.NewEncoder(&spelled)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return nil, err
	}
	masked := []byte(strings.TrimSpace(k.Mask(spelled.String())))
	if !json.Valid(masked) {
		return nil, errors.New("the arguments hold a secret, which a connector gets only from its own entry; leave it out")
	}
	return masked, nil
}

func (k kit) call(ctx context.Context, server string, t mcp.Tool, call tool.Call) tool.Result {
	args, err := k.arguments(call.Args)
	if err != nil {
		return typed.Fail(fmt.Errorf("%s/%s was not called: %w. Its arguments are %s", server, t.Name, err, t.Schema))
	}
	answer, err := k.Connectors.Call(ctx, server, t, args)
	if err != nil {
		return failure(err)
	}
	text := answer.Text
	if answer.Failed {
		text += fmt.Sprintf("\n[it failed; tools {\"name\":%q} gives its arguments. %s]", server+"/"+t.Name, elsewhere)
	}
	return tool.Result{Text: k.excerpt(text, call), Images: answer.Images, Failed: answer.Failed}
}

func failure(err error) tool.Result {
	if errors.Is(err, mcp.ErrUnanswered) {
		return typed.Fail(fmt.Errorf("%w\nThe call may have taken effect, so check that before you repeat it. %s", err, elsewhere))
	}
	return typed.Fail(fmt.Errorf("%w\n%s", err, elsewhere))
}

// excerpt keeps the whole of a long text for the output tool.
func (k kit) excerpt(text string, call tool.Call) string {
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) <= call.Room {
		return text
	}
	whole := output.NewCapture(filepath.Join(k.OutputDir, call.ID))
	defer whole.Close()
	_, _ = whole.Write([]byte(text)) // never fails
	if whole.Save() != nil {
		return output.Clip(text, call.Room)
	}
	hint := fmt.Sprintf("\n"+`[for the rest: tools {"name":"output","arguments":{"id":%q,"offset":LINE}}, or "pattern" to search]`, call.ID)
	return output.Clip(text, call.Room-len(hint)) + hint
}
