package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dogged/dogged/internal/computer/egress"
)

// Gate joins a session to its computer's proxy.
type Gate struct {
	// Denied is set by whoever opens an isolated computer. It returns, and forgets,
	// the grants for want of which connections were refused.
	Denied func() []string

	allowed atomic.Pointer[[]string]
}

// Allowed lists the hosts that the owner has let this session reach. Any goroutine may call it.
func (g *Gate) Allowed() []string {
	if hosts := g.allowed.Load(); hosts != nil {
		return *hosts
	}
	return nil
}

func (g *Gate) allow(hosts []string) { g.allowed.Store(new(slices.Clone(hosts))) }

// explain says how the computer's walls got in the way of the command that has just
// ended, as lines for the end of its output, and lists the hosts that it was kept from.
func (g *Gate) explain(printed string, failed bool) (note string, hosts []string) {
	if g.Denied == nil {
		return "", nil
	}
	const most = 5
	var lines []string
	denied := g.Denied()
	for _, grant := range denied[:min(len(denied), most)] {
		lines = append(lines, fmt.Sprintf("\n[the network refused %s; the owner's --allow %[1]s lifts that]", grant))
		if parsed, err := egress.ParseGrant(grant); err == nil && parsed.Kind == egress.Host {
			hosts = append(hosts, grant)
		}
	}
	if failed {
		if flags := egress.Hint(printed); len(flags) > 0 {
			lines = append(lines, fmt.Sprintf("\n[commands run isolated; if that is on the owner's machine, their %s lets it in]", strings.Join(flags, " and ")))
		}
	}
	return strings.Join(lines, ""), hosts
}
