package htmlmd

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// spacing is the number of line ends around a block.
func spacing(n *html.Node) int {
	if n.DataAtom == atom.Div || n.Parent.DataAtom == atom.Li || n.Parent.DataAtom == atom.Dd {
		return 1
	}
	return 2
}

func (c *converter) block(n *html.Node) {
	content := func() { c.children(n) }
	if c.flat > 0 {
		content()
		return
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		c.between(strings.Repeat("#", int(n.Data[1]-'0'))+" ", "", content)
	case atom.Blockquote:
		c.indented("> ", "> ", content)
	case atom.Ol:
		c.numbered(n)
	case atom.Pre:
		c.code(n)
	case atom.Table:
		c.table(n)
	default:
		content()
	}
}

func (c *converter) numbered(list *html.Node) {
	number, err := strconv.Atoi(attr(list, "start"))
	if err != nil {
		number = 1
	}
	for item := range list.ChildNodes() {
		if item.DataAtom != atom.Li || c.drops(item) {
			c.node(item)
			continue
		}
		marker := strconv.Itoa(number) + ". "
		c.indented(marker, strings.Repeat(" ", len(marker)), func() { c.children(item) })
		number++
	}
}

func (c *converter) code(pre *html.Node) {
	text := strings.Trim(c.verbatim(pre), "\n")
	if strings.TrimSpace(text) == "" {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	c.word(fence + languageOf(pre))
	for line := range strings.SplitSeq(text, "\n") {
		if c.lineBreak(1); !c.full() {
			c.word(line)
		}
	}
	c.lineBreak(1)
	c.word(fence)
}

func languageOf(pre *html.Node) string {
	classes := attr(pre, "class")
	if code := find(pre, is(atom.Code)); code != nil {
		classes += " " + attr(code, "class")
	}
	for class := range strings.FieldsSeq(classes) {
		if language, found := strings.CutPrefix(class, "language-"); found {
			return language
		}
	}
	return ""
}

// verbatim is an element's text with its white space as it is.
func (c *converter) verbatim(n *html.Node) string {
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			if n.Type == html.TextNode {
				text.WriteString(n.Data)
			} else if !c.drops(n) && n.DataAtom != atom.Button { // "Copy"
				walk(n)
			}
			// Some highlighters end each line with an element.
			if n.DataAtom == atom.Br || isBlock(n.DataAtom) && !strings.HasSuffix(text.String(), "\n") {
				text.WriteByte('\n')
			}
		}
	}
	walk(n)
	return text.String()
}

// table draws a table of data. One that only lays out a page is read cell by cell.
func (c *converter) table(table *html.Node) {
	if attr(table, "role") == "presentation" || find(table, is(atom.Table, atom.Pre, atom.H1, atom.H2)) != nil {
		c.children(table)
		return
	}
	c.rows(table, nil)
}

// rows takes and returns, for each column, how many more rows the cell above it covers.
func (c *converter) rows(parent *html.Node, spans []int) []int {
	for n := range parent.ChildNodes() {
		switch first := len(spans) == 0; {
		case c.drops(n) || c.full():
		case n.DataAtom == atom.Tr:
			if spans = c.row(n, spans); first && len(spans) > 0 {
				c.word(strings.Repeat("|-", len(spans)) + "|")
				c.lineBreak(1)
			}
		case find(n, is(atom.Tr)) != nil:
			spans = c.rows(n, spans)
		default:
			c.node(n)
		}
	}
	return spans
}

// maxSpan bounds the empty cells that one attribute can ask for.
const maxSpan = 100

// row leaves a cell empty where another spans it, so that each value stays in its column.
func (c *converter) row(row *html.Node, spans []int) []int {
	column := 0
	endCell := func() {
		c.space = true
		c.word("|")
		column++
	}
	c.lineBreak(1)
	c.word("|")
	for cell := range row.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th || c.full() {
			c.between("", "", func() { c.node(cell) })
			continue
		}
		for column < len(spans) && spans[column] > 0 {
			spans[column]--
			endCell()
		}
		c.space, c.inCell = true, true
		c.between("", "", func() { c.node(cell) })
		c.inCell = false
		for range spanOf(cell, "colspan") {
			if column == len(spans) {
				spans = append(spans, 0)
			}
			spans[column] = spanOf(cell, "rowspan") - 1
			endCell()
		}
	}
	for ; column < min(len(spans), maxSpan); column++ {
		spans[column] = max(spans[column]-1, 0)
	}
	c.lineBreak(1)
	return spans
}

func spanOf(cell *html.Node, key string) int {
	n, _ := strconv.Atoi(attr(cell, key))
	return min(max(n, 1), maxSpan)
}
