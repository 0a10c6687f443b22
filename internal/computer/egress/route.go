package egress

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// way is how to reach a target that has been allowed.
type way struct {
	target
	via   *url.URL     // the user's own proxy, if it applies
	addrs []netip.Addr // otherwise, the addresses that were checked
}

const (
	dialTimeout = 30 * time.Second
	// shortWait is for a step that has an alternative.
	shortWait = 3 * time.Second
)

var loopback = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// route finds the way to t, or a denial. A name that is not allowed is not even
// looked up, since a query carries data too.
func (p *Proxy) route(ctx context.Context, scheme string, t target, s standing) (way, error) {
	if s == unknown {
		return way{}, denial{"this computer may not reach " + t.grant(), t.grant()}
	}
	if t.host == "localhost" {
		return way{target: t, addrs: loopback}, nil
	}
	via, err := upstream(p.config.Environ, scheme, t)
	if err != nil {
		return way{}, err
	}
	if addr, err := netip.ParseAddr(t.host); err == nil {
		return way{t, via, []netip.Addr{addr}}, nil
	}

	// Behind a proxy, it is common that only the proxy can resolve outside names.
	wait := dialTimeout
	if via != nil {
		wait = shortWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	found, err := p.config.Resolve(ctx, t.host)
	if err != nil && via == nil {
		return way{}, err
	}
	addrs := slices.DeleteFunc(slices.Clone(found), func(a netip.Addr) bool { return !s.mayLeadTo(a) })
	if len(addrs) == 0 && len(found) > 0 {
		first, lifts := found[0].Unmap().WithZone(""), t
		if !named.mayLeadTo(first) {
			lifts.host = first.String()
			return way{}, denial{fmt.Sprintf("%s leads to %s, which is reached only by its address", t.host, first), lifts.grant()}
		}
		return way{}, denial{fmt.Sprintf("%s leads to %s, which is not a public address", t.host, first), lifts.grant()}
	}
	return way{t, via, addrs}, nil
}

// dial connects to the first of the checked addresses that answers. It never resolves
// the name again, which might then lead elsewhere.
func (p *Proxy) dial(ctx context.Context, w way) (net.Conn, error) {
	first := fmt.Errorf("%s has no address", w.host)
	for i, addr := range w.addrs {
		wait := shortWait
		if i == len(w.addrs)-1 {
			wait = dialTimeout
		}
		attempt, cancel := context.WithTimeout(ctx, wait)
		conn, err := p.config.Dial(attempt, "tcp", target{addr.Unmap().String(), w.port}.String())
		cancel()
		if err == nil {
			return conn, nil
		}
		if i == 0 {
			first = err
		}
	}
	return nil, first
}
