// Package mcptest gives tests a hub, and real MCP servers on loopback.
package mcptest

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/vault"
)

// Hub returns a hub whose environment is PATH and the given NAME=value pairs.
func Hub(t testing.TB, home string, env ...string) *mcp.Hub {
	direct := new(http.Transport)
	hub := &mcp.Hub{
		Home: home, Vault: vault.Open(home), HTTP: direct, Withheld: []string{"MODEL_KEY"},
		Environ: func() []string { return append([]string{"PATH=" + os.Getenv("PATH")}, env...) },
	}
	t.Cleanup(func() { hub.Close(); direct.CloseIdleConnections() })
	return hub
}

// Server returns a server that lists seven tools a page. Each named tool answers with its arguments.
func Server(names ...string) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ServerOptions{PageSize: 7})
	for _, name := range names {
		Add(s, name, func(_ context.Context, args json.RawMessage) *sdk.CallToolResult { return Text(string(args)) })
	}
	return s
}

// Add gives a server a tool that takes any object.
func Add(s *sdk.Server, name string, run func(context.Context, json.RawMessage) *sdk.CallToolResult) {
	t := &sdk.Tool{Name: name, Description: "All about " + name + ".", InputSchema: json.RawMessage(`{"type":"object"}`)}
	s.AddTool(t, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return run(ctx, req.Params.Arguments), nil
	})
}

// Text is a result of one text.
func Text(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

// Handler serves a server in the protocol's newest version, which has no sessions.
func Handler(s *sdk.Server) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, &sdk.StreamableHTTPOptions{Stateless: true})
}

// Serve serves on loopback until the test ends, and returns the address.
func Serve(t testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}
