package guest

import (
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/yamux"
)

// mostConnections bounds the connections that a computer has open to the outside.
// Further ones wait.
const mostConnections = 512

// letOut connects the streams that a guest opens to the proxy and the allowed exits,
// and to nothing else.
func letOut(mux *yamux.Session, allowed []exit, proxy func(net.Conn)) {
	places := make(chan struct{}, mostConnections)
	for {
		stream, err := mux.AcceptStream()
		if err != nil {
			return
		}
		select {
		case places <- struct{}{}:
		case <-mux.CloseChan():
			return
		}
		go func() {
			defer func() { <-places }()
			route(tunnel{stream}, allowed, proxy)
		}()
	}
}

func route(inner tunnel, allowed []exit, proxy func(net.Conn)) {
	const longestExit = 4 << 10
	var e exit
	_ = inner.SetReadDeadline(time.Now().Add(patience)) // never fails
	err := receive(inner, &e, longestExit)
	_ = inner.SetReadDeadline(time.Time{})
	switch {
	case err == nil && e == exit{} && proxy != nil:
		proxy(inner)
		return
	case err == nil && slices.Contains(allowed, e):
		if outer, err := e.dial(); err == nil {
			splice(inner, outer)
			return
		}
	}
	inner.Close()
}

func (e exit) dial() (net.Conn, error) {
	if e.socket != "" {
		return net.DialTimeout("unix", e.socket, patience)
	}
	port := strconv.Itoa(e.port)
	conn, err := net.DialTimeout("tcp4", "127.0.0.1:"+port, patience)
	if err != nil {
		return net.DialTimeout("tcp6", "[::1]:"+port, patience)
	}
	return conn, nil
}
