package swx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/bought"
	"deskhand/internal/cad/catalog"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/order"
	"deskhand/internal/cad/project"
	"deskhand/internal/table"
)

type orderedAssembly struct {
	FilePath      verb.Path `json:"filePath" alias:"path" arg:"required" doc:"an assembly or a part"`
	Quantity      *int      `json:"quantity" doc:"1 by default"`
	Configuration string    `json:"configuration" doc:"by default the one that was active"`
}

type orderIn struct {
	Assemblies    []orderedAssembly `json:"assemblies" doc:"what one product is made of"`
	FilePaths     []verb.Path       `json:"filePaths" arg:"positional" doc:"a short form of assemblies: one of each"`
	BuildQuantity *int              `json:"buildQuantity" doc:"how many products are to be built"`
	Bought        []string          `json:"bought" doc:"patterns of the folders and files that are bought, such as vendor or *bearing*"`
	CatalogPath   verb.Path         `json:"catalogPath" doc:"the team's CSV or XLSX of suppliers, prices, pack sizes and stock; by default the one in swx.toml"`
	SparesPercent float64           `json:"sparesPercent" doc:"for bought lines whose catalogue row gives no spares"`
	Mass          bool              `json:"mass" doc:"weigh the parts to make, and sum them by material; a workbook always does"`
	searchArgs
	OutputPath  verb.OutputPath `json:"outputPath" doc:"a new .xlsx, .csv or .md file"`
	StarterPath verb.OutputPath `json:"starterPath" doc:"a new .csv or .xlsx file: a catalogue of these assemblies, to fill in"`
}

func extensionOf(path verb.OutputPath) string { return strings.ToLower(filepath.Ext(string(path))) }

func (in *orderIn) Validate() error {
	for _, path := range in.FilePaths {
		in.Assemblies = append(in.Assemblies, orderedAssembly{FilePath: path})
	}
	in.FilePaths, in.Mass = nil, in.Mass || extensionOf(in.OutputPath) == ".xlsx"
	switch {
	case len(in.Assemblies) == 0:
		return errors.New("give assemblies or filePaths")
	case slices.ContainsFunc(in.Assemblies, func(a orderedAssembly) bool { return in.builds(a) == 0 }):
		return fmt.Errorf("a quantity, buildQuantity, and the two multiplied must each be from 1 to %d", maxBuildQuantity)
	case in.SparesPercent < 0 || in.SparesPercent > 1000:
		return errors.New("sparesPercent must be from 0 to 1000")
	case in.OutputPath != "" && !slices.Contains([]string{".xlsx", ".csv", ".md"}, extensionOf(in.OutputPath)):
		return errors.New("outputPath must end in .xlsx, .csv or .md")
	case in.StarterPath != "" && !slices.Contains([]string{".xlsx", ".csv"}, extensionOf(in.StarterPath)):
		return errors.New("starterPath must end in .csv or .xlsx")
	}
	return nil
}

// builds is 0 for a number that is out of bounds.
func (in orderIn) builds(a orderedAssembly) int {
	each, products := *cmp.Or(a.Quantity, new(1)), *cmp.Or(in.BuildQuantity, new(1))
	if min(each, products) < 1 || each > maxBuildQuantity/products {
		return 0
	}
	return each * products
}

type orderOut struct {
	Source string `json:"source"`
	*order.Order
	OutputPath  string `json:"outputPath,omitempty"`
	StarterPath string `json:"starterPath,omitempty"`
}

func orderVerb() verb.Verb {
	return verb.Def[orderIn, orderOut]{
		Name: "order", AppOptional: true, Timeout: longRead,
		Summary: "Sum several assemblies into one list of what to buy and what to make, with suppliers, packs and cost.",
		Details: "It reads saved files. A bought sub-assembly is one line. `totalCost` is null unless every bought line has a price, " +
			"all in one currency. Read `warnings` before ordering.",
		Example: `{"assemblies": [{"filePath": "examples/sheave-block/SB-100.SLDASM", "quantity": 10}], "catalogPath": "examples/catalog.csv"}`,
		Plan:    readsFiles[orderIn],
		Run:     runOrder,
	}
}

