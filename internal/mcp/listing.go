package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/output"
)

const (
	maxTools        = 5000
	maxListingBytes = 16 << 20
	maxNameBytes    = 128
	maxProseBytes   = 16 << 10
	// retryAfter is how long Discover leaves alone a server that it could not list.
	retryAfter = 10 * time.Minute
)

// A Listing is what a server says of itself. Anyone may have written it.
type Listing struct {
	Instructions string `json:"instructions,omitempty"`
	Tools        []Tool `json:"tools"` // sorted by name
}

// Tool is one of a server's tools.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	// Outward means that the server says that it destroys something, or changes the outside world.
	Outward bool `json:"outward,omitempty"`
	// Method is set for the tools that stand for a request other than a tool's call.
	Method string `json:"method,omitempty"`
}

// Find returns the tool of a name.
func (l Listing) Find(name string) (Tool, bool) {
	if i := slices.IndexFunc(l.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return l.Tools[i], true
	}
	return Tool{}, false
}

// Known returns a connector's latest listing, which is empty if it has never been
// reached. It connects to nothing.
func (c *Connectors) Known(name string) (Listing, error) {
	s, err := c.server(name)
	if err != nil {
		return Listing{}, err
	}
	return s.recall().Listing, nil
}

// Tools asks a connector for its listing, and remembers it.
func (c *Connectors) Tools(ctx context.Context, name string) (Listing, error) {
	s, err := c.server(name)
	if err != nil {
		return Listing{}, err
	}
	began := time.Now()
	err = s.use(ctx, func(ctx context.Context, conn *connection) error {
		if conn.opened.After(began) {
			return nil // it has just been listed
		}
		return s.list(ctx, conn.ClientSession)
	})
	return s.recall().Listing, err
}

// Discover lists the connectors that have never been listed. It waits, until ctx ends,
// only for those that have never been tried; all go on in the background.
func (c *Connectors) Discover(ctx context.Context) {
	all, _ := c.sources() // List reports what cannot be read
	var firsts sync.WaitGroup
	for _, from := range all {
		if state, _ := from.obstacle(); state != "" {
			continue
		}
		s, err := c.resolve(from)
		if err != nil {
			continue
		}
		known := s.recall()
		if !known.Listed.IsZero() || known.Problem != "" && time.Since(known.Tried) < retryAfter {
			continue
		}
		if known.Tried.IsZero() {
			s.pool().retire(s.key) // another process has dropped the record, as a login does
		}
		held, err := s.hold(ctx)
		if err != nil {
			continue
		}
		if !known.Tried.IsZero() {
			held.release()
			continue
		}
		firsts.Go(func() {
			defer held.release()
			_, _ = held.await(ctx) // the outcome is remembered
		})
	}
	firsts.Wait()
}

// list reads every page of the server's tools, and remembers them.
func (s *server) list(ctx context.Context, session *sdk.ClientSession) error {
	hello := session.InitializeResult()
	offers := cmp.Or(hello.Capabilities, &sdk.ServerCapabilities{})
	l := Listing{Instructions: output.Clip(s.mask(hello.Instructions), maxProseBytes), Tools: []Tool{}}
	if offers.Tools != nil || offers.Resources == nil && offers.Prompts == nil { // some declare nothing
		var err error
		if l.Tools, err = s.pages(ctx, session); err != nil {
			return err
		}
	}
	if offers.Resources != nil {
		l.Tools = append(l.Tools, resourceTools()...)
	}
	slices.SortStableFunc(l.Tools, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	l.Tools = slices.CompactFunc(l.Tools, func(a, b Tool) bool { return a.Name == b.Name })
	return s.remember(func(r *record) {
		r.Listing, r.Listed, r.Handshake = l, time.Now(), hello.ProtocolVersion <= lastHandshake
		if !r.wantsScope() { // which only a call may need
			r.Problem, r.Challenge = "", nil
		}
	})
}

func (s *server) pages(ctx context.Context, session *sdk.ClientSession) ([]Tool, error) {
	tools, size, seen := []Tool{}, 0, map[string]bool{}
	for cursor := ""; !seen[cursor]; {
		seen[cursor] = true
		page, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		for _, t := range page.Tools {
			if t != nil && t.Name != "" && len(t.Name) <= maxNameBytes && mcpconfig.IsPrintable(t.Name) {
				kept := s.toolOf(t)
				tools, size = append(tools, kept), size+len(kept.Description)+len(kept.Schema)
			}
		}
		if max(len(tools), len(seen)) > maxTools || size > maxListingBytes {
			return nil, fmt.Errorf("it lists over %d tools or %d MB; configure it to offer fewer", maxTools, maxListingBytes>>20)
		}
		cursor = page.NextCursor
	}
	return tools, nil
}

func (s *server) toolOf(t *sdk.Tool) Tool {
	kept := Tool{Name: t.Name, Description: output.Clip(s.mask(cmp.Or(t.Description, t.Title)), maxProseBytes)}
	schema, _ := json.Marshal(t.InputSchema) // it was JSON a moment ago
	if masked := []byte(s.mask(string(schema))); json.Valid(masked) {
		kept.Schema = masked
	}
	if hints := t.Annotations; hints != nil && !hints.ReadOnlyHint {
		isSet := func(hint *bool) bool { return hint != nil && *hint }
		kept.Outward = isSet(hints.DestructiveHint) || isSet(hints.OpenWorldHint)
	}
	return kept
}
