package connector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/tool"
)

const (
	// firstWait is how long a turn waits for servers that have never been tried.
	firstWait = 10 * time.Second
	// topicBytes is what a topic takes besides its names: its heading, its fence and a note of the rest.
	topicBytes = 70

	howTo = `Prefer these to web search and to asking. tools {"name":"SERVER/TOOL"} describes one, and with "arguments" calls it. ` +
		`tools {"name":"connectors","arguments":{"search":"WORDS"}} searches them all.`
)

// brief names each server's tools. All topics together take under 11 kB, and less in a small window.
func (k kit) brief(ctx context.Context) []tool.Topic {
	ctx, cancel := context.WithTimeout(ctx, firstWait)
	defer cancel()
	k.Connectors.Discover(ctx)

	all, unreadable := k.Connectors.List()
	offered := slices.DeleteFunc(slices.Clone(all), func(s mcp.Status) bool { return !s.State.Offered() })
	room := k.Room() * 36 / 100
	shown := offered[:min(len(offered), room/(3*topicBytes))]

	var general []string
	if len(offered) > 0 {
		general = append(general, howTo)
	}
	if len(shown) < len(offered) {
		general = append(general, fmt.Sprintf("%d more connectors are found only by searching.", len(offered)-len(shown)))
	}
	if slices.ContainsFunc(all, func(s mcp.Status) bool { return s.State == mcp.Untrusted }) {
		general = append(general, "The repository lists connectors that are off until the person reads the list and runs `dogged trust`. Say so if you need them.")
	}
	if unreadable != nil || slices.ContainsFunc(all, func(s mcp.Status) bool { return s.State == mcp.Invalid }) {
		general = append(general, "Some connectors are misconfigured; the person's `dogged mcp list` says how.")
	}
	topics := []tool.Topic{{Name: "connectors", Text: strings.Join(general, "\n")}}

	each := share(shown, room-len(topics[0].Text))
	for _, s := range shown {
		topics = append(topics, tool.Topic{Name: "connector " + s.Name, Text: names(s, each), Untrusted: len(s.Tools) > 0})
	}
	return topics
}

// share is the most that a server's names may take, if the short lists leave the rest to the long.
func share(servers []mcp.Status, room int) int {
	var sizes []int
	for _, s := range servers {
		room -= topicBytes + len(s.Name)
		sizes = append(sizes, len(names(s, 1<<30)))
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if fair := room / (len(sizes) - i); size > fair {
			return fair
		}
		room -= size
	}
	return slices.Max(append(sizes, 0))
}

// names does not mention a failure of a server that has been listed, since a call
// starts it again, and each change would be appended to the history.
func names(s mcp.Status, room int) string {
	if len(s.Tools) == 0 {
		return cmp.Or(map[mcp.State]string{
			mcp.Ready:      "(no tools)",
			mcp.NeedsLogin: "(the person must run `dogged mcp login`)",
		}[s.State], "(no answer yet; describe it by this name to try again)")
	}
	var listed []string
	for i, name := range s.Tools {
		if name = mcp.Quote(name); len(name) > room {
			listed = append(listed, fmt.Sprintf("(and %d more)", len(s.Tools)-i))
			break
		}
		listed, room = append(listed, name), room-len(name)-1
	}
	return strings.Join(listed, " ")
}
