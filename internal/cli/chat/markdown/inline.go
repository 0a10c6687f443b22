package markdown

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

func (r renderer) inlines(parent ast.Node, style ansi.Style) string {
	var drawn strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		drawn.WriteString(r.inline(node, style))
	}
	return drawn.String()
}

func (r renderer) inline(node ast.Node, style ansi.Style) string {
	switch n := node.(type) {
	case *ast.Text:
		return r.text(n, style)
	case *ast.CodeSpan:
		return r.inlines(n, style.ForegroundColor(ansi.Cyan))
	case *ast.Emphasis:
		if n.Level == 1 {
			return r.inlines(n, style.Italic(true))
		}
		return r.inlines(n, style.Bold())
	case *gfm.Strikethrough:
		return r.inlines(n, style.Strikethrough(true))
	case *ast.Link:
		return r.link(n, string(n.Destination), style)
	case *ast.Image:
		return r.link(n, string(n.Destination), style)
	case *ast.AutoLink:
		return paint(style.Underline(true), string(n.Label(r.source)))
	case *ast.RawHTML: // more often a type, as in List<T>, than markup
		return paint(style, string(n.Segments.Value(r.source)))
	case *gfm.TaskCheckBox:
		if n.IsChecked {
			return paint(style, "[x] ")
		}
		return paint(style, "[ ] ")
	default:
		return r.inlines(n, style)
	}
}

// text keeps soft line breaks, as chats do.
func (r renderer) text(n *ast.Text, style ansi.Style) string {
	value := n.Value(r.source)
	if !n.IsRaw() {
		value = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value)))
	}
	drawn := paint(style, strings.ReplaceAll(string(value), "\n", " "))
	if n.SoftLineBreak() || n.HardLineBreak() {
		drawn += "\n"
	}
	return drawn
}

// link always shows the address, so that a label cannot disguise it.
func (r renderer) link(node ast.Node, address string, style ansi.Style) string {
	label := r.inlines(node, style.Underline(true))
	if ansi.Strip(label) == address {
		return label
	}
	return label + paint(style.Faint(), " ("+address+")")
}
