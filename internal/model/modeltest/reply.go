package modeltest

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/dogged/dogged/internal/model"
)

// Script decides each reply. It may block, and it is called concurrently if
// requests arrive so. The server adds nothing that depends on earlier requests
// but ids, so a script that reads only its argument can be replayed from any point.
type Script func(*Request) Reply

// Sequence gives the replies in order of arrival. Running out is a problem.
func Sequence(replies ...Reply) Script {
	var used atomic.Int64
	return func(req *Request) Reply {
		if n := int(used.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return Unexpected("the script ran out after %d replies; the model was last told %.300q", len(replies), req.Last())
	}
}

// Reply is what the model does with one request. Its methods return changed
// copies. The zero Reply finishes without saying anything.
type Reply struct {
	parts   []part
	padding int
	ending  ending
	fault   *fault
}

// part is a block of a reply.
type part struct {
	kind model.PartKind
	text string // or a call's arguments
	name string // of a call
	id   string // set when the reply is sent
}

// ending is how a stream stops.
type ending int

const (
	finished   ending = iota
	truncated         // at the request's allowance
	windowFull        // at the end of the window
	refused
	cut
	hung
	failed
)

// Say replies with text.
func Say(text string) Reply {
	return Reply{parts: []part{{kind: model.TextPart, text: text}}}
}

// Shell calls the shell tool.
func Shell(command string) Reply { return Call("shell", map[string]string{"command": command}) }

// Call calls a tool. Arguments are encoded as JSON, except that a string is
// sent as it is, so that it can be malformed, and nil means none.
func Call(name string, args any) Reply {
	text, raw := args.(string)
	switch {
	case args == nil:
		text = "{}"
	case !raw:
		encoded, err := json.Marshal(args)
		if err != nil {
			return Unexpected("the arguments for %s cannot be encoded: %v", name, err)
		}
		text = string(encoded)
	}
	return Reply{parts: []part{{kind: model.CallPart, name: name, text: text}}}
}

// Refuse declines to answer, as a model or its content filter may.
func Refuse() Reply { return Reply{ending: refused} }

// Hang sends the first event, then nothing until the caller leaves.
func Hang() Reply { return Reply{ending: hung} }

// StreamError starts a stream and then reports a transient error inside it.
func StreamError() Reply { return Reply{ending: failed} }

// Unexpected rejects the request and makes that one of the server's Problems.
func Unexpected(format string, args ...any) Reply {
	return Reply{fault: &fault{kind: invalid, message: fmt.Sprintf(format, args...)}}
}

// And continues the reply with another: text, parallel calls, or an ending
// such as Hang.
func (r Reply) And(other Reply) Reply {
	r.parts = slices.Concat(r.parts, other.parts)
	r.padding += other.padding
	if other.ending != finished {
		r.ending = other.ending
	}
	if other.fault != nil {
		r.fault = other.fault
	}
	return r
}

// Thinking puts reasoning before the reply. If the reply has calls, the caller
// must send the reasoning back with them.
func (r Reply) Thinking(text string) Reply {
	r.parts = slices.Concat([]part{{kind: model.ReasoningPart, text: text}}, r.parts)
	return r
}

// Padded bills the reply as at least that many tokens, or the whole allowance
// if that is less. The content is not shortened by it.
func (r Reply) Padded(tokens int) Reply {
	r.padding = tokens
	return r
}

// Cut drops the connection midway through the last call's arguments, or
// through the last text if there is no call.
func (r Reply) Cut() Reply {
	r.parts, r.ending = halved(r.parts), cut
	return r
}

// Truncated stops where Cut would, but properly, as if the allowance had run out.
func (r Reply) Truncated() Reply {
	r.parts, r.ending = halved(r.parts), truncated
	return r
}

func halved(parts []part) []part {
	last := len(parts) - 1
	for i, p := range parts {
		if p.kind == model.CallPart {
			last = i
		}
	}
	parts = slices.Clone(parts[:last+1])
	if last >= 0 {
		parts[last].text = head(parts[last].text, len(parts[last].text)/2)
	}
	return parts
}
