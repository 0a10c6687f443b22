package skill

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// maxFrontBytes bounds what is given to the YAML parser.
const maxFrontBytes = 64 << 10

// Body is a SKILL.md without its front matter.
func Body(text string) string {
	_, body, _ := split(text)
	return body
}

// split parts front matter from body, and says if the fences are not as they should be.
func split(text string) (front, body, warning string) {
	isFence := func(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "---" }
	text = strings.TrimSpace(text)
	first, rest, _ := strings.Cut(text, "\n")
	if !isFence(first) {
		return "", text, "there is no front matter; begin with a name and a description between lines of ---"
	}
	at := 0
	for line := range strings.Lines(rest) {
		if isFence(line) || strings.TrimRightFunc(line, unicode.IsSpace) == "..." {
			return rest[:at], strings.TrimSpace(rest[at+len(line):]), ""
		}
		at += len(line)
	}
	front, body, _ = strings.Cut(rest, "\n\n")
	return front, strings.TrimSpace(body), "the front matter does not end; put a line of --- after it"
}

// A field is one entry of the front matter.
type field struct {
	key   string
	value *yaml.Node
}

// decodeFields reads a YAML mapping as nodes, so that no alias is expanded, and
// `name: 010` keeps its spelling.
func decodeFields(front string) (fields []field, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(front), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a list of KEY: VALUE")
	}
	for i := 0; i+1 < len(top.Content); i += 2 {
		value := top.Content[i+1]
		fields = append(fields, field{top.Content[i].Value, cmp.Or(value.Alias, value)})
	}
	return fields, nil
}

// salvageFields reads front matter that is not YAML, one entry at a time. An entry that
// is not YAML even by itself, most often for a colon in its text, is taken as it stands.
func salvageFields(front string) (fields []field) {
	for _, entry := range entriesOf(front) {
		if decoded, err := decodeFields(entry); err == nil {
			fields = append(fields, decoded...)
		} else if key, text, found := strings.Cut(entry, ":"); found {
			fields = append(fields, field{strings.TrimSpace(key), &yaml.Node{Kind: yaml.ScalarNode, Value: plain(text)}})
		}
	}
	return fields
}

// entriesOf cuts text before each line that begins with a word and a colon.
func entriesOf(front string) (entries []string) {
	start, at := 0, 0
	for line := range strings.Lines(front) {
		if key, _, found := strings.Cut(line, ":"); found && at > 0 && key != "" && !strings.ContainsFunc(key, unicode.IsSpace) {
			entries, start = append(entries, front[start:at]), at
		}
		at += len(line)
	}
	return append(entries, front[start:])
}

// plain is a value's text without the YAML that was attempted around it.
func plain(text string) string {
	words := strings.Fields(text)
	if len(words) > 0 && strings.Trim(words[0], ">|+-") == "" {
		words = words[1:]
	}
	text = strings.Join(words, " ")
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsRune(`"'`, rune(text[0])) {
		return text[1:last]
	}
	return text
}

// textOf words any value as text.
func textOf(value *yaml.Node) string {
	if value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
		return strings.TrimSpace(value.Value)
	}
	var text strings.Builder
	for i, item := range value.Content {
		if value.Kind == yaml.MappingNode && i%2 == 1 {
			text.WriteString(": ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(textOf(item))
	}
	return text.String()
}
