package guest

import (
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/dogged/dogged/internal/computer"
)

// mostConnections bounds the connections that a computer has open to the outside.
// Further ones wait.
const mostConnections = 512

// letOut connects the streams that a guest opens to the proxy and the allowed exits,
// and to nothing else.
func letOut(mux *yamux.Session, allowed []exit, network computer.Network) {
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
			route(tunnel{stream}, allowed, network)
		}()
	}
}

func route(inner tunnel, allowed []exit, network computer.Network) {
	const longestExit = 4 << 10
	var e exit
	_ = inner.SetReadDeadline(time.Now().Add(patience)) // never fails
	err := receive(inner, &e, longestExit)
	_ = inner.SetReadDeadline(time.Time{})
	switch {
	case err == nil && e == exit{} && network.Proxy != nil:
		network.Proxy(inner)
		return
	case err == nil && slices.Contains(allowed, e):
		if e.port != 0 && network.ServePort != nil && network.ServePort(e.port, inner) {
			return
		}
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
