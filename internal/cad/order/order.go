// Package order sums the bills of materials of several assemblies into one list of things to buy and to make.
package order

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/catalog"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
)

// Order is all that a product needs.
type Order struct {
	Lines        []*Line         `json:"lines" doc:"those to buy come first, by supplier"`
	TotalCost    *float64        `json:"totalCost" doc:"of all that is bought; null if a price is missing, or if there are several currencies"`
	Currency     *string         `json:"currency" doc:"of totalCost; null if the catalogue names none"`
	PartialCosts []Cost          `json:"partialCosts" doc:"the sum of the known prices in each currency"`
	Unpriced     []string        `json:"unpriced" doc:"the part numbers of the lines to buy whose cost is unknown"`
	Materials    []Material      `json:"materials,omitempty" doc:"of the parts to make, when masses were asked for"`
	MissingFiles []string        `json:"missingFiles" doc:"files that were not found; they are still counted"`
	Warnings     design.Warnings `json:"warnings" doc:"read these before ordering"`

	byKey map[key]*Line
}

// Line is one thing to buy or to make.
type Line struct {
	PartNumber    string   `json:"partNumber"`
	Configuration *string  `json:"configuration"`
	Description   *string  `json:"description"`
	FilePath      *string  `json:"filePath"`
	Material      *string  `json:"material"`
	Quantity      *float64 `json:"quantity" doc:"what the assemblies need, without spares"`
	Bought        bool     `json:"bought"`
	Extra         bool     `json:"extra,omitempty" doc:"it is in the catalogue, and in no model"`
	UsedBy        []string `json:"usedBy"`
	MassKg        *float64 `json:"massKg,omitempty" doc:"of one"`
	*Purchase

	row     *bom.Row
	project *project.Project
	entry   *catalog.Entry
}

// Purchase is how much of a line to buy. What is not known is nil.
type Purchase struct {
	Supplier       *string  `json:"supplier"`
	SupplierNumber *string  `json:"supplierNumber"`
	Link           *string  `json:"link"`
	Spares         float64  `json:"spares"`
	Stock          float64  `json:"stock"`
	PackSize       float64  `json:"packSize"`
	Packs          *float64 `json:"packs" doc:"to order"`
	PackPrice      *float64 `json:"packPrice"`
	Cost           *float64 `json:"cost"`
	Currency       *string  `json:"currency"`
}

// Cost is a sum in one currency.
type Cost struct {
	Currency *string `json:"currency"`
	Amount   float64 `json:"amount"`
}

// Material sums the parts to make that are of one material.
type Material struct {
	Material *string  `json:"material"`
	MassKg   *float64 `json:"massKg" doc:"null if that of any of its parts is unknown"`
}

// key is equal for rows that are one line. A bought thing is the same whichever copy of its file an assembly has.
type key struct{ number, configuration, fileName, content string }

// New starts an empty order.
func New() *Order {
	return &Order{
		Lines: []*Line{}, PartialCosts: []Cost{}, Unpriced: []string{}, MissingFiles: []string{}, Warnings: design.Warnings{},
		byKey: map[key]*Line{},
	}
}

// Add takes a parts BOM whose rows are marked as bought or not.
func (o *Order) Add(assembly string, list *bom.BOM, proj *project.Project, prices *catalog.Catalog) {
	o.Warnings.Include(list.Warnings)
	o.MissingFiles = slices.Compact(slices.Sorted(slices.Values(append(o.MissingFiles, list.MissingFiles...))))
	for _, row := range list.Rows {
		k := key{design.Fold(row.PartNumber), design.Fold(row.Get("configuration")), design.Fold(row.Get("fileName")), ""}
		if !*row.Bought {
			k.content = "of " + proj.Checksum(row.Get("filePath"))
		}
		line := o.byKey[k]
		if line == nil {
			line = &Line{
				PartNumber: row.PartNumber, Configuration: row.Configuration, Description: row.Description, FilePath: row.FilePath,
				Material: row.Material, Quantity: new(0.0), Bought: *row.Bought, row: row, project: proj, entry: prices.Find(row),
			}
			if row.Mass != nil {
				line.MassKg = row.Mass.EachKg
			}
			o.byKey[k], o.Lines = line, append(o.Lines, line)
		}
		if line.Quantity = plus(line.Quantity, row.Quantity); !slices.Contains(line.UsedBy, assembly) {
			line.UsedBy = append(line.UsedBy, assembly)
		}
	}
}

// plus is unknown if either is.
func plus(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(mesh.Round(*a+*b, 9))
}

func times(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(mesh.Round(*a**b, 9))
}

