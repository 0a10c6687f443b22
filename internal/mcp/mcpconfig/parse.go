package mcpconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	maxEntries = 200
	// maxBrackets bounds a file's nesting, since the parser recurses.
	maxBrackets = 10_000
)

// Parse reads the entries of a file, sorted by name. Comments and trailing commas are
// allowed. The file's name tells only whether it is opencode's, which has other settings too.
func Parse(file, text string) ([]Entry, error) {
	_, top, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	listed := top
	if key := wrapperOf(top); key != "" {
		if listed = nil; json.Unmarshal(top[key], &listed) != nil {
			return nil, fmt.Errorf(`%q is not an object; write {"NAME": {"command": ...}}`, key)
		}
	} else if strings.HasPrefix(path.Base(file), "opencode.") {
		return nil, nil
	} else {
		listed = maps.Clone(top)
		maps.DeleteFunc(listed, func(_ string, value json.RawMessage) bool { return !bytes.HasPrefix(value, []byte("{")) })
	}
	if len(listed) > maxEntries {
		return nil, fmt.Errorf("a file can list at most %d servers; remove some", maxEntries)
	}
	var entries []Entry
	inputs := inputsOf(top["inputs"])
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		e := parseEntry(name, listed[name])
		e.inputs = inputs
		entries = append(entries, e)
	}
	return entries, nil
}

// parseJSON returns the text's syntax, with its comments, and its top level.
func parseJSON(text string) (syntax hujson.Value, top map[string]json.RawMessage, err error) {
	if strings.Count(text, "{")+strings.Count(text, "[") > maxBrackets {
		return syntax, nil, fmt.Errorf("it has over %d objects and lists; remove some", maxBrackets)
	}
	text += "\n" // which ends a last comment
	if syntax, err = hujson.Parse([]byte(text)); err != nil {
		var onlyComments error
		if syntax, onlyComments = hujson.Parse([]byte(text + "{}\n")); onlyComments != nil {
			// The parser's reason may quote a secret that lacks its quotes.
			place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
			return syntax, nil, fmt.Errorf("this is not JSON at %s; look there for a missing comma, quote or bracket", place)
		}
	}
	standard := syntax.Clone()
	standard.Standardize()
	if json.Unmarshal(standard.Pack(), &top) != nil || top == nil {
		return syntax, nil, errors.New(`this is not a JSON object; write {"mcpServers": {...}}`)
	}
	return syntax, top, nil
}

// wrapperOf gives the key under which the servers are, or "" if they are at the top.
func wrapperOf(top map[string]json.RawMessage) string {
	for _, key := range []string{"mcpServers", "servers", "mcp"} {
		var server struct{ Command, URL string } // that happens to have this name
		if value, ok := top[key]; ok && (json.Unmarshal(value, &server) != nil || server.Command+server.URL == "") {
			return key
		}
	}
	return ""
}

func inputsOf(list json.RawMessage) map[string]string {
	var inputs []struct {
		ID      string
		Default *string
	}
	_ = json.Unmarshal(list, &inputs) // an input that cannot be read has no default
	defaults := map[string]string{}
	for _, input := range inputs {
		if input.Default != nil {
			defaults[input.ID] = *input.Default
		}
	}
	return defaults
}

// written is an entry in any dialect.
type written struct {
	Type, EnvFile, Cwd        string
	URL, ServerURL, HTTPURL   string
	Command                   words
	Args                      words
	Env, Environment, Headers map[string]scalar
	Enabled                   *bool
	Disabled                  bool
	Timeout                   json.Number
	OAuth                     json.RawMessage
}

func parseEntry(name string, data json.RawMessage) Entry {
	var w written
	err := json.Unmarshal(data, &w)
	e := Entry{
		Name: name, Transport: w.Type, Disabled: w.Disabled || w.Enabled != nil && !*w.Enabled,
		Env: merged(w.Env, w.Environment), EnvFile: w.EnvFile, Dir: w.Cwd,
		URL: strings.TrimSpace(cmp.Or(w.URL, w.ServerURL, w.HTTPURL)), Headers: merged(w.Headers),
	}
	e.Timeout, _ = w.Timeout.Float64()
	for i, word := range slices.Concat(w.Command, w.Args) {
		if i == 0 && len(w.Command) > 0 {
			e.Command = string(word)
		} else {
			e.Args = append(e.Args, string(word))
		}
	}
	if err == nil && bytes.HasPrefix(w.OAuth, []byte("{")) { // opencode also has false
		err = json.Unmarshal(w.OAuth, &e.OAuth)
	}
	e.Problem = e.settle()
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		e.Problem = fmt.Errorf("%s cannot be a JSON %s; correct it", cmp.Or(strings.ToLower(wrong.Field), "an entry"), wrong.Value)
	} else if err != nil {
		e.Problem = errors.New("its timeout is not a number; give milliseconds")
	}
	return e
}

// A scalar is a string, or a number or truth value that stands for one.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"{[n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// words are a list of scalars, or a single one.
type words []scalar

func (w *words) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], "[n") {
		return json.Unmarshal(data, (*[]scalar)(w))
	}
	*w = make(words, 1)
	return json.Unmarshal(data, &(*w)[0])
}

func merged(tables ...map[string]scalar) (all map[string]string) {
	for _, table := range tables {
		for key, value := range table {
			if all == nil {
				all = map[string]string{}
			}
			all[key] = string(value)
		}
	}
	return all
}
