// Package provider opens a client for any endpoint.
package provider

import (
	"fmt"
	"os"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/anthropic"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/model/openai"
	"github.com/dogged/dogged/internal/model/transport"
	"github.com/dogged/dogged/internal/model/wire"
)

// Options configures a Pool. The zero value is ready for use.
type Options struct {
	// Getenv reads keys, proxies and certificate paths. The default is os.Getenv.
	Getenv func(string) string
	// CAFile names PEM certificates to trust besides the system's.
	CAFile string
	// Silence is how long a service may send nothing. The default is five minutes.
	Silence time.Duration
}

// Pool opens clients that share their connections. It is safe for concurrent use.
type Pool struct {
	getenv func(string) string
	http   *transport.Client
}

// NewPool returns a Pool. It fails only if CAFile is unusable.
func NewPool(o Options) (*Pool, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	client, err := transport.New(transport.Options(o))
	if err != nil {
		return nil, err
	}
	return &Pool{getenv: o.Getenv, http: client}, nil
}

// Open returns a client for one conversation. It contacts nothing and needs no
// closing. Keep it for the whole conversation: it holds the encoded history.
// Any error is a *model.Error.
func (p *Pool) Open(e model.Endpoint) (model.Client, error) {
	key, err := catalog.Key(e, p.getenv)
	if err != nil {
		return nil, &model.Error{Fault: model.BadKey, Message: err.Error()}
	}
	service, quirks := wire.Service{Endpoint: e, Key: key, HTTP: p.http}, catalog.QuirksOf(e)
	switch e.Wire {
	case model.Messages:
		return anthropic.New(service, quirks), nil
	case model.Responses:
		return openai.NewResponses(service, quirks), nil
	case model.Chat:
		return openai.NewChat(service, quirks), nil
	}
	return nil, &model.Error{
		Fault:   model.Rejected,
		Message: fmt.Sprintf("%s speaks %q, a wire that this version does not know: upgrade Dogged", e.ID(), e.Wire),
	}
}