// AddExtras adds the catalogue's lines that have a quantity of their own, unless they are among the models.
func (o *Order) AddExtras(prices *catalog.Catalog, models []*design.Model) {
	modelled := map[*catalog.Entry]bool{}
	for _, model := range models {
		modelled[prices.Find(bom.RowOf(model))] = true
	}
	for _, e := range prices.Entries {
		if !modelled[e] && !e.Made && e.Quantity != nil && *e.Quantity > 0 {
			o.Lines = append(o.Lines, &Line{
				PartNumber: e.PartNumber, Description: design.OrNull(e.Description), Quantity: e.Quantity, Bought: true, Extra: true,
				UsedBy: []string{}, entry: e,
			})
		}
	}
}

// Finish works out what to buy. sparesPercent is for the lines whose entry gives no spares.
func (o *Order) Finish(sparesPercent float64, hasCatalog bool) {
	o.doubtSharedEntries()
	for _, line := range o.Lines {
		if line.Bought {
			line.purchase(sparesPercent)
		}
	}
	group := func(l *Line) string {
		if !l.Bought {
			return "3"
		} else if l.Supplier == nil {
			return "2"
		}
		return "1" + design.Fold(*l.Supplier)
	}
	slices.SortStableFunc(o.Lines, func(a, b *Line) int { return cmp.Compare(group(a), group(b)) })
	for _, line := range o.Lines {
		switch {
		case !line.Bought:
		case line.Cost == nil:
			o.Unpriced = append(o.Unpriced, line.PartNumber)
		case *line.Cost > 0:
			o.PartialCosts = addCost(o.PartialCosts, line)
		}
	}
	if hasCatalog && len(o.Unpriced) == 0 && len(o.PartialCosts) < 2 {
		total := append(slices.Clone(o.PartialCosts), Cost{})[0]
		o.TotalCost, o.Currency = &total.Amount, total.Currency
	}
}

// doubtSharedEntries keeps one entry from pricing several sizes, or from giving its stock twice.
func (o *Order) doubtSharedEntries() {
	users := map[*catalog.Entry][]string{}
	for _, line := range o.Lines {
		users[line.entry] = append(users[line.entry],
			filepath.Base(*cmp.Or(line.FilePath, &line.PartNumber))+" ("+design.OrBlank(line.Configuration)+")")
	}
	for _, line := range o.Lines {
		if e := line.entry; e != nil && line.Bought && len(users[e]) > 1 { //guard:TestOneCatalogueRowNeverPricesTwoSizes
			o.Warnings.Add("The catalogue's row of %s was not used, since it fits several things: %s. "+
				"Give each a row, with its file or configuration.",
				e.Cell, design.Some(users[e]))
			line.entry = nil
		}
	}
}

func wholeAbove(x float64) float64 { return math.Ceil(mesh.Round(x, 9)) }

func (l *Line) purchase(sparesPercent float64) {
	terms := catalog.Terms{PackSize: 1}
	if l.entry != nil {
		terms, l.Description = l.entry.Terms, cmp.Or(l.Description, design.OrNull(l.entry.Description))
	}
	if l.row != nil && terms.Supplier == "" {
		terms.Supplier = l.row.Get("Supplier", "Vendor")
		terms.SupplierNumber = cmp.Or(terms.SupplierNumber, l.row.Get("SupplierNo", "VendorNo"))
	}
	l.Purchase = &Purchase{
		Supplier: design.OrNull(terms.Supplier), SupplierNumber: design.OrNull(terms.SupplierNumber), Link: design.OrNull(terms.Link),
		Stock: terms.Stock, PackSize: terms.PackSize, PackPrice: times(terms.PackPrice, new(1.0)), Currency: design.OrNull(terms.Currency),
	}
	if l.Quantity == nil {
		return
	}
	if l.Extra {
		sparesPercent = 0
	}
	l.Spares = *cmp.Or(terms.Spares, new(wholeAbove(*l.Quantity**cmp.Or(terms.SparesPercent, &sparesPercent)/100)))
	l.Packs = new(wholeAbove(max(0, *l.Quantity+l.Spares-l.Stock) / l.PackSize))
	if l.Cost = times(l.Packs, l.PackPrice); *l.Packs == 0 {
		l.Cost = new(0.0)
	}
}

func addCost(costs []Cost, line *Line) []Cost {
	i := slices.IndexFunc(costs, func(c Cost) bool { return design.OrBlank(c.Currency) == design.OrBlank(line.Currency) })
	if i < 0 {
		return append(costs, Cost{line.Currency, *line.Cost})
	}
	costs[i].Amount = *plus(&costs[i].Amount, line.Cost)
	return costs
}

// SumMaterials needs BOMs that had masses.
func (o *Order) SumMaterials() {
	for _, line := range o.Lines {
		if line.Bought {
			continue
		}
		i := slices.IndexFunc(o.Materials, func(m Material) bool {
			return design.SameName(design.OrBlank(m.Material), design.OrBlank(line.Material))
		})
		if i < 0 {
			i, o.Materials = len(o.Materials), append(o.Materials, Material{line.Material, new(0.0)})
		}
		o.Materials[i].MassKg = plus(o.Materials[i].MassKg, times(line.MassKg, line.Quantity))
	}
}
