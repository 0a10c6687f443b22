package server

import (
	"context"
	"io"
	"strings"

	"github.com/dogged/dogged/internal/api"
)

// maxWatched bounds the sessions whose events one stream carries.
const maxWatched = 100

func (c *call) viewer() api.Viewer { return c.handler.Viewer(c.person) }

// watch is one stream for all of a browser's tabs, which share six connections.
func watch(c *call) error {
	after := map[string]int64{}
	for _, entry := range splitList(c.URL.Query().Get("sessions")) {
		id, seq, _ := strings.Cut(entry, ":")
		var err error
		if after[id], err = parseCount[int64]("the seq of session "+id, seq); err != nil {
			return err
		}
	}
	if len(after) > maxWatched {
		return refuse(api.Invalid, "a stream carries at most %d sessions: open another for the rest", maxWatched)
	}
	return c.stream(func(ctx context.Context, s *stream) error {
		return relay(s, c.viewer().Watch(ctx, after), frameOfChange)
	})
}

func frameOfChange(change api.Change) (string, error) {
	switch {
	case change.Event != nil:
		return frame("event: event", change.Event)
	case change.Delta != nil:
		return frame("event: delta", change.Delta)
	case change.Session != nil:
		return frame("event: session", change.Session)
	case change.Deleted != nil:
		return frame("event: deleted", change.Deleted)
	default:
		return ": watching\n\n", nil
	}
}

func logPart(c *call) (err error) {
	params := c.URL.Query()
	q := api.LogQuery{Types: splitList(params.Get("types"))}
	if q.Before, err = parseCount[int64]("before", params.Get("before")); err != nil {
		return err
	}
	if q.Limit, err = parseCount[int]("limit", params.Get("limit")); err != nil {
		return err
	}
	return c.result(c.viewer().Log(c.Context(), c.session(), q))
}

func read(c *call) error {
	var mark api.ReadMark
	if err := c.decode(&mark, maxBody); err != nil {
		return err
	}
	return c.done(c.viewer().Read(c.Context(), c.session(), mark.Seq))
}

func typing(c *call) error { return c.done(c.viewer().Typing(c.Context(), c.session())) }

func blob(c *call) error {
	return c.download("", func(w io.Writer) error { return c.viewer().Blob(c.Context(), c.session(), c.PathValue("name"), w) })
}

func output(c *call) error {
	name := c.PathValue("name")
	return c.download(name+".txt", func(w io.Writer) error { return c.viewer().Output(c.Context(), c.session(), name, w) })
}

func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
