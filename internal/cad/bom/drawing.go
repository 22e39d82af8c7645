package bom

import (
	"math"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/sldfile"
)

// FromTable gives a drawing's BOM table as it stands there. Its other columns become properties.
func FromTable(table sldfile.Table, options Options) (*BOM, error) {
	kind := map[sldfile.Layout]Type{sldfile.PartsOnly: Parts, sldfile.TopLevel: Top, sldfile.Indented: Indented}[table.Layout]
	b := newBOM(kind, options.Builds)
	header, rows := splitHeader(table)
	var parents []*Row
	var indents []int
	for _, line := range rows {
		row, indent := b.tableRow(table.Columns, header, line.Cells)
		if row == nil {
			continue
		}
		row.Configuration = design.OrNull(configurationOf(line.Component))
		each := options.Builds
		if kind == Indented {
			for len(indents) > 0 && indents[len(indents)-1] >= indent {
				parents, indents = parents[:len(parents)-1], indents[:len(indents)-1]
			}
			if len(parents) > 0 {
				parents[len(parents)-1].hasChildren, each = true, parents[len(parents)-1].total
			}
			parents, indents = append(parents, row), append(indents, indent)
			row.Level = len(parents)
		}
		if row.QuantityKnown {
			total := times(*row.Quantity, each)
			row.total = int(math.Ceil(min(*total, design.MaxInstances)))
			if kind == Indented {
				row.TotalQuantity = total
			}
			if row.Level <= 1 {
				row.Quantity = total
			}
			row.Instances = int(math.Ceil(min(*row.Quantity, design.MaxInstances)))
		}
		b.Rows = append(b.Rows, row)
	}
	return b, b.arrange(options)
}

// configurationOf reads the end of a path such as "top-1<Default>@BOM/screw-2<M5 x 20>@top".
func configurationOf(component string) string {
	last, _, closed := strings.Cut(component[strings.LastIndexByte(component, '/')+1:], ">@")
	_, configuration, _ := strings.Cut(last, "<") // no file's name can hold one
	if !closed {
		return ""
	}
	configuration, _, _ = strings.Cut(configuration, "-_flexible")
	return configuration
}

// splitHeader takes the header to be the fullest of the rows that stand for no component, at
// whichever end of the table they are. A title is one cell, and a typed row has a quantity.
func splitHeader(table sldfile.Table) (header []string, rows []sldfile.Row) {
	header = make([]string, len(table.Columns))
	quantity, most := slices.Index(table.Columns, sldfile.QuantityColumn), 0
	isEntry := func(row sldfile.Row) bool {
		_, counted := design.ParseAmount(row.Cells[max(quantity, 0)])
		return row.Component != "" || counted
	}
	if len(table.Columns) == 0 {
		return nil, nil
	}
	first, end := slices.IndexFunc(table.Rows, isEntry), len(table.Rows)
	if first < 0 {
		return header, nil
	}
	for first == 0 && !isEntry(table.Rows[end-1]) {
		end--
	}
	for _, row := range slices.Concat(table.Rows[:first], table.Rows[end:]) {
		if filled := len(slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" })); filled > most {
			header, most = row.Cells, filled
		}
	}
	return header, table.Rows[first:end]
}

// tableRow gives nil for an empty line.
func (b *BOM) tableRow(columns []sldfile.Column, header, cells []string) (row *Row, indent int) {
	if strings.TrimSpace(strings.Join(cells, "")) == "" {
		return nil, 0
	}
	row = &Row{Properties: design.Properties{}, PropertiesKnown: true}
	quantity := ""
	for i, cell := range cells {
		value, isFirst := strings.TrimSpace(cell), slices.Index(columns, columns[i]) == i
		switch {
		case isFirst && columns[i] == sldfile.ItemColumn:
			row.Item = value
		case isFirst && columns[i] == sldfile.PartNumberColumn:
			row.PartNumber, row.ComponentName, indent = value, value, len(cell)-len(strings.TrimLeft(cell, " "))
		case isFirst && columns[i] == sldfile.QuantityColumn:
			quantity = value
		default:
			row.Properties[strings.TrimSpace(header[i])] = value
			if columns[i] == sldfile.QuantityColumn {
				b.Warnings.Add("The table has several quantity columns. The first was used, and the others are under properties.")
			}
		}
	}
	row.Description = design.OrNull(row.Properties.Get(design.DescriptionNames...))
	amount, known := design.ParseAmount(quantity)
	if row.QuantityKnown = known || quantity == "-"; row.QuantityKnown { // "-" is none in this configuration
		row.Quantity = &amount
	} else {
		b.Warnings.Add("The quantity of %s is unknown: the table says %q.", row.PartNumber, quantity)
	}
	return row, indent
}
