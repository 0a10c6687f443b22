package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/picture"
)

const maxImages = 8

// Result is a tool's answer. Its text is masked, and of any length.
type Result struct {
	Text   string
	Images []model.Image
	Failed bool
}

// Call calls a tool of a connector's listing with a JSON object, at most once.
func (c *Connectors) Call(ctx context.Context, name string, t Tool, args json.RawMessage) (Result, error) {
	s, err := c.server(name)
	if err != nil {
		return Result{}, err
	}
	var answer *sdk.CallToolResult
	err = s.use(ctx, func(ctx context.Context, conn *connection) (err error) {
		if t.Method != "" {
			answer, err = askResources(ctx, conn.ClientSession, t.Method, args)
		} else {
			answer, err = conn.CallTool(ctx, &sdk.CallToolParams{Name: t.Name, Arguments: args})
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	r := resultOf(answer)
	r.Text = s.mask(r.Text)
	return r, nil
}

func resultOf(answer *sdk.CallToolResult) Result {
	r := Result{Failed: answer.IsError}
	var parts []string
	saidInJSON := false // as the protocol asks of a server that has structured content
	for _, content := range answer.Content {
		part := r.take(content)
		parts, saidInJSON = append(parts, part), saidInJSON || strings.ContainsAny(part, "{[") && json.Valid([]byte(part))
	}
	if answer.StructuredContent != nil && !saidInJSON {
		structured, _ := json.Marshal(answer.StructuredContent) // it was JSON a moment ago
		parts = append(parts, string(structured))
	}
	if r.Text = strings.Join(parts, "\n"); strings.TrimSpace(r.Text) == "" {
		r.Text = "[no content]"
	}
	return r
}

// take returns the text for one part of an answer, and keeps it if it is an image.
func (r *Result) take(content sdk.Content) string {
	switch c := content.(type) {
	case *sdk.TextContent:
		return c.Text
	case *sdk.ImageContent:
		return r.takeImage(c.Data)
	case *sdk.AudioContent:
		return leftOut(c.MIMEType, c.Data)
	case *sdk.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[resource %s] %s %s", c.URI, cmp.Or(c.Title, c.Name), c.Description))
	case *sdk.EmbeddedResource:
		if c.Resource != nil {
			return fmt.Sprintf("[resource %s]\n%s", c.Resource.URI, r.takeResource(c.Resource))
		}
	}
	return "[a part of a kind that cannot be shown]"
}

func (r *Result) takeResource(c *sdk.ResourceContents) string {
	switch {
	case picture.Is(c.Blob):
		return r.takeImage(c.Blob)
	case utf8.Valid(c.Blob) && !strings.ContainsRune(string(c.Blob), 0):
		return c.Text + string(c.Blob)
	}
	return leftOut(c.MIMEType, c.Blob)
}

func (r *Result) takeImage(data []byte) string {
	if len(r.Images) == maxImages {
		return fmt.Sprintf("[an image is left out, since a result shows at most %d]", maxImages)
	}
	image, err := picture.Load(data)
	if err != nil {
		return fmt.Sprintf("[an image is left out: %v]", err)
	}
	r.Images = append(r.Images, image)
	return fmt.Sprintf("[image %d, %dx%d]", len(r.Images), image.Width, image.Height)
}

func leftOut(mediaType string, data []byte) string {
	return fmt.Sprintf("[%s of %s, which cannot be shown]", output.Bytes(int64(len(data))), cmp.Or(mediaType, "data"))
}
