package tables

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/parameter"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/table"
)

// MaxVariants limits a family.
const MaxVariants = 1000

// Variant is one row of a family's table.
type Variant struct {
	Name string
	Row  int // from 1, as a spreadsheet counts
	parameter.Changes
}

const nameHeadings = configurationHeadings + "name variant variantname size model variante größe nom taille nombre 名称 "

// column is what a heading names in the model. One of the first three is set.
type column struct {
	parameter          *report.Parameter
	property, suppress string
	unit               string
}

func (c column) key() string {
	if c.parameter != nil {
		return c.parameter.Name
	}
	return strings.ToLower("$" + c.property + "$" + c.suppress)
}

func among(names []string, wanted string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
		return names[i]
	}
	return ""
}

// columnFor also knows the headings of SOLIDWORKS's own design tables.
func columnFor(master parameter.Changeable, heading string) (c column, known bool) {
	heading = strings.Join(strings.Fields(heading), " ")
	if name, marked := cutPrefixFold(heading, "$PRP@"); marked {
		return column{property: name}, true
	}
	if name, marked := cutPrefixFold(heading, "$STATE@"); marked {
		c.suppress = among(master.Suppressible, strings.NewReplacer("<", "-", ">", "").Replace(name)) // a component is written as bolt<1>
		return c, c.suppress != ""
	}
	if name, marked := cutPrefixFold(heading, "$VALUE@"); marked {
		heading, _, _ = strings.Cut(name, "@")
	}
	short, unit := withoutUnit(heading)
	for _, reading := range [][2]string{{heading, ""}, {short, unit}} {
		if p, err := parameter.Find(master.Parameters, reading[0]); err == nil {
			return column{parameter: &p, unit: reading[1]}, true
		}
	}
	c.property = among(master.Properties, heading)
	return c, c.property != ""
}

func settable(master parameter.Changeable) (names []string) {
	for _, p := range master.Parameters {
		if !p.Driven {
			names = append(names, p.Name)
		}
	}
	return names
}

// family is a table of variants whose columns are understood.
type family struct {
	grid
	master  parameter.Changeable
	rows    []int
	name    int
	order   []int
	meaning map[int]column
	marks   table.Marks
}

// Variants reads a family. An empty cell keeps the model's own value.
func Variants(sheets []table.Sheet, master parameter.Changeable) (variants []Variant, warnings []string, err error) {
	f := family{master: master}
	var found bool
	f.grid, found, err = findHeader(sheets, func(s table.Sheet, row int) (score int) {
		for _, cell := range s.Rows[row] {
			if _, known := columnFor(master, cell); !isRemark(cell) && (known || design.IsOneOf(nameHeadings, cell)) {
				score++
			}
		}
		return score
	})
	if !found {
		return nil, nil, verb.Fail(codes.InvalidTable, "no row of the table has headings that name the model's parameters").
			WithHint(fmt.Sprintf("Head one column Name, and others with some of: %s.", design.Some(settable(master))))
	}
	if err == nil {
		f.rows, err = f.body()
	}
	if err == nil {
		err = f.understand()
	}
	if err != nil {
		return nil, nil, err
	}
	if len(f.rows) > MaxVariants {
		return nil, nil, verb.Fail(verb.CodeLimitExceeded, "a table has at most %d variants, and this one has %d rows", MaxVariants, len(f.rows))
	}
	first := map[string]int{}
	for _, row := range f.rows {
		v := Variant{Name: f.Shown(row, f.name), Row: row + 1}
		if !slices.ContainsFunc(f.order, func(c int) bool { return c != f.name && f.At(row, c) != "" }) {
			if v.Name != "" {
				warnings = append(warnings, fmt.Sprintf("%s (%q) has no values beside it, and was passed over", f.Place(row, f.name), v.Name))
			}
			continue
		}
		switch earlier, repeated := first[design.Fold(v.Name)]; {
		case v.Name == "":
			return nil, nil, f.fail(row, f.name, "the variant has no name")
		case row == f.rows[len(f.rows)-1] && design.IsOneOf(" total totals sum grandtotal summe gesamt totale 合计 合計 ", v.Name):
			warnings = append(warnings, fmt.Sprintf("%s (%q) was taken for a sum, and passed over", f.Place(row, f.name), v.Name))
			continue
		case repeated:
			return nil, nil, f.fail(row, f.name, "%q is also the name in %s", v.Name, f.Place(earlier, f.name))
		}
		first[design.Fold(v.Name)] = row
		if v.Changes, err = f.changes(row); err != nil {
			return nil, nil, err
		}
		variants = append(variants, v)
	}
	if variants == nil {
		return nil, nil, f.fail(f.header, f.name, "there are no variants under this heading")
	}
	return variants, warnings, nil
}

