package sldfile

import (
	"slices"
	"strconv"
)

// Sheet is one page of a drawing.
type Sheet struct {
	Name  string
	Views []View
}

// View shows a model on a sheet.
type View struct {
	Name string
	// Model is a file name, which is not updated when that file is renamed. Trust References.
	Model         string
	Configuration string
}

// Sheets lists a drawing's sheets in order.
func (f *File) Sheets() ([]Sheet, error) {
	names, err := f.optional("SheetPreviews/SheetNames", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	var sheets []Sheet
	if in := (cursor{data: names}); len(names) > 0 {
		for count := in.uint16(); count > 0 && !in.failed; count-- {
			sheets = append(sheets, Sheet{Name: in.string()})
		}
		if in.failed {
			return nil, in.err()
		}
	}
	keywords, err := f.optional(keywordsStream, MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	s := scan(keywords)
	// Sheet formats are Sheet elements too, and their Type may be translated, so go by name.
	for current := -1; s.next(); {
		switch {
		case s.name() == "Sheet":
			name := s.attribute("Name")
			current = slices.IndexFunc(sheets, func(sheet Sheet) bool { return sheet.Name == name })
		case s.name() == "View" && s.in("Sheet") && current >= 0:
			sheets[current].Views = append(sheets[current].Views, View{s.attribute("Name"), s.text(), s.attribute("Description")})
		}
	}
	return sheets, s.err()
}

// Table is a table as it stands on a drawing, with whatever was typed into it.
type Table struct {
	Name  string
	Sheet string
	// Type is "BOM" for a bill of materials, which also has a Layout, Model and Configurations.
	Type           string
	Layout         Layout
	Model          string // a stored path
	Configurations []string
	Columns        []Column
	Rows           []Row
}

// Layout is how a BOM table treats sub-assemblies.
type Layout int

// The layouts of a BOM table.
const (
	PartsOnly Layout = iota
	TopLevel
	Indented
)

// Column is what a column of a BOM table holds.
type Column int

// The kinds of column that are known.
const (
	PropertyColumn   Column = 5
	QuantityColumn   Column = 6
	ItemColumn       Column = 7
	PartNumberColumn Column = 8
)

// Row is a line of a table.
type Row struct {
	// Component is the instance that the row stands for. It is "" in a title, header or typed row.
	Component string
	// Cells has one entry for each column. Indenting shows as leading spaces.
	Cells []string
}

// Limits on a table. Rows are laid out in full, so a few bytes could otherwise ask for gigabytes.
const (
	maxTableColumns = 256
	maxTableCells   = 2_000_000
)

// Tables gives the tables that the file stores. Not every release stores them.
func (f *File) Tables() ([]Table, error) {
	data, err := f.optional("swXmlContents/Tables", MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	var tables []Table
	s := scan(data)
	table, column, cells := new(Table), 0, 0
	for s.next() {
		switch s.name() {
		case "Table":
			tables = append(tables, Table{
				Name: s.attribute("Display_Name"), Sheet: s.attribute("SheetName"), Type: s.attribute("Table_Type"),
				Layout: Layout(s.number("BOMTableType")), Model: s.attribute("ReferencedDocument"),
			})
			table = &tables[len(tables)-1]
		case "Configuration":
			table.Configurations = append(table.Configurations, s.attribute("Name"))
		case "ColumnData":
			if at, ok := columnNumber(s.raw("Num")); ok && table.Rows == nil {
				table.Columns = append(table.Columns, make([]Column, max(0, at+1-len(table.Columns)))...)
				table.Columns[at] = Column(s.number("Type"))
			}
		case "Row":
			if cells += len(table.Columns) + 1; cells > maxTableCells {
				return nil, tooLarge(MaxBulkBytes)
			}
			table.Rows = append(table.Rows, Row{s.attribute("ComponentRep"), make([]string, len(table.Columns))})
		case "Column":
			column = s.number("ColNum")
		case "Text_Element": // one for each line that the cell's text wraps to
			if table.Rows != nil && column >= 0 && column < len(table.Columns) {
				if cell := &table.Rows[len(table.Rows)-1].Cells[column]; len(*cell) < 32<<10 {
					*cell += s.attribute("Text")
				}
			}
		}
	}
	return tables, s.err()
}

func columnNumber(text string) (int, bool) {
	number, err := strconv.Atoi(text)
	return number, err == nil && number >= 0 && number < maxTableColumns
}
