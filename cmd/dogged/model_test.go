package main

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// wires are by the provider that speaks each.
var wires = map[string]model.Wire{"anthropic": model.Messages, "openai": model.Responses, "compatible": model.Chat}

// newConversations excuses a new session, a judge and a hand-off from extending an earlier request.
var newConversations = modeltest.AllowRestart(func(r *modeltest.Request) bool { return r.Replies() == 0 })

// modelEnv points dogged at a server, at the server's price.
func modelEnv(server *modeltest.Server, provider string) []string {
	return []string{
		"DOGGED_MODEL=" + provider + "/scripted",
		"DOGGED_BASE_URL=" + server.URL(wires[provider]),
		"DOGGED_PRICE=2,10",
		"DOGGED_CONTEXT_WINDOW=200000",
		"ANTHROPIC_API_KEY=made-up-key",
		"OPENAI_API_KEY=made-up-key",
	}
}

// parseReplies reads a model's script, which has one reply a line:
//
//	say TEXT
//	shell COMMAND
//	call TOOL JSON
//	complete|ask|block TEXT   call the goal tool
//	findings VERDICT...       as the judge, one for each criterion
//	costly TOKENS REPLY       a reply that is billed as that long
//	overloaded|badkey         a fault of the service
//	for WORD REPLY            the next reply of the sub-agent whose task begins with the word
//	repeat                    go back to the first line
//
// A request without tools, such as for a hand-off, takes no line. A review allows
// any command but one with the word "doubtful".
func parseReplies(text string) modeltest.Script {
	text, repeats := strings.CutSuffix(strings.TrimSpace(text), "\nrepeat")
	var lines []string
	children := map[string][]string{}
	for line := range strings.SplitSeq(text, "\n") {
		if fields := strings.SplitN(line, " ", 3); fields[0] == "for" {
			children[fields[1]] = append(children[fields[1]], fields[2])
		} else {
			lines = append(lines, line)
		}
	}
	var used atomic.Int64
	return func(r *modeltest.Request) modeltest.Reply {
		if _, command, reviews := strings.Cut(r.Text(), "<command>"); reviews && len(r.Tools) == 0 {
			return verdict(command)
		}
		if len(r.Tools) == 0 {
			return modeltest.Say("Notes by the model.")
		}
		if own := children[strings.Fields(r.Messages[0].Text())[0]]; r.Replies() < len(own) {
			return parseReply(own[r.Replies()])
		}
		n := int(used.Add(1)) - 1
		if n >= len(lines) && !repeats {
			return modeltest.Unexpected("the replies ran out; the model was last told %q", r.Last())
		}
		return parseReply(lines[n%len(lines)])
	}
}

func verdict(command string) modeltest.Reply {
	if strings.Contains(command, "doubtful") {
		return modeltest.Say(`{"verdict":"ask","reason":"It looks doubtful."}`)
	}
	return modeltest.Say(`{"verdict":"allow","reason":"It is ordinary."}`)
}

func parseReply(line string) modeltest.Reply {
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "say":
		return modeltest.Say(rest)
	case "shell":
		return modeltest.Shell(rest)
	case "call":
		name, args, _ := strings.Cut(rest, " ")
		return modeltest.Call(name, args)
	case "complete", "ask", "block":
		return modeltest.Call("goal", map[string]string{"action": verb, "summary": rest})
	case "findings":
		return findings(strings.Fields(rest))
	case "costly":
		count, reply, _ := strings.Cut(rest, " ")
		if tokens, err := strconv.Atoi(count); err == nil {
			return parseReply(reply).Padded(tokens)
		}
	case "overloaded":
		return modeltest.Overloaded()
	case "badkey":
		return modeltest.BadKey()
	}
	return modeltest.Unexpected("%q is not a reply", line)
}

func findings(verdicts []string) modeltest.Reply {
	list := make([]map[string]any, len(verdicts))
	for i, verdict := range verdicts {
		list[i] = map[string]any{"criterion": i + 1, "verdict": verdict, "evidence": fmt.Sprint("evidence ", i+1)}
	}
	return modeltest.Call("findings", map[string]any{"findings": list})
}
