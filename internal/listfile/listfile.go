// Package listfile reads and rewrites TOML files that hold only lists of strings,
// and that people also edit.
package listfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A List is one key of a file.
type List struct {
	Key     string
	Entries *[]string
	Check   func(entry string) error
}

// Decode fills the lists from text, in which one string may stand for a list of one.
// Any other key is an error, since a misspelt rule would be a rule that does not
// hold. Errors name the line.
func Decode(text string, lists []List) error {
	var values map[string]toml.Primitive
	meta, err := toml.Decode(text, &values)
	if err != nil {
		return explain(err, `; write lists as in `+lists[0].Key+` = ["one", "two"], with straight quotes`)
	}
	for _, key := range meta.Keys() {
		if len(key) > 1 { // for which the library has no position
			before := text[:max(0, strings.Index(text, key[0]+"."))]
			return fmt.Errorf("line %d: %s is not a key of this file, which has no dotted keys or [sections]", strings.Count(before, "\n")+1, key)
		}
		if err := meta.PrimitiveDecode(values[key[0]], &decoder{key[0], lists}); err != nil {
			return explain(err, "")
		}
	}
	return nil
}

func explain(err error, advice string) error {
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return fmt.Errorf("line %d: %s%s", max(parse.Position.Line, 1), parse.Message, advice)
	}
	return err
}

// A decoder is a toml.Unmarshaler, to whose errors the library adds the position.
type decoder struct {
	key   string
	lists []List
}

func (d *decoder) UnmarshalTOML(value any) error {
	i := slices.IndexFunc(d.lists, func(l List) bool { return l.Key == d.key })
	if i < 0 {
		var keys []string
		for _, l := range d.lists {
			keys = append(keys, l.Key)
		}
		return fmt.Errorf("%q is not a key of this file, which has %s and no [sections]", d.key, strings.Join(keys, ", "))
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	for _, item := range items {
		entry, ok := item.(string)
		if !ok {
			return fmt.Errorf(`%s must be a list of strings, as in %[1]s = ["one", "two"]`, d.key)
		}
		entry = strings.TrimSpace(entry)
		if err := d.lists[i].Check(entry); err != nil {
			return fmt.Errorf("%s: %w", d.key, err)
		}
		*d.lists[i].Entries = append(*d.lists[i].Entries, entry)
	}
	return nil
}
