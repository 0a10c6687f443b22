// Package anthropic speaks Anthropic's Messages wire.
package anthropic

import (
	"context"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/wire"
)

// New returns a client for one conversation.
func New(s wire.Service, quirks catalog.Quirks) model.Client {
	return wire.NewClient(s, &messages{service: s, quirks: quirks}, quirks.TextOnly)
}

// messages implements wire.Protocol.
type messages struct {
	service wire.Service
	quirks  catalog.Quirks
}

func (m *messages) Post(ctx context.Context, _ *model.Request, via wire.Doer) (*http.Response, error) {
	// Unlike one from sdk.NewClient, this client takes nothing from the environment.
	client := sdk.Client{Options: []option.RequestOption{
		option.WithBaseURL(m.service.BaseURL),
		// WithAPIKey would send a bearer token, which not every gateway reads.
		option.WithHeader("X-Api-Key", m.service.Key),
		option.WithMaxRetries(0),
		option.WithHTTPClient(via),
	}}
	var resp *http.Response
	err := client.Post(ctx, "v1/messages", nil, &resp)
	return resp, err
}
