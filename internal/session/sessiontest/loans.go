package sessiontest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// loan is what a sub-agent may spend. It has no session until it starts.
type loan struct {
	from    *account
	session string
	most    event.Spend
}

// seeLoans holds that what sub-agents are lent fits the budget, that each reports once, and that no check runs beside one.
func (g *budget) seeLoans(body event.Body) error {
	find := func(session string) int {
		return slices.IndexFunc(g.loans, func(l loan) bool { return l.session == session })
	}
	lending := g.lending
	g.lending = false
	switch b := body.(type) {
	case event.Delegated:
		if !lending { // earlier tasks have started by now, unless they were dismissed first
			g.loans = slices.DeleteFunc(g.loans, func(l loan) bool { return l.session == "" })
		}
		most := event.Spend{USD: b.Limits.USD, Usage: model.Usage{Input: b.Limits.Tokens}}
		g.loans, g.lending = append(g.loans, loan{from: cmp.Or(g.turn, &g.goal), most: most}), true
	case event.ToolEnded:
		g.lending = lending
	case event.ChildStarted:
		l := &g.loans[find("")]
		l.session, g.step = b.Session, l.from
		return g.verify(g.step.spend)
	case event.ChildEnded:
		i := find(b.Session)
		if i < 0 {
			return fmt.Errorf("sub-agent %s reported twice", b.Session)
		}
		g.loans[i].from.spend = g.loans[i].from.spend.Plus(b.Spend)
		g.loans = slices.Delete(g.loans, i, i+1)
	case event.CheckStarted:
		if slices.ContainsFunc(g.loans, func(l loan) bool { return l.session != "" }) {
			return errors.New("a check ran while a sub-agent was at work")
		}
	}
	return nil
}
