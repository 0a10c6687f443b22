package wire

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/dogged/dogged/internal/model"
)

// longestRefusal bounds how much is read of a response that is not a stream.
const longestRefusal = 64 << 10

// A sender stands between an SDK and the network for one request. The SDKs would
// copy the body, read an error of any size, and lose the forms of it that other
// vendors use.
type sender struct {
	http          Doer
	body          Body
	wantsDocument bool

	used bool
	err  error
}

// Do returns a response only if it is a stream of events, or the document that is wanted.
func (s *sender) Do(req *http.Request) (*http.Response, error) {
	s.used = true
	s.body.attach(req)
	resp, err := s.http.Do(req)
	if err == nil && (!s.wantsDocument || resp.StatusCode != http.StatusOK) {
		err = expectStream(resp)
	}
	if s.err = err; err != nil {
		return nil, err
	}
	return resp, nil
}

// blame recovers the reason for a failure, which the SDK reported as sdkErr.
func (s *sender) blame(ctx context.Context, sdkErr error) error {
	switch {
	case s.err != nil:
		return s.err
	case ctx.Err() != nil:
		return &model.Error{Fault: model.Stopped, Message: "the call was stopped", Billable: s.used}
	default:
		return &model.Error{Fault: model.Rejected, Message: sdkErr.Error(), Billable: s.used}
	}
}

// expectStream readies a response for its events to be read, or closes it and
// returns the refusal that it is.
func expectStream(resp *http.Response) error {
	body := bufio.NewReader(resp.Body)
	if resp.StatusCode == http.StatusOK && !isDocument(body) {
		// Some servers leave out the blank line that ends the last event.
		resp.Body = readCloser{io.MultiReader(body, strings.NewReader("\n\n")), resp.Body}
		return nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(body, longestRefusal)) // the status alone may do
	return newRefusal(resp.StatusCode, resp.Header, text)
}

// isDocument tells JSON and HTML from events. Servers are too careless with
// Content-Type for that to do it.
func isDocument(body *bufio.Reader) bool {
	first, err := body.Peek(1)
	return err == nil && strings.ContainsAny(string(first), "{[<")
}

type readCloser struct {
	io.Reader
	io.Closer
}
