// Package openai speaks OpenAI's two wires: Responses, and Chat Completions in the
// dialects of the services that imitate it.
package openai

import (
	"encoding/base64"
	"encoding/json"
	"net/http"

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

func (r route) Route(req *model.Request) (string, http.Header) {
	header := http.Header{}
	if r.service.Key != "" {
		header.Set("Authorization", "Bearer "+r.service.Key)
	}
	if r.quirks.RoutingHeader != "" && req.Conversation != "" {
		header.Set(r.quirks.RoutingHeader, wire.Portable(req.Conversation))
	}
	return r.path, header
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
