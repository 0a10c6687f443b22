package client

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/dogged/dogged/internal/api"
)

// ErrConnection means that the server could not be reached, or did not finish its
// reply. The request may have been carried out all the same.
var ErrConnection = errors.New("no connection to the server")

var (
	errBadAddress = errors.New("the server's address is not usable: write it as http://HOST:PORT or https://HOST, with no login or query")
	errBadToken   = errors.New("the token holds a line break or another control character: copy it again")
)

const maxRefusal = 1 << 20

// unreachable explains a request that got no response.
func (c *Client) unreachable(ctx context.Context, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case untrusted:
		return fmt.Errorf("cannot trust %s (%w): if its certificate is your own, name the PEM file as ca_file in the configuration", c.base, err)
	case notTLS:
		return fmt.Errorf("%s does not speak TLS: write http:// in its address, or give the server a certificate", c.base)
	default:
		return fmt.Errorf("%w at %s (%w): start it with `dogged serve`, or check the address", ErrConnection, c.base, err)
	}
}

// broken explains a reply that ended early.
func (c *Client) broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w at %s: its reply was cut short (%w): see the server's log, and try again", ErrConnection, c.base, err)
}

// refusal explains a response that is not a success.
func (c *Client) refusal(resp *http.Response) error {
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxRefusal))
	if err != nil {
		return err
	}
	if refusal := parseRefusal(data); refusal != nil {
		return refusal
	}
	switch resp.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return fmt.Errorf("%w at %s: a proxy answered %s: check that `dogged serve` runs behind it", ErrConnection, c.base, resp.Status)
	default:
		return c.notDogged(resp.Status)
	}
}

// parseRefusal returns nil if data is not a server's error.
func parseRefusal(data []byte) *api.Error {
	var failure struct{ Error api.Error }
	if json.Unmarshal(data, &failure) != nil || failure.Error.Code == "" {
		return nil
	}
	return &failure.Error
}

func (c *Client) notDogged(answer string) error {
	return fmt.Errorf("%s answered with %s, and not as Dogged does: check the address, whether it needs https://, and any proxy in between", c.base, answer)
}
