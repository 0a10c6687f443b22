package openai

import (
	"encoding/json"
	"strings"
)

// A reasoningDetail is an element of OpenRouter's reasoning_details. Its fields
// depend on the model behind it, so all are kept.
type reasoningDetail map[string]json.RawMessage

// detailJoiner puts details that were streamed in pieces back together: a
// signature covers the whole text, and is rejected beside a part of it.
type detailJoiner struct {
	details []reasoningDetail
	// The last detail's text is gathered here, for the field of this name.
	field string
	text  strings.Builder
}

func (j *detailJoiner) add(piece reasoningDetail) {
	if !j.continues(piece) {
		j.details = append(j.joined(), reasoningDetail{})
		j.text.Reset()
		switch piece.get("type") {
		case "reasoning.text":
			j.field = "text"
		case "reasoning.summary":
			j.field = "summary"
		default:
			j.field = ""
		}
	}
	j.text.WriteString(piece.get(j.field))
	last := j.details[len(j.details)-1]
	for name, value := range piece {
		if empty := string(value) == "null" || string(value) == `""`; !empty || last[name] == nil {
			last[name] = value
		}
	}
}

func (j *detailJoiner) continues(piece reasoningDetail) bool {
	if j.field == "" {
		return false
	}
	last := j.details[len(j.details)-1]
	afterSignature := last.get("signature") != "" && piece.get(j.field) != ""
	return !afterSignature && piece.get("type") == last.get("type") && string(piece["index"]) == string(last["index"])
}

// joined returns the details so far.
func (j *detailJoiner) joined() []reasoningDetail {
	if j.text.Len() > 0 {
		j.details[len(j.details)-1][j.field], _ = json.Marshal(j.text.String()) // strings always encode
	}
	return j.details
}

// get returns a field that is a string, or "".
func (d reasoningDetail) get(name string) string {
	var s string
	_ = json.Unmarshal(d[name], &s)
	return s
}
