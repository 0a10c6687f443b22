package transport

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// A connection is reused only if its response was read to the end. That end
// follows the last event at once; a server that withholds it loses the connection.
const (
	drainTime  = 100 * time.Millisecond
	drainBytes = 64 << 10
)

// body is a response body that watches for silence and excess.
type body struct {
	raw  io.ReadCloser
	trip *trip
	size int
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.raw.Read(p)
	b.trip.watch.Reset()
	if b.size += n; b.size > MaxReply {
		return 0, &model.Error{
			Fault:    model.Rejected,
			Message:  fmt.Sprintf("%s sent a reply of more than %d MiB: check the server, or lower max_output", b.trip.host, MaxReply>>20),
			Billable: true,
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, b.trip.failure(err)
	}
	return n, err
}

func (b *body) Close() error {
	defer b.trip.end()
	defer time.AfterFunc(drainTime, b.trip.end).Stop()
	_, _ = io.CopyN(io.Discard, b.raw, drainBytes)
	return b.raw.Close()
}
