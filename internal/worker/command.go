package worker

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
)

// A command that Dogged does not know has no stream and no MCP. Its output is its reply,
// and the last line of that may call a tool.

const (
	callMark = "DOGGED "
	// commandStep is the id under which the whole command shows as one step.
	commandStep = "command"
	// A quota notice is short, and is the last thing that a command prints.
	noticeLines = 3
	noticeBytes = 400
	replyRoom   = 8000
)

// commandEnded reads the output of a command that has exited.
func (r *run) commandEnded(j Job, status int) (string, *model.Call, *model.Error) {
	printed, complaints := r.stream.takeWords(), r.stream.show(r.complaints, stepRoom)
	r.stream.result(commandStep, complaints, status != 0)
	notice := strings.TrimSpace(lastLines(printed, noticeLines) + "\n" + lastLines(complaints, noticeLines))
	switch short := len(printed) <= noticeBytes; {
	case status == 126 || status == 127:
		return "", nil, &model.Error{Fault: model.Rejected, Message: fmt.Sprintf(
			"the worker's command cannot be run: %s\nCheck --worker; in an isolated computer it must be in the workspace, on the PATH or named by --allow", notice)}
	case (status != 0 || short) && find(quotaNotice, notice) != nil:
		return "", nil, r.failure(j, model.Quota, notice)
	case status != 0:
		return strings.TrimSpace(fmt.Sprintf("%s\n%s\n[the worker exited with status %d]", output.Clip(printed, replyRoom), lastLines(complaints, 10), status)), nil, nil
	}

	last := lastLines(printed, 1)
	order, calls := strings.CutPrefix(strings.Trim(last, "`"), callMark)
	if calls {
		printed = strings.TrimSpace(strings.TrimSuffix(printed, last))
	}
	printed = output.Clip(printed, replyRoom)
	switch name, args, _ := strings.Cut(strings.TrimSpace(order), " "); {
	case calls && name != "continue":
		return printed, &model.Call{Name: name, Args: cmp.Or(args, "{}")}, nil
	case !calls && j.Claims && r.calls == 0: // one that has used MCP says so there
		summary := cmp.Or(lastLines(printed, 10), "The worker's command exited with status 0.")
		return printed, &model.Call{Name: "goal", Args: encode(object{"action": "complete", "summary": summary})}, nil
	default:
		return printed, nil, nil
	}
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
