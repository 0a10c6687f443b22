package modeltest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/model"
)

// wording is how a service complains about calls and results. Each format
// takes a call's id.
type wording struct {
	unanswered, orphan, answeredTwice, reused, unreasoned string
}

var wordings = map[model.Wire]wording{
	model.Messages: {
		unanswered:    "`tool_use` ids were found without `tool_result` blocks immediately after: %s",
		orphan:        "unexpected `tool_use_id` found in `tool_result` blocks: %s",
		answeredTwice: "each tool_use must have a single result. Found multiple `tool_result` blocks with id: %s",
		reused:        "`tool_use` ids must be unique: %s",
		unreasoned:    "Expected `thinking` or `redacted_thinking`, but found `tool_use` %s",
	},
	model.Responses: {
		unanswered:    "No tool output found for function call %s",
		orphan:        "No tool call found for function call output with call_id %s",
		answeredTwice: "Duplicate function call output with call_id %s",
		reused:        "Duplicate function call with call_id %s",
		unreasoned:    "Item %s of type 'function_call' was provided without its required 'reasoning' item",
	},
	model.Chat: {
		unanswered:    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id': %s",
		orphan:        "Messages with role 'tool' must be a response to a preceding message with 'tool_calls': %s",
		answeredTwice: "Duplicate tool message for 'tool_call_id' %s",
		reused:        "Duplicate value for 'tool_call_id' %s",
		unreasoned:    "The `reasoning_content` that came with %s must be passed back to the API",
	},
}

// checkPairs requires that each call is answered once, at the head of the next
// message, and that nothing else is.
func checkPairs(req *Request) error {
	if len(req.Messages) == 0 {
		return errors.New("messages: at least one message is required")
	}
	say := wordings[req.Wire]
	answered := map[string]bool{} // holds every call so far
	var open []string
	for _, m := range req.Messages {
		for _, p := range m.Parts {
			switch {
			case p.Kind == model.ResultPart:
				id := p.Result.CallID
				done, known := answered[id]
				if !known {
					return fmt.Errorf(say.orphan, id)
				}
				if done {
					return fmt.Errorf(say.answeredTwice, id)
				}
				answered[id] = true
				open = slices.DeleteFunc(open, func(other string) bool { return other == id })
			case p.Kind == model.CallPart:
				if _, known := answered[p.Call.ID]; known {
					return fmt.Errorf(say.reused, p.Call.ID)
				}
				answered[p.Call.ID] = false
				open = append(open, p.Call.ID)
			case m.Role == model.User && len(open) > 0:
				return fmt.Errorf(say.unanswered, open[0])
			}
		}
		if m.Role == model.User && len(open) > 0 {
			break
		}
	}
	if len(open) > 0 {
		return fmt.Errorf(say.unanswered, open[0])
	}
	return nil
}

// checkReasoning requires that a call comes back with the reasoning that led
// to it, if it comes back to the same model. Messages lets older reasoning go,
// and asks only for that of the last reply.
func checkReasoning(req *Request, reasoned map[string]string) error {
	messages := req.Messages
	if req.Wire == model.Messages {
		messages = messages[max(0, len(messages)-2):]
	}
	for _, m := range messages {
		for _, p := range m.Parts {
			if p.Kind == model.ReasoningPart {
				break
			}
			if p.Kind == model.CallPart && reasoned[p.Call.ID] == req.Model {
				return fmt.Errorf(wordings[req.Wire].unreasoned, p.Call.ID)
			}
		}
	}
	return nil
}
