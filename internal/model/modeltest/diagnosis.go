package modeltest

import "strings"

// diagnosis is what a service makes of a request and the one that it names. Like the
// real ones it compares prompts only, and so says nothing of an entry that has lapsed.
type diagnosis struct {
	finding finding
	tokens  int // of the earlier prompt, from the difference on
}

type finding int

const (
	notAsked finding = iota
	notFound
	extends
	modelChanged
	toolsChanged
	systemChanged
	tuningChanged
	messagesChanged
)

func diagnose(earlier, req *Request) diagnosis {
	switch {
	case req.comparedTo == "":
		return diagnosis{}
	case earlier == nil:
		return diagnosis{finding: notFound}
	}
	at := sharedBlocks(earlier, req)
	differsIn := func(label string) bool {
		is := func(r *Request) bool { return at < len(r.blocks) && strings.HasPrefix(r.blocks[at].source, label+" ") }
		return is(earlier) || is(req)
	}
	if at == 0 {
		return diagnosis{modelChanged, earlier.Tokens}
	}
	lost := earlier.Tokens - earlier.blocks[at-1].total
	switch {
	case differsIn("tool"):
		return diagnosis{toolsChanged, lost}
	case differsIn("system"):
		return diagnosis{systemChanged, lost}
	case earlier.tuning != req.tuning:
		return diagnosis{tuningChanged, earlier.Tokens}
	case at < len(earlier.blocks):
		return diagnosis{messagesChanged, lost}
	}
	return diagnosis{finding: extends}
}

func messagesDiagnostics(d diagnosis) object {
	reason := object{"type": "unavailable"}
	switch d.finding {
	case notAsked, extends:
		return nil
	case notFound:
		reason["type"] = "previous_message_not_found"
	case modelChanged, toolsChanged, systemChanged, messagesChanged:
		names := map[finding]string{modelChanged: "model", toolsChanged: "tools", systemChanged: "system", messagesChanged: "messages"}
		reason = object{"type": names[d.finding] + "_changed", "cache_missed_input_tokens": d.tokens}
	}
	return object{"cache_miss_reason": reason}
}

func responsesDiagnostics(d diagnosis) object {
	reason := "input_changed"
	switch d.finding {
	case notAsked:
		return nil
	case notFound:
		return object{"type": "comparison_response_not_found"}
	case extends:
		return object{"type": "cache_hit"}
	case modelChanged:
		reason = "model_changed"
	case toolsChanged:
		reason = "tools_changed"
	case tuningChanged: // the service has a name for each setting, of which callers here vary this one
		reason = "prompt_cache_key_changed"
	}
	return object{"type": "cache_miss", "reason": reason, "cache_missed_tokens": d.tokens}
}
