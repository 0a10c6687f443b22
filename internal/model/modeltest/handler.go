package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/dogged/dogged/internal/model"
)

// dialect is what differs between the wires.
type dialect interface {
	// decode reads a request. Its errors are worded as the real service's 400s.
	decode(header http.Header, body []byte) (*Request, error)
	// refuse writes a fault in place of a stream.
	refuse(w http.ResponseWriter, f fault)
	// begin writes a stream's first event.
	begin(out *stream, a *answer)
	// write streams one part. If whole is false the stream is about to be
	// dropped, and the part is left open.
	write(out *stream, a *answer, index int, whole bool)
	// end closes a stream properly.
	end(out *stream, a *answer)
	// fail closes a stream with a transient error.
	fail(out *stream, a *answer)
}

// warmer is a dialect that can decode a warm-up.
type warmer interface {
	warmedUp(a *answer) object
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", s.handler(messagesWire{}))
	mux.Handle("POST /v1/responses", s.handler(responsesWire{}))
	mux.Handle("POST /v1/chat/completions", s.handler(chatWire{}))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.report(fmt.Errorf("no service answers %s %s: check the base URL", r.Method, r.URL.Path))
		http.NotFound(w, r)
	})
	return mux
}

func (s *Server) handler(wire dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // The caller died while sending, which crash tests do on purpose.
		}
		if field := s.unknownField(body); field != "" {
			wire.refuse(w, fault{kind: invalid, message: field + ": Extra inputs are not permitted"})
			return
		}
		req, err := wire.decode(r.Header, body)
		if err == nil {
			req.Bytes = len(body)
			err = s.admit(req)
		}
		if err != nil {
			s.report(fmt.Errorf("invalid request to %s: %w", r.URL.Path, err))
			wire.refuse(w, fault{kind: invalid, message: err.Error()})
			return
		}
		reply := s.reply(req, r.Header)
		if f := reply.fault; f != nil {
			if f.kind == invalid {
				s.report(fmt.Errorf("request %d: %s", req.number, f.message))
			}
			wire.refuse(w, f.about(req, &s.settings))
			return
		}
		if a := s.bill(req, reply); req.WarmUp {
			a.sendWarmUp(r.Context(), wire.(warmer), w)
		} else {
			a.send(r.Context(), wire, newStream(w))
		}
	}
}

// admit records a request that the service would accept, and checks that it
// extends an earlier one.
func (s *Server) admit(req *Request) error {
	req.measure(s.bytesPerToken)

	s.mu.Lock()
	if err := checkReasoning(req, s.reasoned); err != nil {
		s.mu.Unlock()
		return err
	}
	divergence := s.history.add(req)
	req.Restart = divergence != nil
	s.requests = append(s.requests, req)
	req.number = len(s.requests)
	s.mu.Unlock()

	// The lock is free here and around the script, so that both may block or
	// call the server's methods.
	if req.Restart && !s.allowRestart(req) {
		s.report(fmt.Errorf("request %d does not extend an earlier one: %w", req.number, divergence))
	}
	return nil
}

// reply asks the script, unless the service would refuse before any model ran.
func (s *Server) reply(req *Request, header http.Header) Reply {
	key := strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
	if req.Wire == model.Messages {
		key = header.Get("X-Api-Key")
	}
	switch {
	case s.key != "" && key != s.key:
		return BadKey()
	case req.Tokens >= s.window:
		return Overflow()
	case req.WarmUp:
		return s.warmUp(req)
	}
	return s.script(req)
}

// bill fits the reply to the request and charges for it. The charge comes
// before the first byte, so a caller that has seen the reply can rely on Billed.
func (s *Server) bill(req *Request, reply Reply) *answer {
	a := newAnswer(req, reply, &s.settings)
	now := s.now()

	s.mu.Lock()
	defer s.mu.Unlock()
	req.Usage = s.cache.use(req, now, cacheMinimum)
	req.Usage.Output = a.usage.Output
	a.usage, a.diagnosis = req.Usage, diagnose(s.answered[req.comparedTo], req)
	if req.diagnosable {
		s.answered[a.id] = req
	}
	reasoned := false
	for _, p := range a.parts {
		reasoned = reasoned || p.kind == model.ReasoningPart
		if reasoned && p.kind == model.CallPart {
			s.reasoned[p.id] = req.Model
		}
	}
	return a
}
