package channel

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

const commandRoom = 4000

// Command is the person's own shell command. The text reaches it in a variable, and so stays text.
type Command string

// Idempotent implements Sender.
func (Command) Idempotent() bool { return false }

// Send implements Sender.
func (c Command) Send(ctx context.Context, m Message) error {
	var session string
	if !m.Digest {
		session = m.Alerts[0].Session
	}
	run := exec.CommandContext(ctx, "sh", "-c", string(c))
	run.Env = append(os.Environ(), "DOGGED_SESSION="+session, "DOGGED_NOTICE="+m.Text(commandRoom))
	if err := run.Start(); err != nil {
		return &NotSentError{Err: err}
	}
	switch err := run.Wait(); {
	case err == nil:
		return nil
	case run.ProcessState.Exited():
		return &NotSentError{Err: fmt.Errorf("the command ended with %w", err), Final: true}
	default:
		return fmt.Errorf("the command did not finish: %w", err)
	}
}
