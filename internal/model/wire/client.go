// Package wire holds what the three wires have in common: the course of a call,
// the encoded history, the assembly of a reply, and the meaning of errors.
package wire

import (
	"context"
	"errors"
	"net/http"

	"github.com/dogged/dogged/internal/model"
)

// Doer sends one HTTP request.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// Service is an endpoint with the means to call it.
type Service struct {
	model.Endpoint
	// Key may be empty.
	Key string
	// HTTP reports failures as package transport does.
	HTTP Doer
}

// Protocol is what differs from wire to wire.
type Protocol interface {
	// Items gives a turn as elements of the request's history, ready for JSON.
	Items(Turn) []any
	// Body assembles a request around its history.
	Body(*model.Request, *History) (Body, error)
	// Preamble gives what Body puts before the history.
	Preamble(*model.Request) Preamble
	// Route gives a request's path below the base URL, and the headers that sign it.
	Route(*model.Request) (path string, header http.Header)
	// Read folds the response's events into the draft. It returns nil only if the
	// stream reached its terminal event.
	Read(*http.Response, *Draft) error
}

// NewClient returns a client for one conversation. If textOnly is set, a note
// stands in for each image.
func NewClient(s Service, p Protocol, textOnly bool) model.Client {
	return &client{
		service:  s,
		protocol: p,
		history:  &History{audience: audience{id: s.ID(), textOnly: textOnly}, items: p.Items},
	}
}

type client struct {
	service  Service
	protocol Protocol
	history  *History
	// The service has refused these, as a gateway may.
	noDiagnosis, noLong bool
}

// Call implements model.Client.
func (c *client) Call(ctx context.Context, req *model.Request, onDelta func(model.Delta)) (model.Reply, error) {
	for {
		sent := *req
		sent.Diagnose, sent.Long = req.Diagnose && !c.noDiagnosis, req.Long && !c.noLong
		draft := &Draft{Stop: model.Finished, onDelta: onDelta}
		err := c.exchange(ctx, &sent, draft)
		if err == nil {
			return c.reply(req, &sent, draft), nil
		}
		failure := c.service.explain(ctx, err)
		if failure.Billable || !c.leaveOut(err) && !c.dropOption(&sent, err) {
			return model.Reply{Usage: draft.usage(&sent)}, failure
		}
	}
}

// reply answers req, which went out as sent.
func (c *client) reply(req, sent *model.Request, draft *Draft) model.Reply {
	reply := draft.reply(sent, c.service.ID())
	reply.Receipt = receipt(c.protocol.Preamble(sent), c.history)
	reply.Receipt.Shortened = req.Long && !sent.Long
	reply.Differs = firstDifference(req.Previous, reply.Receipt, c.history)
	if sent.Diagnose {
		reply.Receipt.ID, reply.Diagnosis = c.service.printable(draft.ID), c.service.printable(draft.Diagnosis)
	}
	return reply
}

// dropOption is leaveOut for the cache options of a request. Where the refusal could
// be of either, the one that saves no money goes first.
func (c *client) dropOption(sent *model.Request, err error) bool {
	r, ok := errors.AsType[*refusal](err)
	switch {
	case !ok || r.status != http.StatusBadRequest && r.status != http.StatusUnprocessableEntity:
		return false
	case sent.Diagnose && r.says(diagnosisRefused):
		c.noDiagnosis = true
	case sent.Long && r.says(longRefused):
		c.noLong = true
	default:
		return false
	}
	return true
}

// leaveOut reports whether err refuses a kind of content that the history can do
// without, and if so drops that kind for good. The history is append-only, so the
// conversation could otherwise never go on. It is true at most once for each kind.
func (c *client) leaveOut(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return false
	}
	a := c.history.audience
	a.textOnly = a.textOnly || r.says(imagesRefused)
	a.noReasoning = a.noReasoning || r.says(reasoningRefused)
	if a == c.history.audience {
		return false
	}
	c.history = &History{audience: a, items: c.protocol.Items}
	return true
}

func (c *client) exchange(ctx context.Context, req *model.Request, draft *Draft) error {
	warmer, canWarm := c.protocol.(Warmer)
	if req.WarmUp && !canWarm {
		return errCannotWarm
	}
	if err := c.history.update(req.Messages); err != nil {
		return unencodable(err)
	}
	body, err := c.protocol.Body(req, c.history)
	if err != nil {
		return unencodable(err)
	}
	resp, err := c.post(ctx, req, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if req.WarmUp {
		return readWarmUp(warmer, resp, draft)
	}
	return c.protocol.Read(resp, draft)
}

func unencodable(err error) error {
	return &model.Error{Fault: model.Rejected, Message: "cannot encode the request: " + err.Error()}
}
