package guest

import (
	"io"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
)

// A tunnel is a stream that closes as a TCP connection does. A stream's own Close
// ends only the writing.
type tunnel struct{ *yamux.Stream }

func (t tunnel) CloseWrite() error { return t.Stream.Close() }

func (t tunnel) Close() error {
	_ = t.SetDeadline(time.Unix(1, 0)) // never fails
	return t.Stream.Close()
}

// splice copies both ways until both have ended, and closes the connections.
func splice(a, b net.Conn) {
	pour := func(to, from net.Conn) {
		_, err := io.Copy(to, from)
		if half, ok := to.(interface{ CloseWrite() error }); ok && err == nil {
			_ = half.CloseWrite() // if the peer is gone, the other direction notices
			return
		}
		to.Close()
	}
	var both sync.WaitGroup
	both.Go(func() { pour(a, b) })
	pour(b, a)
	both.Wait()
	a.Close()
	b.Close()
}
