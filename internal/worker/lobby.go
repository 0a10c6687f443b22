package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the scripts
	"errors"
	"io"
	"path"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/model"
)

var (
	//go:embed lobby.sh
	lobbyScript string
	//go:embed connect.sh
	connectScript string
)

// maxLines bounds the connections of one run. A program makes one, and one for each sub-agent.
const maxLines = 256

// lobby is where a worker meets Dogged: a private temporary folder in the computer, with
// named pipes that lead to an MCP server. Nothing listens, so it needs no port and no token,
// works behind every kind of wall, and is gone with the run.
type lobby struct {
	folder, home string
	requests     chan request

	computer computer.Computer
	server   *mcp.Server
	stop     context.CancelFunc
	tasks    sync.WaitGroup
}

// request is a call of one of Dogged's tools, which waits for its result.
type request struct {
	name, args string
	answer     chan model.Result
}

// conversation is a command's two streams.
type conversation struct {
	io.ReadCloser
	io.WriteCloser
}

func openLobby(ctx context.Context, c computer.Computer, tools []model.ToolSpec) (_ *lobby, err error) {
	// It outlives the call that opens it.
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	l := &lobby{computer: c, requests: make(chan request), stop: stop}
	l.server = mcp.NewServer(&mcp.Implementation{Name: serverName, Version: "1"}, nil)
	for _, t := range tools {
		l.server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema},
			func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return l.ask(ctx, life, r.Params)
			})
	}
	defer func() {
		if err != nil {
			l.close()
		}
	}()

	door, err := l.converse(life, computer.Command{Script: lobbyScript, Env: []string{"homes=" + homes}})
	if err != nil {
		return nil, err
	}
	names := bufio.NewScanner(door)
	for _, name := range []*string{&l.folder, &l.home} {
		if !names.Scan() {
			return nil, errors.New("the computer cannot make a temporary folder with a named pipe; it needs mktemp and mkfifo, and a $TMPDIR that can be written")
		}
		*name = names.Text()
	}
	l.tasks.Go(func() {
		for n := 0; n < maxLines && names.Scan(); n++ {
			l.serve(life, path.Join(l.folder, path.Base(names.Text())))
		}
	})
	return l, l.put("connect", []byte(connectScript))
}

// connect is the command that a program starts as its MCP server.
func (l *lobby) connect() []string { return []string{"/bin/sh", path.Join(l.folder, "connect")} }

func (l *lobby) put(name string, data []byte) error {
	return l.computer.WriteFile(path.Join(l.folder, name), bytes.NewReader(data), 0o600)
}

// serve leaves a line that cannot be served alone: the program reports that its server is missing.
func (l *lobby) serve(life context.Context, line string) {
	c, err := l.converse(life, computer.Command{Script: `cat "$line/up" & exec cat >"$line/down"`, Env: []string{"line=" + line}})
	if err != nil {
		return
	}
	if session, err := l.server.Connect(life, &mcp.IOTransport{Reader: c.ReadCloser, Writer: c.WriteCloser}, nil); err == nil {
		l.tasks.Go(func() { _ = session.Wait() })
	}
}

// converse starts a command that lasts at most as long as the lobby.
func (l *lobby) converse(life context.Context, cmd computer.Command) (conversation, error) {
	from, output := io.Pipe()
	input, to := io.Pipe()
	cmd.Output, cmd.Dialogue = output, &computer.Dialogue{Input: input, Errors: io.Discard}
	p, err := l.computer.Start(life, cmd)
	if err != nil {
		return conversation{}, err
	}
	l.tasks.Go(func() {
		select {
		case <-p.Done():
		case <-life.Done():
		}
		output.Close()
		to.Close()
		p.End()
	})
	return conversation{from, to}, nil
}

func (l *lobby) ask(ctx, life context.Context, call *mcp.CallToolParamsRaw) (*mcp.CallToolResult, error) {
	r := request{name: call.Name, args: cmp.Or(string(call.Arguments), "{}"), answer: make(chan model.Result, 1)}
	for requests := l.requests; ; requests = nil {
		select {
		case requests <- r:
		case result := <-r.answer:
			content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
			for _, image := range result.Images {
				content = append(content, &mcp.ImageContent{Data: image.Data, MIMEType: image.MediaType})
			}
			return &mcp.CallToolResult{Content: content, IsError: result.Failed}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-life.Done():
			return nil, life.Err()
		}
	}
}

func (l *lobby) close() {
	l.stop()
	l.tasks.Wait()
}
