// Package markdown draws Markdown for a terminal.
//
// It walks goldmark's tree itself, since the ready-made renderers load a syntax
// highlighter whenever the program starts.
package markdown

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/dogged/dogged/internal/output"
)

// narrowest is the least width given to text, however deeply it is nested.
const narrowest = 8

// Render draws source in lines of at most width cells, with its styles added to
// base. Each line carries its own styles, and no terminal code in source survives.
func Render(source string, width int, base ansi.Style) string {
	r := renderer{source: []byte(strings.ReplaceAll(output.Clean(source), "\t", "    "))}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
	return r.blocks(parser.Parse(text.NewReader(r.source)), width, base, "\n\n")
}

// Hang puts first before the first line of text, and rest before the others.
func Hang(first, rest, text string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

type renderer struct{ source []byte }

func (r renderer) blocks(parent ast.Node, width int, style ansi.Style, separator string) string {
	var drawn []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if block := r.block(node, max(width, narrowest), style); block != "" {
			drawn = append(drawn, block)
		}
	}
	return strings.Join(drawn, separator)
}

func (r renderer) block(node ast.Node, width int, style ansi.Style) string {
	switch n := node.(type) {
	case *ast.Heading:
		if n.Level == 1 {
			style = style.Underline(true)
		}
		return lipgloss.Wrap(r.inlines(n, style.Bold()), width, "")
	case *ast.Blockquote:
		bar := paint(style.Faint(), "│ ")
		return Hang(bar, bar, r.blocks(n, width-2, style.Italic(true), "\n\n"))
	case *ast.List:
		return r.list(n, width, style)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Hang("  ", "  ", r.verbatim(n, width-2, style.ForegroundColor(ansi.Cyan)))
	case *ast.HTMLBlock:
		if n.HasClosure() {
			n.Lines().Append(n.ClosureLine)
		}
		return r.verbatim(n, width, style)
	case *ast.ThematicBreak:
		return paint(style.Faint(), strings.Repeat("─", width))
	case *gfm.Table:
		return r.table(n, width, style)
	default:
		return lipgloss.Wrap(r.inlines(n, style), width, "")
	}
}

func (r renderer) list(list *ast.List, width int, style ansi.Style) string {
	separator := "\n\n"
	if list.IsTight {
		separator = "\n"
	}
	digits := len(fmt.Sprint(list.Start + list.ChildCount() - 1))
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d. ", digits, list.Start+len(items))
		}
		margin := ansi.StringWidth(marker)
		items = append(items, Hang(paint(style, marker), strings.Repeat(" ", margin), r.blocks(item, width-margin, style, separator)))
	}
	return strings.Join(items, separator)
}

func (r renderer) verbatim(node ast.Node, width int, style ansi.Style) string {
	code := strings.TrimRight(string(node.Lines().Value(r.source)), "\n")
	lines := strings.Split(ansi.Hardwrap(code, width, true), "\n")
	for i, line := range lines {
		lines[i] = paint(style, line)
	}
	return strings.Join(lines, "\n")
}

// paint cleans text once more, since an entity such as &#27; can spell a control code.
func paint(style ansi.Style, text string) string {
	if text = output.Clean(text); len(style) == 0 || text == "" {
		return text
	}
	return style.Styled(text)
}
