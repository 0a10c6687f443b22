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

// post returns a response only if it is a stream of events or, for a warm-up, any success.
func (c *client) post(ctx context.Context, req *model.Request, body Body) (*http.Response, error) {
	if ctx.Err() != nil {
		return nil, &model.Error{Fault: model.Stopped, Message: "the call was stopped"}
	}
	path, header := c.protocol.Route(req)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.service.BaseURL, nil)
	if err != nil {
		return nil, &model.Error{Fault: model.Rejected, Message: "cannot use the model's address: " + err.Error()}
	}
	post.URL.Path, post.URL.RawPath, post.Header = strings.TrimSuffix(post.URL.Path, "/")+"/"+path, "", header
	header.Set("Accept", "application/json")
	header.Set("User-Agent", "dogged")
	body.attach(post)
	resp, err := c.service.HTTP.Do(post)
	if err == nil && (!req.WarmUp || resp.StatusCode != http.StatusOK) {
		err = expectStream(resp)
	}
	if err != nil {
		return nil, err
	}
	return resp, nil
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
