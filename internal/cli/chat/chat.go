// Package chat is a conversation with a session, in a terminal or over pipes.
//
// It is a pure client of api.Service: it draws the log, shows the status that the
// service reports, and sends slash commands as the messages that they are.
package chat

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/dogged/dogged/internal/api"
)

// Options say which session to chat with, and where.
type Options struct {
	Session string
	// Message, if it has text or files, is sent first. It gets an id if it has none.
	Message api.Message
	In      io.Reader
	Out     io.Writer
	// UntilPlanDecided ends the chat once a plan is approved or declined.
	UntilPlanDecided bool
	// Typing, if set, is told now and then that a message to a session is being typed.
	Typing func(ctx context.Context, session string) error
}

// Run chats until the person leaves, or ctx ends. The session's work goes on
// afterwards. Unless both In and Out are terminals it takes one message a line
// and, at the end of In, waits for the session to stop working.
func Run(ctx context.Context, svc api.Service, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	session, err := svc.Get(ctx, opts.Session)
	if err != nil {
		return err
	}
	_, typed := terminal(opts.In)
	if _, drawn := terminal(opts.Out); typed && drawn && os.Getenv("TERM") != "dumb" {
		return runTerminal(ctx, svc, session, opts)
	}
	return runLines(ctx, svc, session, opts)
}

// terminal returns the descriptor of a stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}
