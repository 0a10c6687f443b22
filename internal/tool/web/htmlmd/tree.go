package htmlmd

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxDepth is that of elements. Deeper ones become siblings, and keep their text.
	maxDepth = 256
	// maxNodes bounds the memory that a page takes. Very long pages have a third as many.
	maxNodes = 400_000
)

// parse builds a tree, and reports whether all of the page is in it. html.Parse is not
// used, since it reopens every unclosed <b> in each paragraph: a small page could take gigabytes.
func parse(page string) (root *html.Node, whole bool) {
	root = &html.Node{Type: html.DocumentNode}
	open, tokens := stack{root}, html.NewTokenizer(strings.NewReader(page))
	for nodes := 0; nodes < maxNodes; {
		kind := tokens.Next()
		switch t := tokens.Token(); kind {
		case html.ErrorToken: // which in a string is its end
			return root, true
		case html.TextToken:
			open.top().AppendChild(&html.Node{Type: html.TextNode, Data: t.Data})
			nodes++
		case html.StartTagToken, html.SelfClosingTagToken:
			n := &html.Node{Type: html.ElementNode, Data: t.Data, DataAtom: t.DataAtom, Attr: t.Attr}
			open = open.before(n.DataAtom)
			open.top().AppendChild(n)
			nodes += 1 + len(t.Attr)/4
			if kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText() // as after the <style/> of an SVG
			} else if !isVoid(n.DataAtom) {
				open = append(open[:min(len(open), maxDepth)], n)
			}
		case html.EndTagToken:
			open = open.close(func(n *html.Node) bool { return n.Data == t.Data }, atom.Table)
		case html.CommentToken, html.DoctypeToken:
		}
	}
	return root, false
}

// A stack is the elements that are open, from the root inward.
type stack []*html.Node

func (s stack) top() *html.Node { return s[len(s)-1] }

// close closes the innermost element that is wanted, unless one of the fences is nearer.
func (s stack) close(wanted func(*html.Node) bool, fences ...atom.Atom) stack {
	for i, n := range slices.Backward(s) {
		if wanted(n) {
			return s[:i]
		} else if slices.Contains(fences, n.DataAtom) {
			break
		}
	}
	return s
}

// before closes the elements whose end tags may be left out before this start tag.
func (s stack) before(tag atom.Atom) stack {
	switch tag {
	case atom.Li:
		return s.close(is(atom.Li), atom.Ul, atom.Ol, atom.Menu, atom.Table)
	case atom.Dt, atom.Dd:
		return s.close(is(atom.Dt, atom.Dd), atom.Dl, atom.Table)
	case atom.Td, atom.Th:
		return s.close(is(atom.Td, atom.Th), atom.Table)
	case atom.Tr:
		return s.close(is(atom.Tr), atom.Table)
	case atom.A:
		return s.close(is(atom.A), atom.Table)
	}
	if isBlock(tag) {
		return s.close(is(atom.P), atom.Table)
	}
	return s
}

func is(tags ...atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(tags, n.DataAtom) }
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Details, atom.Div, atom.Dl,
		atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Hr, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Ul:
		return true
	}
	return false
}

// find returns the first node below n that is wanted, or nil.
func find(n *html.Node, wanted func(*html.Node) bool) *html.Node {
	for child := range n.ChildNodes() {
		if wanted(child) {
			return child
		}
		if found := find(child, wanted); found != nil {
			return found
		}
	}
	return nil
}

func lookUp(n *html.Node, key string) (value string, found bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if i < 0 {
		return "", false
	}
	return strings.TrimSpace(n.Attr[i].Val), true
}

func attr(n *html.Node, key string) string {
	value, _ := lookUp(n, key)
	return value
}
