package order

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/design"
	"deskhand/internal/table"
)

const summarySheet, makeSheet, materialsSheet = "Summary", "To make", "Materials"

func words(s *string) table.Cell { return table.Text(design.OrBlank(s)) }

// amount shows what is unknown as a question mark, since a blank would be read as none.
func amount(n *float64) table.Cell {
	if n == nil {
		return table.Text("?")
	}
	return table.Number(*n)
}

func yesOrNo(yes bool) table.Cell { return table.Text(map[bool]string{true: "yes", false: "no"}[yes]) }

// Table is the whole order as one list.
func (o *Order) Table() table.Table {
	t := table.Table{Title: "Order", Notes: o.notes(), Header: []string{
		"Part number", "Configuration", "Description", "Material", "Needed", "Bought",
		"Supplier", "Supplier number", "Spares", "In stock", "Pack size", "Packs", "Pack price", "Cost", "Currency", "Link",
	}}
	for _, l := range o.Lines {
		row := []table.Cell{
			table.Text(l.PartNumber), words(l.Configuration), words(l.Description), words(l.Material), amount(l.Quantity), yesOrNo(l.Bought),
		}
		if l.Bought {
			row = append(row, words(l.Supplier), words(l.SupplierNumber), table.Number(l.Spares), table.Number(l.Stock),
				table.Number(l.PackSize), amount(l.Packs), amount(l.PackPrice), amount(l.Cost), words(l.Currency), words(l.Link))
		}
		t.Rows = append(t.Rows, append(row, make([]table.Cell, len(t.Header)-len(row))...))
	}
	return t
}

func (o *Order) notes() []string {
	notes := slices.Clone(o.Warnings)
	if len(o.MissingFiles) > 0 {
		notes = append(notes, "Counted, but not found: "+design.Some(o.MissingFiles)+".")
	}
	return notes
}

// Workbook has a summary, a sheet for each supplier, and those of the parts to make.
func (o *Order) Workbook(ctx context.Context) ([]table.Table, error) {
	var sheets []table.Table
	var groups [][]*Line
	taken := []string{summarySheet, makeSheet, materialsSheet}
	for i, l := range o.Lines {
		if i == 0 || l.Bought != o.Lines[i-1].Bought ||
			l.Bought && !design.SameName(design.OrBlank(l.Supplier), design.OrBlank(o.Lines[i-1].Supplier)) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], l)
	}
	for _, lines := range groups {
		sheet := toMake(lines)
		if lines[0].Bought {
			taken = append(taken, table.SheetName(cmp.Or(design.OrBlank(lines[0].Supplier), "No supplier"), taken))
			sheet = toBuy(taken[len(taken)-1], lines)
		}
		sheet.Pictures = make([][]byte, len(lines))
		for i, l := range lines {
			if l.row != nil && ctx.Err() == nil {
				sheet.Pictures[i] = l.project.Picture(l.row.Model)
			}
		}
		if sheets = append(sheets, sheet); !lines[0].Bought {
			sheets = append(sheets, o.materials(len(lines)))
		}
	}
	return append([]table.Table{o.summary(groups, sheets)}, sheets...), ctx.Err()
}

func toBuy(title string, lines []*Line) table.Table {
	t := table.Table{Title: title, Header: []string{
		"Part number", "Configuration", "Description", "Supplier number", "Needed", "Spares", "In stock", "Pack size", // A to H
		"Packs", "Pack price", "Cost", "Currency", "Link", // I to M
	}}
	for _, l := range lines {
		t.Rows = append(t.Rows, []table.Cell{
			table.Text(l.PartNumber), words(l.Configuration), words(l.Description), words(l.SupplierNumber),
			amount(l.Quantity), table.Number(l.Spares), table.Number(l.Stock), table.Number(l.PackSize),
			amount(l.Packs).From(`IF(ISNUMBER(E#),ROUNDUP(ROUND(MAX(0,E#+F#-G#)/H#,9),0),"?")`), amount(l.PackPrice),
			amount(l.Cost).From(`IF(I#=0,0,IF(COUNT(I#:J#)=2,I#*J#,"?"))`), words(l.Currency), words(l.Link),
		})
	}
	return t
}

func toMake(lines []*Line) table.Table {
	t := table.Table{
		Title: makeSheet, Header: []string{"Part number", "Configuration", "Description", "Material", "Needed", "Each kg", "Total kg"},
	}
	for _, l := range lines {
		t.Rows = append(t.Rows, []table.Cell{
			table.Text(l.PartNumber), words(l.Configuration), words(l.Description), words(l.Material), amount(l.Quantity), amount(l.MassKg),
			amount(times(l.Quantity, l.MassKg)).From(`IF(COUNT(E#:F#)=2,E#*F#,"?")`),
		})
	}
	return t
}

