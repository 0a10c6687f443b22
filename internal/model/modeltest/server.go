// Package modeltest is a scripted model that speaks every wire over real HTTP
// on loopback.
//
// It is as strict as the services it stands in for, and imitates their prompt
// cache and billing. It also holds callers to a rule of Dogged's own: each
// request must extend an earlier one. It shares no code with the clients, so
// that a misreading of a wire in one place is caught by the other.
//
// The package does not import testing, because the demo links it.
package modeltest

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// TB is the part of testing.TB that Start needs.
type TB interface {
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Server is a running scripted model. Its methods are safe for concurrent use.
type Server struct {
	settings
	script Script
	http   *http.Server
	origin string

	mu       sync.Mutex
	requests []*Request
	problems []error
	history  history
	cache    cache
	answered map[string]*Request // those that can be compared with, by the id of the reply
	reasoned map[string]string   // the model that reasoned before each call, by call id
}

// Start runs a server until the test ends, and then fails the test for each of
// its Problems. Like httptest, it panics if it cannot listen.
func Start(t TB, script Script, opts ...Option) *Server {
	s, err := Listen(script, opts...)
	if err != nil {
		panic(err)
	}
	t.Cleanup(func() {
		s.Close()
		for _, problem := range s.Problems() {
			t.Errorf("modeltest: %v", problem)
		}
	})
	return s
}

// Listen runs a server until Close is called.
func Listen(script Script, opts ...Option) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the scripted model: %w", err)
	}
	s := &Server{
		settings: defaults(),
		script:   script,
		origin:   "http://" + listener.Addr().String(),
		cache:    cache{},
		answered: map[string]*Request{},
		reasoned: map[string]string{},
	}
	for _, opt := range opts {
		opt(&s.settings)
	}
	s.http = &http.Server{Handler: s.routes(), ReadHeaderTimeout: time.Minute}
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.report(err)
		}
	}()
	return s, nil
}

// Close stops the server and drops its connections, hung ones included.
func (s *Server) Close() { _ = s.http.Close() }

// URL is the server's address as --base-url wants it for the wire.
func (s *Server) URL(wire model.Wire) string {
	if wire == model.Messages {
		return s.origin
	}
	return s.origin + "/v1"
}

// Endpoint describes the server as a priced model. It names no key, so that a
// real one is never picked up, unless the Key option was given.
func (s *Server) Endpoint(wire model.Wire) model.Endpoint {
	providers := map[model.Wire]string{model.Messages: "anthropic", model.Responses: "openai", model.Chat: "compatible"}
	e := model.Endpoint{
		Provider:  providers[wire],
		Name:      "scripted",
		Wire:      wire,
		BaseURL:   s.URL(wire),
		Window:    s.window,
		MaxOutput: min(8192, s.window/4),
		Price:     new(s.price),
		Cache:     caching(wire, cacheMinimum),
	}
	if s.key != "" {
		e.KeyEnv = KeyEnv
	}
	return e
}

// Evict empties the cache, as a service may at any time.
func (s *Server) Evict() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.cache)
}

// Requests lists the valid requests so far in order of arrival, those that met
// a fault included.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	copies := make([]*Request, len(s.requests))
	for i, req := range s.requests {
		copies[i] = new(*req) // Usage is written once the script has answered.
	}
	return copies
}

// Billed is the usage of all requests so far, whether or not their replies arrived.
func (s *Server) Billed() model.Usage {
	var total model.Usage
	for _, req := range s.Requests() {
		total = total.Plus(req.Usage)
	}
	return total
}

// Cost is what the service would charge for all requests so far.
func (s *Server) Cost() model.Money {
	var total model.Money
	for _, req := range s.Requests() {
		total += s.price.Cost(req.Usage)
	}
	return total
}

// Problems lists the caller's mistakes: requests that were invalid, did not
// extend an earlier one, or outran the script. A wrong key and a prompt beyond
// the window are refused, but are not mistakes: correct callers meet both.
func (s *Server) Problems() []error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.problems)
}

func (s *Server) report(problem error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems = append(s.problems, problem)
}
