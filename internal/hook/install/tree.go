package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/plainjson"
)

// A node is a value in a file, with what it takes to add to it in the file's own layout.
type node struct {
	*hujson.Value
	margin, step string // the indentation of its line, and of each level
}

func rootOf(tree *hujson.Value) node {
	root := node{Value: tree, step: "  "}
	if members := tree.Value.(*hujson.Object).Members; len(members) > 0 {
		space := string(members[0].Name.BeforeExtra)
		if _, indented := strings.CutSuffix(strings.TrimRight(space, " \t"), "\n"); indented {
			root.step = space[strings.LastIndex(space, "\n")+1:]
		}
	}
	return root
}

func (n node) inner(v *hujson.Value) node { return node{v, n.margin + n.step, n.step} }

// ensure returns an object's member, which it adds if need be.
func (n node) ensure(name string, empty hujson.ValueTrimmed) (node, error) {
	v := n.Find("/" + name)
	switch {
	case v == nil:
		return n.add(name, empty), nil
	case v.Value.Kind() == 'n':
		v.Value = empty
	case v.Value.Kind() != empty.Kind():
		return node{}, fmt.Errorf("its %q should start with %c", name, empty.Kind())
	}
	return n.inner(v), nil
}

// add appends a member to an object.
func (n node) add(name string, value hujson.ValueTrimmed) node {
	o := n.Value.Value.(*hujson.Object)
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: n.open(&o.AfterExtra, len(o.Members)), Value: literal(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	}
	if last := len(o.Members) - 1; last >= 0 {
		member.Value.AfterExtra = trailingComma(o.Members[last].Value)
	}
	o.Members = append(o.Members, member)
	return n.inner(&o.Members[len(o.Members)-1].Value)
}

// push appends an element to an array.
func (n node) push(value hujson.ValueTrimmed) node {
	a := n.Value.Value.(*hujson.Array)
	element := hujson.Value{BeforeExtra: n.open(&a.AfterExtra, len(a.Elements)), Value: value}
	if last := len(a.Elements) - 1; last >= 0 {
		element.AfterExtra = trailingComma(a.Elements[last])
	}
	a.Elements = append(a.Elements, element)
	return n.inner(&a.Elements[len(a.Elements)-1])
}

// open returns the space before a new entry, and puts the bracket that closes a first one on its own line.
func (n node) open(closing *hujson.Extra, entries int) hujson.Extra {
	if entries == 0 && len(*closing) == 0 {
		*closing = hujson.Extra("\n" + n.margin)
	}
	return hujson.Extra("\n" + n.margin + n.step)
}

// trailingComma gives a new last entry a comma if the old one had it.
func trailingComma(last hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

// endWith makes an entry the last. Any space after it would be written with a comma, which plain JSON does not allow.
func endWith(last *hujson.Value, comma hujson.Extra) {
	if last.AfterExtra.IsStandard() {
		last.AfterExtra = comma
	}
}

// literal leaves & and < readable.
func literal(s string) hujson.Literal {
	quoted, _ := plainjson.Marshal(s) // any string can be encoded
	return quoted
}

// text is "" unless v is a string or a number.
func text(v *hujson.Value) string {
	if v == nil || v.Value.Kind() != '"' && v.Value.Kind() != '0' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}

// elements is nil unless v is an array.
func elements(v *hujson.Value) []hujson.Value {
	if v == nil || v.Value.Kind() != '[' {
		return nil
	}
	return v.Value.(*hujson.Array).Elements
}

func dropElements(v *hujson.Value, unwanted func(hujson.Value) bool) (dropped bool) {
	all := elements(v)
	if len(all) == 0 {
		return false
	}
	comma := trailingComma(all[len(all)-1])
	kept := slices.DeleteFunc(all, unwanted)
	if len(kept) == len(all) {
		return false
	}
	if len(kept) > 0 {
		endWith(&kept[len(kept)-1], comma)
	}
	v.Value.(*hujson.Array).Elements = kept
	return true
}

// dropMember removes a member from one of root's objects, and that object too if it is then empty.
func dropMember(root *hujson.Value, outer, name string) {
	drop := func(v *hujson.Value, name string) (left int) {
		o := v.Value.(*hujson.Object)
		comma := trailingComma(o.Members[len(o.Members)-1].Value)
		o.Members = slices.DeleteFunc(o.Members, func(m hujson.ObjectMember) bool { return text(&m.Name) == name })
		if len(o.Members) > 0 {
			endWith(&o.Members[len(o.Members)-1].Value, comma)
		} else if o.AfterExtra.IsStandard() {
			o.AfterExtra = nil
		}
		return len(o.Members) + len(o.AfterExtra)
	}
	if drop(root.Find("/"+outer), name) == 0 {
		drop(root, outer)
	}
}
