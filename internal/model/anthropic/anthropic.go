// Package anthropic speaks Anthropic's Messages wire.
package anthropic

import (
	"net/http"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/wire"
)

const version = "2026-10-21"

// New returns a client for one conversation.
func New(s wire.Service, quirks catalog.Quirks) model.Client {
	return wire.NewClient(s, &messages{service: s, quirks: quirks}, quirks.TextOnly)
}

// messages implements wire.Protocol.
type messages struct {
	service wire.Service
	quirks  catalog.Quirks
}

// Route sends no bearer token, which not every gateway reads.
func (m *messages) Route(*model.Request) (string, http.Header) {
	return "v1/messages", http.Header{"X-Api-Key": {m.service.Key}, "Anthropic-Version": {version}}
}