// cells names the rows of one column of a sheet.
func cells(sheet string, column rune, rows int) string {
	return fmt.Sprintf("'%s'!$%c$2:$%[2]c$%d", sheet, column, rows+1)
}

func (o *Order) materials(parts int) table.Table {
	t := table.Table{Title: materialsSheet, Header: []string{"Material", "Total kg"}}
	same, masses := "--("+cells(makeSheet, 'D', parts)+"=A#)", cells(makeSheet, 'G', parts)
	for _, m := range o.Materials {
		t.Rows = append(t.Rows, []table.Cell{
			words(m.Material), amount(m.MassKg).From(fmt.Sprintf(`IF(SUMPRODUCT(%s,--ISTEXT(%s))>0,"?",SUMPRODUCT(%[1]s,%[2]s))`, same, masses)),
		})
	}
	return t
}

// summary has a row for each supplier and currency, and then a total for each currency.
func (o *Order) summary(groups [][]*Line, sheets []table.Table) table.Table {
	t := table.Table{
		Title: summarySheet, Notes: o.notes(), Header: []string{"Supplier", "Currency", "Known cost", "Lines with no cost", "Total cost"},
	}
	row := func(label, currency string, known, unknown table.Cell, total *float64) {
		t.Rows = append(t.Rows, []table.Cell{table.Text(label), table.Text(currency), known, unknown, amount(total).From(`IF(D#=0,C#,"?")`)})
	}
	var bought []*Line
	for i, lines := range groups {
		if !lines[0].Bought {
			break
		}
		bought = append(bought, lines...)
		same, costs := "--("+cells(sheets[i].Title, 'L', len(lines))+"=B#)", cells(sheets[i].Title, 'K', len(lines))
		for _, s := range sumsOf(lines) {
			row(cmp.Or(design.OrBlank(lines[0].Supplier), "No supplier"), s.currency, table.Number(s.known).From("SUMPRODUCT("+same+","+costs+")"),
				table.Number(s.unknown).From("SUMPRODUCT("+same+",--ISTEXT("+costs+"))"), s.total(s.unknown))
		}
	}
	suppliers, unknown := len(t.Rows), float64(len(o.Unpriced))
	for _, s := range sumsOf(bought) { // a line with no price may be in any currency
		if s.currency != "" || s.known > 0 || len(o.PartialCosts) == 0 {
			known := fmt.Sprintf("SUMPRODUCT(--(%s=B#),%s)", cells(summarySheet, 'B', suppliers), cells(summarySheet, 'C', suppliers))
			row("Total", s.currency, table.Number(s.known).From(known),
				table.Number(unknown).From("SUM("+cells(summarySheet, 'D', suppliers)+")"), s.total(unknown))
		}
	}
	return t
}

// sum is that of the lines in one currency. unknown counts those with no cost.
type sum struct {
	currency       string
	known, unknown float64
}

func (s sum) total(unknown float64) *float64 {
	if unknown > 0 {
		return nil
	}
	return &s.known
}

func sumsOf(lines []*Line) (sums []sum) {
	for _, l := range lines {
		i := slices.IndexFunc(sums, func(s sum) bool { return s.currency == design.OrBlank(l.Currency) })
		if i < 0 {
			i, sums = len(sums), append(sums, sum{currency: design.OrBlank(l.Currency)})
		}
		if l.Cost == nil {
			sums[i].unknown++
		} else {
			sums[i].known = *plus(&sums[i].known, l.Cost)
		}
	}
	return sums
}

// Starter is a catalogue to fill in. It has a row for each of rows, sub-assemblies too, so that any can be marked as bought.
func Starter(rows []*bom.Row) table.Table {
	t := table.Table{Title: "Catalogue", Header: []string{
		"Part number", "Configuration", "Description", "Bought", "Supplier",
		"Supplier number", "Link", "Pack price", "Currency", "Pack size", "In stock", "Spares", "Extra quantity",
	}}
	listed := map[[2]string]bool{}
	for _, r := range rows {
		if k := [2]string{design.NumberKey(r.PartNumber), design.NumberKey(r.Get("configuration"))}; !listed[k] {
			row := []table.Cell{
				table.Text(r.PartNumber), words(r.Configuration), words(r.Description), yesOrNo(*r.Bought), table.Text(r.Get("Supplier", "Vendor")),
			}
			listed[k], t.Rows = true, append(t.Rows, append(row, make([]table.Cell, len(t.Header)-len(row))...))
		}
	}
	return t
}