func (f *family) understand() error {
	used := slices.DeleteFunc(f.columns(f.rows), func(c int) bool { return isRemark(f.heading(c)) })
	f.meaning, f.name = map[int]column{}, -1
	var unknown []int
	for _, c := range used {
		meaning, known := columnFor(f.master, f.heading(c))
		switch i := slices.IndexFunc(f.order, func(o int) bool { return f.meaning[o].key() == meaning.key() }); {
		case f.name < 0 && meaning.parameter == nil && design.IsOneOf(nameHeadings, f.heading(c)):
			f.name = c
		case !known:
			unknown = append(unknown, c)
		case i >= 0:
			return f.fail(f.header, c, "%q sets the same as %s", f.heading(c), f.Place(f.header, f.order[i]))
		case meaning.parameter != nil && meaning.parameter.Driven:
			return f.fail(f.header, c, "%s is driven (%s), so it cannot be set", meaning.parameter.Name, meaning.parameter.Expression)
		default:
			f.order, f.meaning[c] = append(f.order, c), meaning
		}
	}
	// With no heading for the names, the first column has them, unless it looks like a misspelt parameter's.
	if first := used[0]; f.name < 0 && f.meaning[first].parameter == nil && f.meaning[first].suppress == "" &&
		(f.heading(first) == "" || f.meaning[first].property != "" || !f.numeric(first)) {
		f.name, unknown = first, slices.DeleteFunc(unknown, func(c int) bool { return c == first })
	}
	for _, c := range unknown {
		if !design.IsOneOf(" comment comments note notes remark remarks ", f.heading(c)) {
			return f.unknownHeading(c)
		}
	}
	if f.name < 0 {
		return f.fail(f.header, used[0], "no column has the variants' names").WithHint("Add one that is headed Name.")
	}
	f.takeUnitsRow()
	f.noteMarks()
	return nil
}

func (f *family) numeric(c int) bool {
	return !slices.ContainsFunc(f.rows, func(row int) bool {
		_, err := quantity(table.Marks{}, f.At(row, c), "")
		return err != nil && f.At(row, c) != ""
	})
}

func (f *family) unknownHeading(c int) error {
	hint := fmt.Sprintf("A heading is a parameter (%s), a property that the model has, $PRP@name for a new property, or $STATE@feature. "+
		"Start it with # to have it ignored.",
		design.Some(settable(f.master)))
	if f.heading(c) == "" {
		return f.fail(f.header, c, "this column has values, and no heading").WithHint(hint)
	}
	name, _ := withoutUnit(f.heading(c))
	if nearest := verb.Nearest(name, slices.Concat(settable(f.master), f.master.Properties)); nearest != "" {
		hint = fmt.Sprintf("Did you mean %q? %s", nearest, hint)
	}
	return f.fail(f.header, c, "%q names nothing in the model", f.heading(c)).WithHint(hint)
}

// takeUnitsRow reads a second header row that holds only units.
func (f *family) takeUnitsRow() {
	if len(f.rows) == 0 {
		return
	}
	units := map[int]string{}
	for _, c := range f.order {
		if unit := strings.Trim(f.At(f.rows[0], c), "[]() "); isUnit(unit) && f.meaning[c].parameter != nil {
			units[c] = unit
		} else if unit != "" && unit != "-" {
			return
		}
	}
	for c, unit := range units {
		f.meaning[c] = column{parameter: f.meaning[c].parameter, unit: unit}
	}
	if len(units) > 0 || strings.Trim(f.At(f.rows[0], f.name), "-") == "" {
		f.rows = f.rows[1:]
	}
}

func (f *family) noteMarks() {
	for _, c := range f.order {
		for i := 0; i < len(f.rows) && f.meaning[c].parameter != nil; i++ {
			f.marks.Note(f.At(f.rows[i], c))
		}
	}
	if f.Typed { // a workbook's own numbers have a point, whatever its text has
		f.marks.Comma = false
	} else if f.Separator == ';' && !f.marks.Point { // a semicolon is what spreadsheets use where the comma is taken
		f.marks.Comma = true
	}
}

func (f *family) changes(row int) (changes parameter.Changes, err error) {
	changes.Properties = map[string]*string{}
	for _, c := range f.order {
		cell, meaning := f.At(row, c), f.meaning[c]
		switch {
		case cell == "":
		case meaning.property != "":
			changes.Properties[meaning.property], err = f.property(row, c)
		case meaning.parameter != nil:
			var q script.Quantity
			if q, err = f.value(cell, meaning); err != nil {
				err = f.fail(row, c, "%s: %v", meaning.parameter.Name, err)
			}
			changes.Parameters = append(changes.Parameters, parameter.Setting{Name: meaning.parameter.Name, Quantity: q})
		case design.IsOneOf(" s suppressed suppress 1 ", cell):
			changes.Suppress = append(changes.Suppress, meaning.suppress)
		case design.IsOneOf(" u unsuppressed unsuppress r resolved 0 ", cell):
			changes.Unsuppress = append(changes.Unsuppress, meaning.suppress)
		default:
			err = f.fail(row, c, "%q must be S for suppressed, or U for unsuppressed", cell)
		}
		if err != nil {
			return changes, err
		}
	}
	return changes, nil
}

func (f *family) value(cell string, c column) (script.Quantity, error) {
	q, err := quantity(f.marks, cell, c.unit)
	if err != nil || c.parameter.Unit == nil {
		return q, err
	}
	want := script.Unit(*c.parameter.Unit)
	if q.Unit == script.Unitless && want == script.Millimetres && f.master.Units != "mm" {
		return q, fmt.Errorf(`%s could be in mm or, as the model is, in %s; give the unit here, or in the heading as "%s [%s]"`,
			cell, f.master.Units, c.parameter.Name, f.master.Units)
	}
	_, err = q.In(want)
	return q, err
}
