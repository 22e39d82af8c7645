package swx

import (
	"cmp"
	"context"
	"fmt"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/format/step"
	"deskhand/internal/cad/project"
	"deskhand/internal/table"
	"deskhand/sldfile"
)

// quantities reads a drawing first and a list last: the one says which BOM to make, and the other
// is recognised by that BOM's part numbers.
func (c *comparing) quantities(ctx context.Context) (err error) {
	in, out := c.compareIn, &c.out
	paths, configurations := c.paths, [2]string{in.Configuration, in.OtherConfiguration}
	first, second := 0, 1
	if table.IsName(paths[0]) || sldfile.KindOfName(paths[1]) == sldfile.Drawing && !table.IsName(paths[0]) {
		first, second = 1, 0
	}
	if table.IsName(paths[first]) {
		return verb.Fail(verb.CodeInvalidArguments, "one of the two must be a design or a drawing")
	}
	var lines [2][]compare.Line
	var boms [2]*bom.BOM
	wanted := bomIn{Type: in.Type, BuildQuantity: new(int(max(1, in.BuildQuantity))), OpenBought: !table.IsName(paths[second])}
	for _, side := range []int{first, second} {
		proj := c.projects[side]
		if table.IsName(paths[side]) {
			if lines[side], err = out.readList(paths[side], proj, in, lines[first]); err != nil {
				return err
			}
			continue
		}
		made := bomOut{fileAnswer: fileAnswer{FilePath: paths[side]}}
		wanted.Configuration = cmp.Or(configurations[side], wanted.Configuration)
		if step.IsName(paths[side]) {
			wanted.Configuration = configurations[side]
		}
		if err := made.read(ctx, proj, wanted); err != nil {
			return err
		}
		out.Warnings.Include(made.Warnings)
		boms[side] = &made.BOM
		lines[side], wanted.Type, wanted.Configuration = compare.Lines(&made.BOM), made.Type, design.OrBlank(made.Configuration)
	}
	var unchecked []string
	for side, path := range paths {
		other := paths[1-side]
		if step.IsName(path) && boms[1-side] != nil && !step.IsName(other) {
			lines[side] = compare.AsNumberedIn(boms[1-side], lines[side])
		}
		if step.IsName(path) && (isModel(other) || step.IsName(other)) {
			unchecked = []string{"shapes and places: only the names and quantities in a STEP file are read"}
		}
	}
	out.Compared, out.Result = "quantities", compare.Quantities(lines[0], lines[1], unchecked...)
	return nil
}

func (out *compareOut) readList(path string, proj *project.Project, in compareIn, own []compare.Line) ([]compare.Line, error) {
	sheets, err := project.ReadTable(path)
	if err != nil {
		return nil, err
	}
	named := proj.Settings.List
	lines, columns, err := compare.ReadList(sheets, own, compare.Columns{
		PartNumber: cmp.Or(in.PartNumberColumn, named.PartNumber), Quantity: cmp.Or(in.QuantityColumn, named.Quantity),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	out.Columns = &columns
	return lines, nil
}
