package mcp

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/dogged/dogged/internal/mcp/oauth"
	"github.com/dogged/dogged/internal/output"
)

// The failures that a caller may want to tell apart.
var (
	ErrNeedsLogin = errors.New("it needs a login")
	// ErrUnanswered means that a request was sent, and may or may not have been carried out.
	ErrUnanswered = errors.New("no answer came")
)

const maxProblemBytes = 1500

type loginError struct {
	oauth.Challenge
	server string
	hasKey bool // its entry sends one
}

func (e *loginError) Unwrap() error { return ErrNeedsLogin }

func (e *loginError) Error() string {
	if e.hasKey {
		return fmt.Sprintf("it refuses the key in its headers; its owner can correct that, or run `dogged mcp login %s`", Quote(e.server))
	}
	return fmt.Sprintf("it needs a login, or a wider one; its owner can run `dogged mcp login %s`", Quote(e.server))
}

type unanswered struct{ error }

func (e unanswered) Unwrap() []error { return []error{e.error, ErrUnanswered} }

// isAnswer reports whether an error is the server's own answer to a request.
func isAnswer(err error) bool {
	// The SDK has codes of its own, for a transport that fails and a session that closes.
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && (answer.Code < -32005 || answer.Code > -32003)
}

// A maskedError has words that are safe to show, and matches what its cause matches.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

func (s *server) failure(err error) error { return maskedError{s.Name + ": " + s.problem(err), err} }

// problem leaves out the address and the SDK's account of its own layers.
func (s *server) problem(err error) string {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return output.Clip(output.Clean(s.mask(err.Error())), maxProblemBytes)
}

func (s *server) rememberFailure(err error) {
	_ = s.remember(func(r *record) { // the caller has a better error to report
		r.Problem, r.Challenge = s.problem(err), nil
		if login, ok := errors.AsType[*loginError](err); ok {
			r.Challenge = &login.Challenge
		}
	})
}
