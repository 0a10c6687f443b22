package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/dogged/dogged/internal/model"
)

// answer is a Reply fitted to one request, ready to stream.
type answer struct {
	id      string
	model   string
	binding digest // of the conversation that it continues
	parts   []part
	ending  ending
	usage   model.Usage

	diagnosis diagnosis
}

// newAnswer shortens the reply to what the request and the window allow, and
// counts its output.
func newAnswer(req *Request, reply Reply, s *settings) *answer {
	last := req.lastBlock()
	a := &answer{
		// The digest keeps ids unique when a conversation moves to a new server.
		id:      fmt.Sprintf("%x%d", last.prefix[:6], req.number),
		model:   req.Model,
		binding: last.binding,
		ending:  reply.ending,
	}
	if req.WarmUp {
		return a
	}
	allowance, atLimit := s.window-req.Tokens, windowFull
	if req.MaxOutput > 0 && req.MaxOutput <= allowance {
		allowance, atLimit = req.MaxOutput, truncated
	}
	for i, p := range reply.parts {
		p.id = fmt.Sprintf("%s_%d", a.id, i)
		if p.kind == model.CallPart {
			p.id = callPrefix(req.Wire) + p.id
		}
		room := (allowance-a.usage.Output)*s.bytesPerToken - len(p.name)
		fits := len(p.text) <= room
		if p.text = head(p.text, max(0, room)); fits || p.text != "" {
			a.parts = append(a.parts, p)
			a.usage.Output += divideUp(len(p.name)+len(p.text), s.bytesPerToken)
		}
		if !fits {
			a.ending, a.usage.Output = atLimit, allowance
			break
		}
	}
	a.usage.Output = min(allowance, max(a.usage.Output, reply.padding))
	return a
}

func callPrefix(wire model.Wire) string {
	if wire == model.Messages {
		return "toolu_"
	}
	return "call_"
}

func (a *answer) hasCalls() bool {
	return slices.ContainsFunc(a.parts, func(p part) bool { return p.kind == model.CallPart })
}

func (a *answer) stoppedShort() bool { return a.ending == truncated || a.ending == windowFull }

// sendWarmUp answers with one document, so a reply that would break off leaves nothing.
func (a *answer) sendWarmUp(ctx context.Context, wire warmer, w http.ResponseWriter) {
	switch a.ending {
	case cut, failed:
		panic(http.ErrAbortHandler)
	case hung:
		<-ctx.Done()
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(wire.warmedUp(a)) // The caller may have left.
	}
}

// send streams the answer. The context is the HTTP request's.
func (a *answer) send(ctx context.Context, wire dialect, out *stream) {
	wire.begin(out, a)
	for i := range a.parts {
		wire.write(out, a, i, a.ending != cut || i < len(a.parts)-1)
	}
	switch a.ending {
	case cut:
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	case hung:
		<-ctx.Done()
	case failed:
		wire.fail(out, a)
	default:
		wire.end(out, a)
	}
}
