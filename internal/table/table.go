// Package table writes rows as CSV, Markdown and XLSX. In each, text stays text.
package table

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"deskhand/internal/bridge/text"
)

// Table is a header and rows of the same width.
type Table struct {
	Title  string
	Header []string
	Rows   [][]Cell
	// Pictures, when set, has a PNG or nil for each row. Only a workbook shows them.
	Pictures [][]byte
	// Notes are what a reader must know. CSV has no place for them.
	Notes []string
}

// Cell is text, a number, or, as its zero value, empty.
type Cell struct {
	text     string
	number   float64
	isNumber bool
	formula  string
}

// Text is a cell that no program will take for anything else.
func Text(s string) Cell { return Cell{text: s} }

// Texts is a row of Text.
func Texts(all ...string) (row []Cell) {
	for _, s := range all {
		row = append(row, Text(s))
	}
	return row
}

// Number is a cell to calculate with.
func Number(n float64) Cell {
	return Cell{text: strconv.FormatFloat(n, 'f', -1, 64), number: n, isNumber: true}
}

// From has a workbook work the cell out by a formula, which must hold no text of the user's. In it, # stands for the cell's own row.
func (c Cell) From(formula string) Cell {
	c.formula = formula
	return c
}

// Optional makes a cell of a value that may be unknown, and is then empty.
func Optional[T any](value *T, cell func(T) Cell) Cell {
	if value == nil {
		return Cell{}
	}
	return cell(*value)
}

func (c Cell) String() string { return c.text }

// lines spells out the header and then the rows, passing text through escape.
func (t Table) lines(escape func(string) string) [][]string {
	lines := make([][]string, 1, 1+len(t.Rows))
	for _, name := range t.Header {
		lines[0] = append(lines[0], escape(name))
	}
	for _, row := range t.Rows {
		line := make([]string, len(row))
		for i, cell := range row {
			line[i] = cell.text
			if !cell.isNumber {
				line[i] = escape(cell.text)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Print lays the table out for a terminal, without its notes.
func (t Table) Print(p *text.Printer) {
	lines := t.lines(func(s string) string { return s })
	p.Table(lines[0], lines[1:])
}

// WriteCSV writes UTF-8 with the byte-order mark that Excel needs to recognise it.
func (t Table) WriteCSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out.WriteAll(t.lines(defuse))
}

// defuse puts an apostrophe before what a spreadsheet would run as a formula. Where the list
// separator is a semicolon, a cell can also start after one of those, or after a line end.
func defuse(s string) string {
	var out strings.Builder
	atStart := true
	for _, r := range s {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || (atStart && (r == ' ' || r == '"'))
	}
	return out.String()
}

// Markdown escapes text, so that it shows as it is.
func Markdown(s string) string {
	var out strings.Builder
	for _, r := range text.Clean(s) {
		if strings.ContainsRune("\\|*_`[]<>&~@#", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// WriteMarkdown writes a table in GitHub's form, followed by the notes.
func (t Table) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	for i, line := range t.lines(Markdown) {
		out.WriteString("| " + strings.Join(line, " | ") + " |\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(line)) + "|\n")
		}
	}
	for _, note := range t.Notes {
		out.WriteString("\nNote: " + Markdown(note) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteMarkdown writes several tables, one under another.
func WriteMarkdown(w io.Writer, tables ...Table) error {
	for i, t := range tables {
		if _, err := io.WriteString(w, strings.Repeat("\n", min(i, 1))); err != nil {
			return err
		}
		if err := t.WriteMarkdown(w); err != nil {
			return err
		}
	}
	return nil
}
