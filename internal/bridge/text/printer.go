// Package text lays out replies for people. Nothing that it writes can steer a terminal.
package text

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Printer writes a result to Out, and remarks about it to Notes, so that a pipe gets only the result.
type Printer struct {
	Out   io.Writer
	Notes io.Writer
}

// Line prints one line of the result.
func (p *Printer) Line(format string, args ...any) {
	fmt.Fprintln(p.Out, Clean(fmt.Sprintf(format, args...)))
}

// Note prints one line that is about the result.
func (p *Printer) Note(format string, args ...any) {
	fmt.Fprintln(p.Notes, Clean(fmt.Sprintf(format, args...)))
}

// Block prints text whose line ends and tabs matter.
func (p *Printer) Block(block string) {
	for line := range strings.Lines(block) {
		body := strings.TrimRight(line, "\r\n")
		ending := "\n"
		if strings.HasSuffix(line, "\r\n") {
			ending = "\r\n"
		}
		cells := strings.Split(body, "\t")
		for i, cell := range cells {
			cells[i] = Clean(cell)
		}
		fmt.Fprint(p.Out, strings.Join(cells, "\t"), ending)
	}
}

// Table prints aligned columns, those of numbers to the right. The header may be nil.
func (p *Printer) Table(header []string, rows [][]string) {
	var widths []int
	var hasWords []bool
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	cleaned := make([][]string, len(rows))
	for r, row := range rows {
		for c, cell := range row {
			cell = Clean(cell)
			cleaned[r] = append(cleaned[r], cell)
			if c == len(widths) {
				widths, hasWords = append(widths, 0), append(hasWords, header == nil)
			}
			widths[c] = max(widths[c], uniseg.StringWidth(cell))
			hasWords[c] = hasWords[c] || (r > 0 && !isFigure(cell))
		}
	}
	for _, row := range cleaned {
		var line strings.Builder
		for c, cell := range row {
			padding := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell))
			if hasWords[c] {
				line.WriteString(cell + padding + "  ")
			} else {
				line.WriteString(padding + cell + "  ")
			}
		}
		fmt.Fprintln(p.Out, strings.TrimRight(line.String(), " "))
	}
}

// Unknown stands in a table for a value that could not be read.
const Unknown = "?"

func isFigure(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil || cell == "" || cell == Unknown
}

// Count gives "1 file" or "3 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Clean makes s one line with no control characters.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case steersTerminal(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func steersTerminal(r rune) bool {
	reordersText := (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
	return unicode.IsControl(r) || reordersText
}
