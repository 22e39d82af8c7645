package holes

import (
	"fmt"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/table"
)

// Size is what like holes have in common, as a drawing would call it out.
func (h Hole) Size() string {
	size := fmt.Sprintf("Ø%g, %g long, ends unknown", h.DiameterMm, h.DepthMm)
	switch {
	case h.Through == nil:
	case *h.Through:
		size = fmt.Sprintf("Ø%g through", h.DiameterMm)
	default:
		size = fmt.Sprintf("Ø%g, %g deep", h.DiameterMm, h.DepthMm)
	}
	if c := h.Countersink; c != nil {
		size += fmt.Sprintf("; countersink Ø%g x %g°", c.DiameterMm, c.AngleDeg)
	}
	if c := h.Counterbore; c != nil && h.Steps == nil {
		size += fmt.Sprintf("; counterbore Ø%g, %g deep", c.DiameterMm, c.DepthMm)
	}
	for _, step := range h.Steps {
		size += fmt.Sprintf("; Ø%g to %g", step.DiameterMm, step.DepthMm)
	}
	if h.Thread != nil {
		size += "; thread " + *h.Thread
	}
	if h.ThreadDepthMm != nil {
		size += fmt.Sprintf(", %g deep", *h.ThreadDepthMm)
	}
	return size
}

func bySize(all []Hole) (sizes []string, groups map[string][]Hole) {
	groups = map[string][]Hole{}
	for _, hole := range all {
		size := hole.Size()
		if groups[size] == nil {
			sizes = append(sizes, size)
		}
		groups[size] = append(groups[size], hole)
	}
	return sizes, groups
}

// Counts has a line for each size, such as "2 × Ø20 through".
func Counts(all []Hole) []string {
	lines := []string{}
	sizes, groups := bySize(all)
	for _, size := range sizes {
		lines = append(lines, fmt.Sprintf("%d × %s", len(groups[size]), size))
	}
	return lines
}

// Table has a row for each hole. Like holes stand together, and only the first of them has the count and the size.
func Table(all []Hole) table.Table {
	t := table.Table{Title: "Holes", Header: []string{"Count", "Size mm", "X", "Y", "Z", "Axis", "Feature", "Note"}}
	sizes, groups := bySize(all)
	for _, size := range sizes {
		for i, h := range groups[size] {
			row := make([]table.Cell, 2, len(t.Header))
			if i == 0 {
				row[0], row[1] = table.Number(float64(len(groups[size]))), table.Text(size)
			}
			for _, mm := range h.PositionMm {
				row = append(row, table.Number(mm))
			}
			note := ""
			if !h.ThreadKnown {
				note = "thread not known"
			}
			t.Rows = append(t.Rows, append(row, table.Texts("("+strings.Trim(fmt.Sprint(h.Axis), "[]")+")", design.OrBlank(h.Feature), note)...))
		}
	}
	return t
}
