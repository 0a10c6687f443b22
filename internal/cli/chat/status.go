package chat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/report"
)

func (s *screen) statusLine() string {
	switch {
	case s.outbox.slow() && s.leaving:
		return s.paint(red, "  Not yet delivered; Ctrl-C again leaves all the same")
	case s.outbox.slow():
		return s.paint(yellow, "  Not yet delivered; waiting for the server")
	case s.offline:
		return s.paint(red, "  The server cannot be reached; trying again")
	default:
		return "  " + s.status(s.session)
	}
}

// status draws where a session stands. The detail comes last, to be cut first.
func (p pen) status(s api.Session) string {
	style := map[api.Status]ansi.Style{
		api.Idle: faint, api.Working: cyan, api.Blocked: red,
		api.PlanReview: yellow, api.NeedsYou: yellow, api.Waiting: yellow, api.Inactive: yellow,
	}[s.Status]
	line := p.paint(style, string(s.Status))
	if s.Mode == event.PlanMode {
		line = p.paint(cyan.Reverse(true), " Plan ") + " " + line
	}

	var parts []string
	if n := len(s.Queue); n > 0 {
		parts = append(parts, fmt.Sprint(n, " queued"))
	}
	if s.Goal != nil {
		parts = append(parts, goalStatus(*s.Goal)...)
	} else {
		parts = append(parts, spend(report.Result{Priced: s.USD > 0, USD: s.USD, Tokens: s.Tokens}))
	}
	for _, part := range slices.DeleteFunc(append(parts, oneLine(s.Detail)), func(part string) bool { return part == "" }) {
		line += p.paint(faint, " · "+part)
	}
	return line
}

func goalStatus(g report.Result) []string {
	parts := []string{"goal " + string(g.State)}
	switch {
	case g.Rounds > 0 && g.Limits.Rounds > 0:
		parts = append(parts, fmt.Sprintf("round %d/%d", g.Rounds, g.Limits.Rounds))
	case g.Rounds > 0:
		parts = append(parts, fmt.Sprint("round ", g.Rounds))
	}
	if len(g.Checks) > 0 {
		passed := 0
		for _, c := range g.Checks {
			if c.Passed {
				passed++
			}
		}
		parts = append(parts, fmt.Sprintf("checks %d/%d", passed, len(g.Checks)))
	}
	return append(parts, spend(g))
}

// spend is in money if the model has a price, and otherwise in tokens.
func spend(g report.Result) string {
	used := g.Tokens.Input + g.Tokens.Output
	switch {
	case g.Priced && g.Limits.USD > 0:
		return g.USD.String() + " of " + g.Limits.USD.String()
	case g.Priced:
		return g.USD.String()
	case g.Limits.Tokens > 0:
		return rounded(used) + " of " + rounded(g.Limits.Tokens) + " tokens"
	case used > 0:
		return rounded(used) + " tokens"
	default:
		return ""
	}
}

func rounded(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e3), ".0") + "k"
	default:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e6), ".0") + "M"
	}
}
