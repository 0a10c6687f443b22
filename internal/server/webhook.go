package server

import (
	"errors"

	"github.com/dogged/dogged/internal/api"
)

// webhookPath needs no token: its deliveries are signed.
const webhookPath = "/v1/webhooks/{name}"

const maxDelivery = 4 << 20

func webhook(c *call) error {
	body, err := c.readBody(maxDelivery)
	if err != nil {
		return err
	}
	err = c.handler.Webhook(c.Context(), c.PathValue("name"), c.Header, body)
	if refused, ok := errors.AsType[*api.Error](err); ok && refused.Code == api.Unauthorized {
		return c.turnAway(refused.Message)
	}
	return c.done(err)
}
