// Package web has the tools that fetch a web address and search the web. Their errors
// name the next cheapest source, of which the person is the last.
package web

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/output"
)

const (
	maxBodyBytes = 10 << 20 // once it is decompressed
	maxRedirects = 10
	timeout      = time.Minute
	userAgent    = "Mozilla/5.0 (compatible; Dogged)"
)

// Send sends one request, and follows no redirect.
type Send func(*http.Request) (*http.Response, error)

// RoundTrip makes a Send an [http.RoundTripper].
func (send Send) RoundTrip(r *http.Request) (*http.Response, error) { return send(r) }

// A reply is a response that has been read.
type reply struct {
	url    *url.URL // after any redirects
	status int
	header http.Header
	body   []byte
	cut    bool // there was more than maxBodyBytes
}

func (r reply) ok() bool { return r.status/100 == 2 }

// describe words the status without the server's help.
func (r reply) describe() string {
	text := strings.TrimSpace(fmt.Sprint(r.status, " ", http.StatusText(r.status)))
	if after := r.header.Get("Retry-After"); after != "" {
		text += fmt.Sprintf(" (Retry-After: %.40s)", after)
	}
	return text
}

// exchange sends a request and reads the response, within the bounds of time and size.
func exchange(client *http.Client, request *http.Request) (reply, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), timeout, fmt.Errorf("%s did not answer in full within %v", request.URL.Host, timeout))
	defer cancel()
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept-Encoding", "gzip")
	response, err := client.Do(request.WithContext(ctx))
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the address, which the caller knows
	}
	if err != nil {
		return reply{}, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	r := reply{url: response.Request.URL, status: response.StatusCode, header: response.Header}
	if r.body, err = readBody(response); err != nil && r.ok() {
		return reply{}, cmp.Or(context.Cause(ctx), fmt.Errorf("the answer of %s broke off: %w", r.url.Host, err))
	}
	if r.cut = len(r.body) > maxBodyBytes; r.cut {
		r.body = []byte(output.Prefix(string(r.body), maxBodyBytes))
	}
	return r, nil
}

func readBody(response *http.Response) (_ []byte, err error) {
	body := io.Reader(response.Body)
	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") {
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(io.LimitReader(body, maxBodyBytes+1))
}

// refuseSecrets keeps a value of the vault from leaving in text that the model wrote.
func refuseSecrets(mask func(string) string, text string) error {
	if masked := mask(text); masked != text {
		return fmt.Errorf("nothing was sent, since %.300s holds a secret; leave it out", masked)
	}
	return nil
}
