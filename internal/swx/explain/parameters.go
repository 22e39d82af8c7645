package explain

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/intent"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/table"
	"deskhand/sldfile"
)

func dimensionsOf(features []intent.Feature, mates []intent.Mate) (all []report.Parameter) {
	add := func(owner string, d sldfile.Dimension) {
		p := report.Parameter{Name: d.Name + "@" + owner, Type: report.Dimension, Expression: d.Displayed, Rounded: d.Rounded}
		if value, known := intent.ValueOf(d); known {
			p.Expression, p.Value, p.Unit = value.String(), &value.Amount, &value.Unit
		}
		all = append(all, p)
	}
	for _, f := range features {
		for _, d := range f.Dimensions {
			add(f.Name, d)
		}
	}
	for _, m := range mates {
		if m.Expression != "" {
			add(m.Name, m.Stored.Value)
		}
	}
	return all
}

func variableOf(e sldfile.Equation, formulas *intent.Formulas) report.Parameter {
	p := report.Parameter{Name: e.Name, Type: report.Variable, Expression: e.Expression}
	if q, err := script.ParseQuantity(e.Expression); err == nil {
		if p.Value = new(mesh.Round(q.Amount, 6)); q.Unit != script.Unitless {
			p.Unit = new(string(q.Unit))
		}
	} else if value, known := formulas.Evaluate(e.Expression); known {
		p.Value = new(mesh.Round(value, 6))
	}
	return p
}

// Parameters takes the type to list, or "" for both.
func (d *Document) Parameters(only string) (out report.Parameters, err error) {
	features, unit, featuresErr := d.features(d.configuration)
	mates, matesErr := d.mates(d.configuration)
	equations, equationsErr := d.file.Equations(d.configuration)
	damage := d.unlessAbsent(equationsErr, "equations", d.configuration)
	if err := cmp.Or(featuresErr, matesErr, damage); err != nil {
		return out, err
	}
	if features == nil && only != report.Variable || equationsErr != nil && only == report.Variable {
		return out, nil
	}
	all, position := dimensionsOf(features, mates), map[string]int{}
	for i, p := range all {
		position[strings.ToLower(p.Name)] = i
	}
	variables, formulas := []report.Parameter{}, intent.NewFormulas(features, equations, unit)
	for _, e := range equations {
		switch i, found := position[strings.ToLower(e.Name)]; {
		case found:
			all[i].Expression, all[i].Driven = e.Expression, true
		case strings.Contains(e.Name, "@"): // such as a component's dimension
			all = append(all, report.Parameter{Name: e.Name, Type: report.Dimension, Expression: e.Expression, Driven: true})
		default:
			variables = append(variables, variableOf(e, formulas))
		}
	}
	out.Parameters = slices.DeleteFunc(append(variables, all...), func(p report.Parameter) bool { return only != "" && p.Type != only })
	return out, nil
}

// Configurations compares those whose values are stored.
func (d *Document) Configurations() (out report.Configurations, err error) {
	_, variants, err := project.AllProperties(d.file)
	if err != nil {
		return out, project.Explain(d.path, err)
	}
	first, differs := map[string]string{}, map[string]bool{}
	values := make([][]report.Parameter, len(variants))
	for i, v := range variants {
		info := report.ConfigurationInfo{
			Name: v.Name, Active: v.Active, Parent: v.Parent, PartNumber: v.PartNumber(filepath.Base(d.path)),
			Properties: design.Merge(v.Properties),
		}
		features, _, featuresErr := d.features(v.Configuration)
		mates, matesErr := d.mates(v.Configuration)
		if err := cmp.Or(featuresErr, matesErr); err != nil {
			return out, err
		}
		if features != nil {
			info.Parameters, info.Suppressed = map[string]string{}, suppressed(features, mates, d.components(v.Configuration))
			values[i] = slices.DeleteFunc(dimensionsOf(features, mates), func(p report.Parameter) bool { return p.Value == nil })
		}
		for _, p := range values[i] {
			first[p.Name] = cmp.Or(first[p.Name], p.Expression)
			differs[p.Name] = differs[p.Name] || first[p.Name] != p.Expression
		}
		out.Configurations = append(out.Configurations, info)
	}
	for i := range values {
		for _, p := range values[i] {
			if differs[p.Name] {
				out.Configurations[i].Parameters[p.Name] = p.Expression
			}
		}
	}
	out.DesignTable = d.designTable(variants)
	return out, nil
}

// designTable tells the table from other workbooks by its first column, since its title is translated.
// It starts at the headings, and its rows are all of one length.
func (d *Document) designTable(variants []project.Variant) [][]string {
	workbooks, err := d.file.Workbooks()
	if err != nil {
		d.warnings.Add("A design table may be missing: %v.", err)
	}
	namesConfiguration := func(row []string) bool {
		return len(row) > 0 && slices.ContainsFunc(variants, func(v project.Variant) bool { return v.Name == row[0] })
	}
	for _, workbook := range workbooks {
		sheets, _ := table.ReadWorkbook(bytes.NewReader(workbook)) // other programs' objects are stored alike
		for _, sheet := range sheets {
			if first := slices.IndexFunc(sheet.Rows, namesConfiguration); first > 0 {
				headings := max(0, slices.IndexFunc(sheet.Rows[:first], func(row []string) bool { return len(row) > 1 }))
				rows := sheet.Rows[headings:]
				width := len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
				for i, row := range rows {
					rows[i] = append(row, make([]string, width-len(row))...)
				}
				return rows
			}
		}
	}
	return nil
}

func suppressed(features []intent.Feature, mates []intent.Mate, components []sldfile.Component) []string {
	names := []string{}
	add := func(name string, is *bool) {
		if is != nil && *is {
			names = append(names, name)
		}
	}
	for _, f := range features {
		add(f.Name, f.Suppressed)
	}
	for _, m := range mates {
		add(m.Name, m.Suppressed)
	}
	for _, c := range components {
		add(c.Name, &c.Suppressed)
	}
	return names
}
