package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// A refusal is an error as a service stated it.
type refusal struct {
	// status is the HTTP status, or for an error inside a stream the one that it
	// stands for, if that is known.
	status int
	header http.Header
	// begun is true if the service may have done work before it failed.
	begun bool
	// words is what the service said for people; body is all of it, in lower case.
	words, body string
}

func (r *refusal) Error() string { return r.words }

// StreamError returns the error for an event that reports a failure.
func StreamError(data []byte) error {
	r := newRefusal(0, nil, data)
	r.begun = true
	return r
}

// problem covers the shapes in which services state an error.
type problem struct {
	Error    json.RawMessage // a string, or another problem
	Message  string
	Detail   string
	Type     string
	Code     json.RawMessage // a status, or a name
	Metadata struct{ Raw string }
}

func newRefusal(status int, header http.Header, body []byte) *refusal {
	p, stated := parseProblem(body)
	r := &refusal{
		status: status,
		header: header,
		words:  cmp.Or(strings.TrimSpace(cmp.Or(p.Message, p.Detail)+" "+p.Metadata.Raw), string(body)),
		body:   strings.ToLower(string(body)),
	}
	switch {
	case status == http.StatusOK && !stated:
		r.words, r.body = "the answer is not a stream of events", ""
		r.begun = bytes.HasPrefix(body, []byte("{")) // perhaps a whole reply
	case status == 0, status == http.StatusOK:
		r.status = p.status()
	case status/100 == 3:
		r.words = fmt.Sprintf("redirected to %s, where the key is not sent", header.Get("Location"))
	}
	return r
}

// parseProblem finds the innermost statement of an error, and reports whether the
// body has an error field at all.
func parseProblem(body []byte) (p problem, stated bool) {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	_ = json.Unmarshal(body, &p) // what does not fit stays empty
	if !IsSet(p.Error) {
		return p, false
	}
	if json.Unmarshal(p.Error, &p.Message) != nil {
		p, _ = parseProblem(p.Error)
	}
	return p, true
}

// status gives the HTTP status that goes with the problem, or 0.
func (p problem) status() int {
	var code int
	if json.Unmarshal(p.Code, &code) == nil && code >= 400 && code < 600 {
		return code
	}
	switch name := p.Type + " " + string(p.Code); {
	case containsAny(name, "rate_limit", "slow_down"):
		return http.StatusTooManyRequests
	case containsAny(name, "authentication_error", "permission_error"):
		return http.StatusUnauthorized
	case containsAny(name, "not_found"):
		return http.StatusNotFound
	case containsAny(name, "invalid_", "data_inspection_failed", "_policy"):
		return http.StatusBadRequest
	}
	return 0
}

// says reports whether the body holds one of the fragments.
func (r *refusal) says(fragments []string) bool { return containsAny(r.body, fragments...) }

func containsAny(text string, fragments ...string) bool {
	return slices.ContainsFunc(fragments, func(f string) bool { return strings.Contains(text, f) })
}

// IsSet reports whether a field was present and not null.
func IsSet(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }
