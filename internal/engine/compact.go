package engine

import (
	"context"
	"log/slog"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/prompt"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/history"
)

// compact saves the summary to memory, and restarts the history.
// Between turns the briefing waits for the next, by when it may have changed.
func (d *Driver) compact(ctx context.Context, a session.Compact) {
	if err := d.journalSummary(a.Summary); err != nil { // the log has it still
		slog.Warn("cannot save a summary in the journal", "session", d.state.ID, "error", err)
	}
	d.decide(event.Runtime, prompt.Compaction(d.state, d.history, a))
	if d.state.Turn != nil {
		d.brief(ctx)
	}
}

func (d *Driver) historyKit() tool.Kit {
	id := d.state.ID
	log := func(ctx context.Context, before int64, limit int, types ...string) ([]event.Event, error) {
		return d.engine.Store.Before(ctx, id, before, limit, types...)
	}
	return tool.Kit{Tools: []tool.Tool{history.History{Log: log, Group: d.state.Trust.Group}.Tool()}}
}
