// Package openai speaks OpenAI's two wires: Responses, and Chat Completions in the
// dialects of the services that imitate it.
package openai

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/wire"
)

// NewResponses returns a client for one conversation over Responses.
func NewResponses(s wire.Service, quirks catalog.Quirks) model.Client {
	return wire.NewClient(s, &responsesWire{route{s, quirks, "responses"}}, quirks.TextOnly)
}

// NewChat returns a client for one conversation over Chat Completions.
func NewChat(s wire.Service, quirks catalog.Quirks) model.Client {
	return wire.NewClient(s, &chatWire{route{s, quirks, "chat/completions"}}, quirks.TextOnly)
}

// The two implementations of wire.Protocol.
type (
	responsesWire struct{ route }
	chatWire      struct{ route }
)

// A route is where the requests of a wire go.
type route struct {
	service wire.Service
	quirks  catalog.Quirks
	path    string
}

func (r route) Post(ctx context.Context, req *model.Request, via wire.Doer) (*http.Response, error) {
	// Unlike one from sdk.NewClient, this client takes nothing from the environment.
	client := sdk.Client{Options: []option.RequestOption{
		option.WithBaseURL(r.service.BaseURL),
		option.WithAPIKey(r.service.Key),
		option.WithMaxRetries(0),
		option.WithHTTPClient(via),
	}}
	if r.quirks.RoutingHeader != "" && req.Conversation != "" {
		client.Options = append(client.Options, option.WithHeader(r.quirks.RoutingHeader, wire.Portable(req.Conversation)))
	}
	var resp *http.Response
	err := client.Post(ctx, r.path, nil, &resp)
	return resp, err
}

// function describes a tool on both wires.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

func newFunction(t model.ToolSpec) function {
	return function{Name: t.Name, Description: t.Description, Parameters: wire.Schema(t.Schema)}
}

func dataURL(image model.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