// ordering is one call's work.
type ordering struct {
	orderIn
	*order.Order
	// models are all those in the assemblies, and trees the rows of their indented BOMs.
	models []*design.Model
	trees  []*bom.Row
	// catalogs are by path, so that one which several assemblies share is read once.
	catalogs map[string]*catalog.Catalog
	// matched has the patterns of Bought that fit something.
	matched map[string]bool
}

func runOrder(ctx context.Context, call *verb.Call, in orderIn) (orderOut, error) {
	o := ordering{orderIn: in, Order: order.New(), catalogs: map[string]*catalog.Catalog{}, matched: map[string]bool{}}
	out := orderOut{Source: fromFile, Order: o.Order, OutputPath: string(in.OutputPath), StarterPath: string(in.StarterPath)}
	for _, assembly := range in.Assemblies {
		if err := o.add(ctx, call, assembly); err != nil {
			return out, err
		}
	}
	for _, pattern := range in.Bought {
		if !o.matched[pattern] {
			o.Warnings.Add("The pattern %q in bought fits no file of these assemblies.", pattern)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(o.catalogs)) {
		o.AddExtras(o.catalogs[path], o.models)
	}
	o.Finish(in.SparesPercent, len(o.catalogs) > 0)
	if in.Mass {
		o.SumMaterials()
	}
	return out, o.write(ctx, call)
}

func (o *ordering) write(ctx context.Context, call *verb.Call) (err error) {
	if o.OutputPath != "" {
		sheets := []table.Table{o.Table()}
		if extensionOf(o.OutputPath) == ".xlsx" {
			sheets, err = o.Workbook(ctx)
		}
		if err == nil {
			err = writeTables(call, o.OutputPath, sheets...)
		}
	}
	if err == nil && o.StarterPath != "" {
		err = writeTables(call, o.StarterPath, order.Starter(o.trees))
	}
	return err
}

// writeTables writes only the first, except in a workbook.
func writeTables(call *verb.Call, path verb.OutputPath, tables ...table.Table) error {
	return call.WriteFile(string(path), map[string]func(io.Writer) error{
		".csv": tables[0].WriteCSV, ".md": tables[0].WriteMarkdown, ".xlsx": func(w io.Writer) error { return table.WriteWorkbook(w, tables...) },
	}[extensionOf(path)])
}

func (o *ordering) rule(call *verb.Call, proj *project.Project) (rule *bought.Rule, err error) {
	path := project.Spell(cmp.Or(string(o.CatalogPath), proj.Settings.Bought.Catalog))
	if path != "" && o.catalogs[path] == nil {
		if o.catalogs[path], err = catalog.Read(path); err != nil {
			return nil, err
		}
	}
	given := bought.Given{Catalog: o.catalogs[path]}
	for _, pattern := range o.Bought {
		given.Paths = append(given.Paths, formsOf(pattern, call)...)
	}
	return bought.RuleOf(proj, given)
}

// formsOf lets a pattern start from the caller's folder too, as a path does.
func formsOf(pattern string, call *verb.Call) []string {
	if strings.HasPrefix(pattern, "*") {
		return []string{pattern}
	}
	return []string{pattern, filepath.Join(call.Caller.Dir, pattern)}
}

func (o *ordering) add(ctx context.Context, call *verb.Call, assembly orderedAssembly) error {
	path := project.Spell(string(assembly.FilePath))
	proj, err := o.openProject(ctx, call, path)
	if err != nil {
		return err
	}
	rule, err := o.rule(call, proj)
	if err != nil {
		return err
	}
	loaded, err := loadDesign(ctx, proj, path, assembly.Configuration)
	if err != nil {
		return err
	}
	list, err := bom.Build(loaded, bom.Options{Type: bom.Parts, Builds: o.builds(assembly), IsBought: rule.Includes})
	if err != nil {
		return err
	}
	if o.Mass {
		shapes, err := inspect.WithShapes(ctx, proj, loaded)
		if err == nil {
			err = addMasses(shapes, list, weighing{})
		}
		if err != nil {
			return err
		}
	}
	o.Add(filepath.Base(path), list, proj, rule.Catalog)
	for _, model := range design.Models(loaded.Root) {
		o.models = append(o.models, model)
		for _, pattern := range o.Bought {
			fits := func(form string) bool { return rule.Matches(form, bom.RowOf(model)) }
			o.matched[pattern] = o.matched[pattern] || slices.ContainsFunc(formsOf(pattern, call), fits)
		}
	}
	if o.StarterPath != "" {
		list, err = bom.Build(loaded, bom.Options{Type: bom.Indented, Builds: 1, IsBought: rule.Includes})
		if err == nil {
			o.trees = append(o.trees, list.Rows...)
		}
	}
	return err
}

func (out orderOut) NextStep() string {
	if out.TotalCost != nil || len(out.PartialCosts) > 0 || out.StarterPath != "" {
		return ""
	}
	return "For suppliers and cost, give a catalogPath. starterPath writes a catalogue to fill in, and bought takes patterns of paths."
}

func (out orderOut) Print(p *text.Printer) {
	var toBuy, toMake [][]string
	for _, l := range out.Lines {
		row := []string{figureOrUnknown(l.Quantity), l.PartNumber, out.distinguishing(l)}
		if !l.Bought {
			toMake = append(toMake, append(row, design.OrBlank(l.Material)))
			continue
		}
		packs := figureOrUnknown(l.Packs)
		if l.PackSize != 1 {
			packs += fmt.Sprintf(" x %g", l.PackSize)
		}
		toBuy = append(toBuy, append(row, design.OrBlank(l.Supplier), packs, money(l.Cost, l.Currency)))
	}
	if toBuy != nil && out.OutputPath == "" {
		p.Table([]string{"Needed", "To buy", "", "Supplier", "Order", "Cost"}, toBuy)
		p.Line("")
	}
	if toMake != nil && out.OutputPath == "" {
		p.Table([]string{"Needed", "To make", "", "Material"}, toMake)
		p.Line("")
	}
	p.Line("%s to buy, and %d to make.", text.Count(len(toBuy), "line"), len(toMake))
	out.printCost(p)
	for _, path := range []string{out.OutputPath, out.StarterPath} {
		if path != "" {
			p.Line("Wrote %s.", path)
		}
	}
	printNames(p, "Counted, but missing", out.MissingFiles)
	printWarnings(p, out.Warnings)
}

// distinguishing is a line's description, or its configuration where another line has its number.
func (out orderOut) distinguishing(l *order.Line) string {
	if slices.ContainsFunc(out.Lines, func(other *order.Line) bool { return other != l && other.PartNumber == l.PartNumber }) {
		return design.OrBlank(l.Configuration)
	}
	return design.OrBlank(l.Description)
}

func (out orderOut) printCost(p *text.Printer) {
	var sums []string
	for _, cost := range out.PartialCosts {
		sums = append(sums, money(&cost.Amount, cost.Currency))
	}
	switch {
	case out.TotalCost != nil:
		p.Line("Total cost: %s.", money(out.TotalCost, out.Currency))
	case sums != nil && len(out.Unpriced) == 0:
		p.Line("Cost: %s.", strings.Join(sums, " and "))
	case sums != nil:
		p.Line("The total cost is unknown. It is %s without: %s.", strings.Join(sums, " and "), design.Some(out.Unpriced))
	}
}

func figureOrUnknown(n *float64) string {
	if n == nil {
		return "?"
	}
	return table.Number(*n).String()
}

func money(amount *float64, currency *string) string {
	if amount == nil {
		return "?"
	}
	return strings.TrimSpace(fmt.Sprintf("%.2f %s", *amount, design.OrBlank(currency)))
}
