package mcp

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	listResources = "resources/list"
	readResource  = "resources/read"
)

// resourceTools let a model follow the links that a server gives. A tool of the
// server's own takes the place of one of these that has its name.
func resourceTools() []Tool {
	return []Tool{
		{
			Name: "list_resources", Method: listResources, Description: "List this connector's resources, a page at a time.",
			Schema: json.RawMessage(`{"type":"object","properties":{"cursor":{"type":"string"}}}`),
		},
		{
			Name: "read_resource", Method: readResource, Description: "Read one of this connector's resources.",
			Schema: json.RawMessage(`{"type":"object","properties":{"uri":{"type":"string"}},"required":["uri"]}`),
		},
	}
}

func askResources(ctx context.Context, session *sdk.ClientSession, method string, encoded json.RawMessage) (*sdk.CallToolResult, error) {
	var args struct{ URI, Cursor string }
	if json.Unmarshal(encoded, &args) != nil || method == readResource && args.URI == "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "give uri or cursor as a string"}
	}
	var answer sdk.CallToolResult
	if method == readResource {
		read, err := session.ReadResource(ctx, &sdk.ReadResourceParams{URI: args.URI})
		if err != nil {
			return nil, err
		}
		for _, contents := range read.Contents {
			answer.Content = append(answer.Content, &sdk.EmbeddedResource{Resource: contents})
		}
		return &answer, nil
	}
	page, err := session.ListResources(ctx, &sdk.ListResourcesParams{Cursor: args.Cursor})
	if err != nil {
		return nil, err
	}
	for _, r := range page.Resources {
		if r != nil {
			answer.Content = append(answer.Content, &sdk.ResourceLink{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description})
		}
	}
	if page.NextCursor != "" {
		answer.Content = append(answer.Content, &sdk.TextContent{Text: "[more with the cursor " + page.NextCursor + "]"})
	}
	return &answer, nil
}
