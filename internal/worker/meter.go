package worker

import (
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// meter turns what a program reports into what has not been charged yet.
type meter struct {
	before  event.Spend // the conversation's total as this run began
	run     event.Spend
	charged event.Spend // of run
}

// add counts one step.
func (m *meter) add(step event.Spend) { m.run = m.run.Plus(beyond(step, event.Spend{})) }

// total takes the conversation's running total, in place of the steps that were added.
// One that is too small to hold the earlier runs is of this run alone.
func (m *meter) total(total event.Spend) {
	if total.Usage.Input == 0 {
		return
	}
	if total.Usage.Input-m.run.Usage.Input < m.before.Usage.Input/2 {
		m.before = event.Spend{}
	}
	m.run = beyond(total, m.before)
}

// take returns what is due, and all that has been charged for the conversation with it.
func (m *meter) take() (due, counted event.Spend) {
	due = beyond(m.run, m.charged)
	m.charged = m.charged.Plus(due)
	return due, m.before.Plus(m.charged)
}

// beyond is how far a exceeds b. It is never negative, so no report gives money back.
func beyond(a, b event.Spend) event.Spend {
	u, v := a.Usage, b.Usage
	return event.Spend{USD: max(0, a.USD-b.USD), Usage: model.Usage{
		Input: max(0, u.Input-v.Input), Cached: max(0, u.Cached-v.Cached), Written: max(0, u.Written-v.Written), Output: max(0, u.Output-v.Output),
	}}
}

// usageOf is for a program whose count of input leaves the cache out.
func usageOf(fresh, cached, written, output int) model.Usage {
	return model.Usage{Input: fresh + cached + written, Cached: cached, Written: written, Output: output}
}
