package modeltest

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

// Overloaded refuses as a service that is down for the moment.
func Overloaded() Reply { return Reply{fault: &fault{kind: overloaded}} }

// RateLimited refuses with a 429 and, unless it is zero, a Retry-After.
func RateLimited(retryAfter time.Duration) Reply {
	return Reply{fault: &fault{kind: rateLimited, wait: retryAfter}}
}

// QuotaUntil refuses because an allowance is used up that returns after d.
func QuotaUntil(d time.Duration) Reply { return Reply{fault: &fault{kind: quota, wait: d}} }

// NoCredit refuses because the account is empty.
func NoCredit() Reply { return Reply{fault: &fault{kind: noCredit}} }

// BadKey refuses the key.
func BadKey() Reply { return Reply{fault: &fault{kind: badKey}} }

// Overflow refuses the prompt as too long, whatever its size.
func Overflow() Reply { return Reply{fault: &fault{kind: overflow}} }

// fault is a refusal before any stream begins. It costs nothing.
type fault struct {
	kind    faultKind
	message string        // of an invalid request
	wait    time.Duration // of a rate limit or a quota

	until          time.Time // when the wait ends
	tokens, window int       // of an overflow
}

type faultKind int

const (
	invalid faultKind = iota
	overloaded
	rateLimited
	quota
	noCredit
	badKey
	overflow
)

// about fills in the figures that the fault's message quotes.
func (f fault) about(req *Request, s *settings) fault {
	f.until = s.now().Add(f.wait).UTC()
	f.tokens, f.window = req.Tokens, min(s.window, req.Tokens-1)
	return f
}

func (f fault) seconds() int { return int(math.Ceil(f.wait.Seconds())) }

func (f fault) write(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	if f.wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(f.seconds()))
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller may have left.
}

func (messagesWire) refuse(w http.ResponseWriter, f fault) {
	status, kind, message := http.StatusBadRequest, "invalid_request_error", f.message
	switch f.kind {
	case overloaded:
		status, kind, message = 529, "overloaded_error", "Overloaded"
	case rateLimited:
		status, kind = http.StatusTooManyRequests, "rate_limit_error"
		message = "This request would exceed your organization's rate limit of input tokens per minute."
	case quota:
		status, kind = http.StatusTooManyRequests, "rate_limit_error"
		message = "You have reached your specified API usage limits. You will regain access on " +
			f.until.Format("2006-01-02 at 15:04 UTC.")
	case noCredit:
		message = "Your credit balance is too low to access the Anthropic API."
	case badKey:
		status, kind, message = http.StatusUnauthorized, "authentication_error", "invalid x-api-key"
	case overflow:
		message = fmt.Sprintf("prompt is too long: %d tokens > %d maximum", f.tokens, f.window)
	}
	f.write(w, status, object{"type": "error", "error": object{"type": kind, "message": message}, "request_id": "req_scripted"})
}

// openAIFaults is the error format that Responses and Chat Completions share.
type openAIFaults struct{}

func (openAIFaults) refuse(w http.ResponseWriter, f fault) {
	status := http.StatusBadRequest
	e := object{"type": "invalid_request_error", "message": f.message, "param": nil, "code": nil}
	switch f.kind {
	case overloaded:
		status = http.StatusServiceUnavailable
		e["type"], e["message"] = "server_error", "The server is overloaded. Please try again later."
	case rateLimited:
		status = http.StatusTooManyRequests
		e["type"], e["code"], e["message"] = "tokens", "rate_limit_exceeded", "Rate limit reached on tokens per min."
	case quota:
		status = http.StatusTooManyRequests
		e["type"], e["message"] = "usage_limit_reached", "The usage limit has been reached."
		e["resets_in_seconds"] = f.seconds()
	case noCredit:
		status = http.StatusTooManyRequests
		e["type"], e["code"] = "insufficient_quota", "insufficient_quota"
		e["message"] = "You exceeded your current quota, please check your plan and billing details."
	case badKey:
		status = http.StatusUnauthorized
		e["code"], e["message"] = "invalid_api_key", "Incorrect API key provided."
	case overflow:
		e["code"] = "context_length_exceeded"
		e["message"] = fmt.Sprintf("This model's maximum context length is %d tokens. However, your messages resulted in %d tokens.",
			f.window, f.tokens)
	}
	f.write(w, status, object{"error": e})
}
