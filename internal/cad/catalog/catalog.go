// Package catalog reads a team's own list of the things that it buys.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/table"
)

// Catalog is safe to use when nil, and is then empty.
type Catalog struct {
	Entries  []*Entry
	byNumber map[string][]*Entry
}

// Entry is one row.
type Entry struct {
	// Cell is where its part number is.
	Cell                      string
	PartNumber, Configuration string
	Description               string
	Terms
}

// Terms are how a thing is bought.
type Terms struct {
	// Made is set for a row that says that its part is not bought.
	Made                           bool
	Supplier, SupplierNumber, Link string
	// PackPrice is nil when it is not known.
	PackPrice       *float64
	Currency        string
	PackSize, Stock float64
	// Spares is a number of pieces, and SparesPercent a share of those that are needed. At most one is set.
	Spares, SparesPercent *float64
	// Quantity is for a thing that no model has.
	Quantity *float64
}

// Read takes every sheet that has a catalogue's headings.
func Read(path string) (*Catalog, error) {
	sheets, err := project.ReadTable(path)
	if err != nil {
		return nil, err
	}
	c := &Catalog{byNumber: map[string][]*Entry{}}
	if err := c.read(sheets); err != nil {
		return nil, verb.Fail(design.CodeListUnclear, "%s: %w", path, err).
			WithHint("Correct the catalogue. order with a starterPath writes one with the headings that swx knows.")
	}
	return c, nil
}

func (c *Catalog) read(sheets []table.Sheet) error {
	found := false
	for _, sheet := range sheets {
		l, err := layoutOf(sheet)
		if err == nil && l != nil {
			found, err = true, l.eachEntry(c.add)
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return errors.New(`no row has a heading such as "Part number" beside one such as "Supplier" or "Price"`)
	}
	return c.settleCurrencies()
}

func (c *Catalog) add(e *Entry) error {
	key := design.NumberKey(e.PartNumber)
	for _, other := range c.byNumber[key] {
		if !design.SameName(other.Configuration, e.Configuration) {
			continue
		}
		if reflect.DeepEqual(other.Terms, e.Terms) && e.Quantity == nil {
			return nil
		}
		return fmt.Errorf("%s is in both %s and %s", e.PartNumber, other.Cell, e.Cell)
	}
	c.Entries, c.byNumber[key] = append(c.Entries, e), append(c.byNumber[key], e)
	return nil
}

// settleCurrencies gives a bare price the currency of all the others.
func (c *Catalog) settleCurrencies() error {
	var only string
	var several bool
	for _, e := range c.Entries {
		only = cmp.Or(only, e.Currency)
		several = several || e.Currency != "" && e.Currency != only
	}
	for _, e := range c.Entries {
		if e.Currency == "" && e.PackPrice != nil && *e.PackPrice > 0 && several {
			return fmt.Errorf("the price in the row of %s has no currency, and the others are in several", e.Cell)
		}
		if !several {
			e.Currency = only
		}
	}
	return nil
}

// Find gives a row's entry, or nil. A part number comes before a file's name, and an entry for its configuration before one for any.
func (c *Catalog) Find(row *bom.Row) *Entry {
	if c == nil {
		return nil
	}
	configuration := row.Get("configuration")
	for _, wanted := range []string{configuration, ""} {
		for _, name := range []string{row.PartNumber, row.Get("fileName")} {
			for _, e := range c.byNumber[design.NumberKey(name)] {
				if design.NumberKey(e.Configuration) == design.NumberKey(wanted) {
					return e
				}
			}
		}
	}
	return nil
}
