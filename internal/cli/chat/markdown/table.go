package markdown

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	gfm "github.com/yuin/goldmark/extension/ast"
)

const gutter = "  "

func (r renderer) table(table *gfm.Table, width int, style ansi.Style) string {
	var rows [][]string
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cellStyle := style
		if row.Kind() == gfm.KindTableHeader {
			cellStyle = style.Bold()
		}
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.inlines(cell, cellStyle))
		}
		rows = append(rows, cells)
	}

	widths := columnWidths(rows, width)
	var rule []string
	for _, w := range widths {
		rule = append(rule, paint(style.Faint(), strings.Repeat("─", w)))
	}
	var lines []string
	for _, cells := range slices.Insert(rows, 1, rule) {
		lines = append(lines, tableRow(cells, widths, table.Alignments))
	}
	return strings.Join(lines, "\n")
}

// columnWidths narrows the widest columns until the table fits, or a column
// could no longer hold a wide character.
func columnWidths(rows [][]string, width int) []int {
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = min(width, max(widths[i], ansi.StringWidth(cell), 1))
		}
	}
	excess := len(gutter)*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > 2; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func tableRow(cells []string, widths []int, alignments []gfm.Alignment) string {
	var columns []string
	for i, cell := range cells {
		column := lipgloss.NewStyle().Width(widths[i])
		switch alignments[i] {
		case gfm.AlignRight:
			column = column.Align(lipgloss.Right)
		case gfm.AlignCenter:
			column = column.Align(lipgloss.Center)
		}
		columns = append(columns, column.Render(cell), gutter)
	}
	lines := strings.Split(lipgloss.JoinHorizontal(lipgloss.Top, columns...), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
